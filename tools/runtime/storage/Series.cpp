#include "tools/runtime/storage/Series.h"

#include <array>

namespace asap::runtime {

/// Sealing leaves at least this many samples in the head, where short windows
/// read them in place and a late change to them is cheap.
static constexpr size_t leastInHead = 32;

void SampleBuffer::clear() {
  times.clear();
  values.clear();
  histograms.clear();
}

void SampleBuffer::assign(Samples samples,
                          std::span<const int64_t> staleTimes) {
  clear();
  auto marker = staleTimes.begin();
  for (size_t i = 0; i < samples.size(); ++i) {
    while (marker != staleTimes.end() && *marker < samples.times[i])
      add(*marker++, staleMarker());
    add(samples.times[i], samples.values[i],
        samples.histograms.empty() ? nullptr : samples.histograms[i]);
  }
  while (marker != staleTimes.end())
    add(*marker++, staleMarker());
}

bool SampleBuffer::backs(Samples samples) const {
  return !samples.histograms.empty() ||
         (!std::less()(samples.times.data(), times.data()) &&
          std::less()(samples.times.data(), times.data() + times.size()));
}

void Series::noteOddValues(Samples samples) {
  for (size_t i = 0; i < samples.size(); ++i)
    if (double value = samples.values[i];
        !(std::abs(value) <= hugeValue) && !std::isinf(value)) [[unlikely]]
      (std::isnan(value) ? lastNaN : lastHuge) = samples.times[i];
  for (size_t i = 0; i < samples.histograms.size(); ++i)
    if (const HistogramPtr &histogram = samples.histograms[i])
      histograms.append({samples.times[i], histogram});
}

void Series::noteStarts() {
  if (!headTimes.empty())
    headStart = headTimes[0];
  if (chunks.empty())
    return;
  firstChunkStart = chunks[0].firstTime;
  lastChunkStart = chunks.back().firstTime;
}

void Series::append(Samples samples, Blocks &blocks, Blocks::Lane &lane) {
  if (samples.empty())
    return;
  lastTime = std::max(lastTime, samples.times.back());
  noteOddValues(samples);
  if (listsResets)
    resets.append(headValues.empty() ? notANumber : newest.value, samples);
  newest = {samples.times.back(), samples.values.back()};
  size_t chunksBefore = chunks.size();
  bool wasEmpty = headTimes.empty();
  auto addToHead = [&](size_t count) {
    headTimes.append(samples.times.first(count));
    headValues.append(samples.values.first(count));
    samples = samples.slice(count, samples.size());
  };
  while (headTimes.size() + samples.size() >= Chunk::size + leastInHead) {
    if (headTimes.empty()) {
      chunks.append(
          blocks.seal(lane, samples.times.data(), samples.values.data()));
      samples = samples.slice(Chunk::size, samples.size());
      continue;
    }
    addToHead(Chunk::size - std::min(headTimes.size(), Chunk::size));
    chunks.append(blocks.seal(lane, &headTimes[0], &headValues[0]));
    headTimes.dropFront(Chunk::size);
    headValues.dropFront(Chunk::size);
  }
  addToHead(samples.size());
  if (wasEmpty || chunks.size() != chunksBefore)
    noteStarts();
}

void Series::dropUpTo(int64_t time, Blocks &blocks) {
  if (time < nextDrop)
    return;
  nextDrop = -never;
  for (; !chunks.empty(); chunks.dropFront(1)) {
    int64_t next = chunks.size() > 1 ? chunks[1].firstTime : headTimes[0];
    if (next > time) {
      nextDrop = next;
      break;
    }
    blocks.release(chunks[0]);
  }
  if (chunks.empty()) {
    size_t count = countUpTo(headTimes.view(), time);
    headTimes.dropFront(count);
    headValues.dropFront(count);
  }
  noteStarts();
  // What goes with a sample stays for as long as the sample does.
  if (!chunks.empty())
    time = std::min(time, chunks[0].firstTime - 1);
  resets.dropUpTo(time);
  staleTimes.dropFront(countUpTo(staleTimes.view(), time));
  histograms.dropUpTo(time);
}

void Series::dropAfter(int64_t time, Blocks &blocks) {
  if (!chunks.empty() && headTimes[0] > time) {
    // The last chunk that keeps a sample becomes the head.
    size_t kept = countUpTo(chunks.view(), time, &ChunkRef::firstTime);
    headTimes = {};
    headValues = {};
    if (kept > 0) {
      std::array<int64_t, Chunk::size> times;
      std::array<double, Chunk::size> values;
      blocks.table()[chunks[--kept]].decode(0, Chunk::size, times.data(),
                                            values.data());
      headTimes.append(times);
      headValues.append(values);
    }
    for (ChunkRef chunk : chunks.view().subspan(kept))
      blocks.release(chunk);
    chunks.keepFront(kept);
    nextDrop = -never;
  }
  size_t count = countUpTo(headTimes.view(), time);
  headTimes.keepFront(count);
  headValues.keepFront(count);
  noteStarts();
  if (count > 0)
    newest = {headTimes.back(), headValues.back()};
  resets.dropAfter(time);
  staleTimes.keepFront(countUpTo(staleTimes.view(), time));
  histograms.dropAfter(time);
  lastNaN = std::min(lastNaN, time);
  lastHuge = std::min(lastHuge, time);
  lastTime = std::max(headTimes.empty() ? -never : headTimes.back(),
                      staleTimes.empty() ? -never : staleTimes.back());
}

void Series::setListsResets(bool lists, const BlockTable &table) {
  if (std::exchange(listsResets, lists) == lists)
    return;
  resets = {};
  SampleBuffer room;
  if (SeriesView view(*this, table); lists)
    resets.append(notANumber, view.read({0, view.size()}, room));
}

size_t Series::bytes() const {
  return headTimes.bytes() + headValues.bytes() + chunks.bytes() +
         resets.bytes() + staleTimes.bytes() + histograms.bytes();
}

} // namespace asap::runtime
