// The raw samples of one series: compressed chunks, then a short head of recent
// samples as they came. Stale markers, histograms and resets are listed apart.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_SERIES_H
#define ASAP_TOOLS_RUNTIME_STORAGE_SERIES_H

#include "tools/runtime/data/SampleSource.h"
#include "tools/runtime/storage/Blocks.h"
#include "tools/runtime/storage/HistogramLog.h"
#include "tools/runtime/storage/Resets.h"
#include "tools/runtime/storage/SampleSearch.h"
#include "tools/runtime/storage/TimeSet.h"

namespace asap::runtime {

/// Sums of greater values may overflow, or not, by the order of their terms.
inline constexpr double hugeValue = 1e100;

struct Point {
  int64_t time;
  double value;
};

/// Samples that own their memory. Reuse one as the room to decode into.
struct SampleBuffer {
  std::vector<int64_t> times;
  std::vector<double> values;
  /// Empty, or with an entry for each sample.
  std::vector<HistogramPtr> histograms;

  void add(int64_t time, double value, HistogramPtr histogram = nullptr) {
    if (histogram || !histograms.empty()) {
      histograms.resize(times.size());
      histograms.push_back(std::move(histogram));
    }
    times.push_back(time);
    values.push_back(value);
  }
  void clear();
  /// Replaces the contents by `samples` and stale markers at `staleTimes`.
  void assign(Samples samples, std::span<const int64_t> staleTimes);
  Samples view() const { return {times, values, histograms}; }
  SampleRun run() const { return {times, values, histograms}; }
  /// Whether `samples` point into this buffer, and so end with its next use.
  bool backs(Samples samples) const;
};

/// A copy is a snapshot: changing the original leaves it as it was. Only the
/// newest copy may be changed. What most windows read comes first.
struct alignas(64) Series {
  /// A `uniqueNumber`. A series that is freed and comes back gets a new one.
  uint64_t serial = 0;
  /// Of its last sample or stale marker, even if that has been dropped.
  int64_t lastTime = -never;
  /// No sample after this time is a NaN or a histogram.
  int64_t lastNaN = -never;
  /// Copies from the arrays below, each of which is on another page of memory:
  /// the last sample, and the start of the head and of the outermost chunks.
  Point newest{};
  int64_t headStart = 0, firstChunkStart = 0, lastChunkStart = 0;

  SharedLog<ChunkRef> chunks;
  /// If there are chunks, the head is not empty.
  SharedLog<int64_t> headTimes;
  ResetList resets;
  bool listsResets = false, hadHistogram = false;
  /// `dropUpTo` has nothing to do for an earlier time.
  int64_t nextDrop = -never;
  SharedLog<double> headValues;

  std::shared_ptr<const LabelSet> labels;
  /// No sample after this time is finite and beyond `hugeValue`.
  int64_t lastHuge = -never;
  /// Floats up to this time came before its first histogram, so they may be in
  /// panes alone.
  int64_t lastBeforeHistograms = -never;
  SharedLog<int64_t> staleTimes;
  HistogramLog histograms;

  /// The samples must be later than any it has.
  void append(Samples samples, Blocks &blocks, Blocks::Lane &lane);
  /// Frees whole chunks, so some older samples may stay.
  void dropUpTo(int64_t time, Blocks &blocks);
  void dropAfter(int64_t time, Blocks &blocks);
  void setListsResets(bool lists, const BlockTable &table);

  /// In memory, without its chunks.
  size_t bytes() const;

private:
  void noteOddValues(Samples samples);
  void noteStarts();
};

/// Samples of a series by position, from `from` up to but not including `to`.
struct Positions {
  size_t from, to;
  size_t size() const { return to - from; }
  bool empty() const { return from == to; }
};

/// All that `rate` and `increase` need of a window.
struct CounterWindow {
  Positions positions;
  Point first, last;
  /// What resets took away: the counter grew by `last - first + lost`.
  double lost;
};

/// Reads a series. Positions count its samples, but not its stale markers. All
/// but `read` and `copy` take constant time on evenly spaced samples.
class SeriesView {
public:
  SeriesView(const Series &series, const BlockTable &blocks)
      : series(series), blocks(blocks) {}

  const Series &series;

  size_t size() const { return sealed() + series.headTimes.size(); }
  /// How many samples are at or before `time`.
  size_t countUpTo(int64_t time) const;
  Positions find(Span span) const {
    return {countUpTo(std::min(span.start, span.end)), countUpTo(span.end)};
  }
  Point at(size_t position) const;
  /// The last sample in `span`, unless a stale marker in `span` follows it.
  std::optional<Point> latest(Span span) const;

  /// A window's samples are found through a chain of pointers, each of which
  /// misses the cache. Each step fetches what the next one, or `find`, reads.
  void prefetchRecord() const;
  void prefetchIndex(int64_t start) const;
  void prefetchChunk(int64_t start) const;

  /// Views the head, or else decodes into `room`.
  Samples read(Positions positions, SampleBuffer &room) const;
  /// Replaces `out` by the samples and stale markers in `span`.
  void copy(Span span, SampleBuffer &out) const;

  bool hasHistogramIn(Span span) const {
    return mayHoldNaNAfter(span.start) && series.histograms.hasAnyIn(span);
  }
  /// Null unless the sample at exactly `time` is a histogram.
  HistogramPtr histogramAt(int64_t time) const;
  /// False if no sample after `time` is a NaN or a histogram.
  bool mayHoldNaNAfter(int64_t time) const { return series.lastNaN > time; }
  bool mayHoldHugeAfter(int64_t time) const { return series.lastHuge > time; }

  /// `positions` must not be empty. Scans them if the series lists no resets.
  CounterWindow counter(Positions positions, ResetRule rule) const;

private:
  size_t sealed() const { return series.chunks.size() * Chunk::size; }
  Chunk chunk(size_t index) const { return blocks[series.chunks[index]]; }

  const BlockTable &blocks;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_SERIES_H
