#include "tools/runtime/storage/Series.h"

namespace asap::runtime {

size_t SeriesView::countUpTo(int64_t time) const {
  if (series.chunks.empty() || time >= series.headStart)
    return sealed() + countBetween(series.headTimes.view(), series.headStart,
                                   series.newest.time, time);
  size_t begun =
      countBetween(series.chunks.view(), series.firstChunkStart,
                   series.lastChunkStart, time, &ChunkRef::firstTime);
  return begun == 0
             ? 0
             : (begun - 1) * Chunk::size + chunk(begun - 1).countUpTo(time);
}

Point SeriesView::at(size_t position) const {
  if (position + 1 == size())
    return series.newest;
  if (size_t inChunks = sealed(); position >= inChunks)
    return {series.headTimes[position - inChunks],
            series.headValues[position - inChunks]};
  Chunk holder = chunk(position / Chunk::size);
  return {holder.timeAt(position % Chunk::size),
          holder.valueAt(position % Chunk::size)};
}

void SeriesView::prefetchRecord() const {
  __builtin_prefetch(&series);
  __builtin_prefetch(&series.chunks);
  __builtin_prefetch(&series.resets);
}

static const ChunkRef &chunkNear(const Series &series, int64_t time) {
  return series.chunks[guessPlace(series.chunks.size(), series.firstChunkStart,
                                  series.lastChunkStart, time)];
}

void SeriesView::prefetchIndex(int64_t start) const {
  if (series.headTimes.empty())
    return;
  series.resets.prefetch(start);
  if (!series.chunks.empty() && start < series.headStart)
    return __builtin_prefetch(&chunkNear(series, start));
  size_t count = series.headTimes.size();
  size_t place = guessPlace(count, series.headStart, series.newest.time, start);
  __builtin_prefetch(&series.headTimes[place]);
  for (size_t end = std::min(count, place + 32); place < end; place += 8)
    __builtin_prefetch(&series.headValues[place]);
}

void SeriesView::prefetchChunk(int64_t start) const {
  if (!series.chunks.empty() && start < series.headStart)
    blocks.prefetch(chunkNear(series, start));
}

std::optional<Point> SeriesView::latest(Span span) const {
  size_t count = countUpTo(span.end);
  if (count == 0)
    return std::nullopt;
  Point last = at(count - 1);
  std::span<const int64_t> markers = series.staleTimes.view();
  size_t marked = runtime::countUpTo(markers, span.end);
  if (last.time <= span.start ||
      (marked > 0 && markers[marked - 1] > last.time))
    return std::nullopt;
  return last;
}

Samples SeriesView::read(Positions positions, SampleBuffer &room) const {
  auto [from, to] = positions;
  if (from == to)
    return {};
  size_t inChunks = sealed();
  Samples samples{series.headTimes.view(), series.headValues.view()};
  if (from >= inChunks) {
    samples = samples.slice(from - inChunks, to - inChunks);
  } else {
    size_t first = from - from % Chunk::group;
    size_t last = std::min(inChunks, (to + Chunk::group - 1) & -Chunk::group);
    if (size_t needed = std::max(last, to) - first;
        room.times.size() < needed) {
      room.times.resize(needed);
      room.values.resize(needed);
    }
    for (size_t next = first; next < last;) {
      size_t index = next / Chunk::size, start = index * Chunk::size;
      size_t end = std::min(last, start + Chunk::size);
      // The chunks of a series are far apart, so the processor cannot guess.
      if (end + 2 * Chunk::size < last)
        blocks.prefetch(series.chunks[index + 3]);
      chunk(index).decode(next - start, end - start, &room.times[next - first],
                          &room.values[next - first]);
      next = end;
    }
    if (to > inChunks) {
      samples = samples.slice(0, to - inChunks);
      std::ranges::copy(samples.times, &room.times[inChunks - first]);
      std::ranges::copy(samples.values, &room.values[inChunks - first]);
    }
    samples = Samples{room.times, room.values}.slice(from - first, to - first);
  }

  if (series.histograms.empty())
    return samples;
  std::vector<TimedHistogram> inside =
      series.histograms.in({samples.times.front() - 1, samples.times.back()});
  if (inside.empty())
    return samples;
  room.histograms.assign(samples.size(), nullptr);
  size_t i = 0;
  for (TimedHistogram &one : inside) {
    while (samples.times[i] < one.time)
      ++i;
    room.histograms[i] = std::move(one.histogram);
  }
  samples.histograms = room.histograms;
  return samples;
}

void SeriesView::copy(Span span, SampleBuffer &out) const {
  SampleBuffer room;
  out.assign(read(find(span), room), within(series.staleTimes.view(), span));
}

HistogramPtr SeriesView::histogramAt(int64_t time) const {
  std::vector<TimedHistogram> found = series.histograms.in({time - 1, time});
  return found.empty() ? nullptr : found[0].histogram;
}

CounterWindow SeriesView::counter(Positions positions, ResetRule rule) const {
  CounterWindow window{positions, at(positions.from), at(positions.to - 1), 0};
  if (series.listsResets) {
    window.lost =
        series.resets.lostIn(window.first.time, window.last.time, rule);
    return window;
  }
  SampleBuffer room;
  std::span<const double> values = read(positions, room).values;
  for (size_t i = 1; i < values.size(); ++i)
    if (values[i] < values[i - 1])
      window.lost += lostInReset(values[i - 1], values[i], rule);
  return window;
}

} // namespace asap::runtime
