// Where a replay gets its samples: a list of series, and a cursor that pulls
// each one's samples in time order.

#ifndef ASAP_TOOLS_RUNTIME_DATA_SAMPLESOURCE_H
#define ASAP_TOOLS_RUNTIME_DATA_SAMPLESOURCE_H

#include "tools/runtime/histogram/Histogram.h"

#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace asap {

/// A name and a value.
using Label = std::pair<std::string, std::string>;
/// Sorted by name, `__name__` included. Names are distinct; no value is empty.
using LabelSet = std::vector<Label>;

inline constexpr std::string_view metricNameLabel = "__name__";

/// The NaN with which Prometheus marks that a series has ended.
inline constexpr uint64_t staleMarkerBits = 0x7ff0000000000002;
inline double staleMarker() { return std::bit_cast<double>(staleMarkerBits); }
inline bool isStaleMarker(double value) {
  return std::bit_cast<uint64_t>(value) == staleMarkerBits;
}

/// The NaN that stands among floats for a sample that is a native histogram.
inline constexpr uint64_t histogramMarkerBits = 0x7ff0000000000004;
inline double histogramMarker() {
  return std::bit_cast<double>(histogramMarkerBits);
}
inline bool isHistogramMarker(double value) {
  return std::bit_cast<uint64_t>(value) == histogramMarkerBits;
}

/// Consecutive samples of one series. Times are Unix milliseconds and strictly
/// increase. Values may be stale markers.
struct SampleRun {
  std::span<const int64_t> times;
  std::span<const double> values;
  /// Set where the value is a histogram marker, and null elsewhere. It may be
  /// empty if there is no such value.
  std::span<const HistogramPtr> histograms;
};

/// Milliseconds from `first` to `last`, both included.
struct TimeSpan {
  int64_t first = 0;
  int64_t last = 0;
};

/// One pass over a source. Each series advances on its own, and gives the same
/// samples however the calls are batched.
class SampleCursor {
public:
  virtual ~SampleCursor() = default;

  /// The samples of a series at or before `until` that were neither pulled nor
  /// skipped yet. They are valid until the next call on this cursor.
  virtual SampleRun pull(size_t series, int64_t until) = 0;

  /// Passes over what `pull` would return, without the cost of producing it.
  virtual void skip(size_t series, int64_t until) = 0;
};

class SampleSource {
public:
  virtual ~SampleSource() = default;

  /// Every series that ever has a sample, each once. Cursors take its indices.
  virtual const std::vector<LabelSet> &series() const = 0;

  /// No sample lies outside this span. It is {0, 0} when there are no series.
  virtual TimeSpan span() const = 0;

  /// A cursor before the first sample. It must not outlive the source.
  virtual std::unique_ptr<SampleCursor> replay() const = 0;
};

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_DATA_SAMPLESOURCE_H
