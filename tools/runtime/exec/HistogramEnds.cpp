#include "tools/runtime/exec/HistogramEnds.h"

namespace asap::runtime {

/// To read one histogram is to decode about this many.
static constexpr size_t samplesPerRead = 32;

bool outlineHistograms(const SeriesView &series, Positions window,
                       SampleBuffer &outline) {
  int64_t first = series.at(window.from).time,
          last = series.at(window.to - 1).time;
  const HistogramLog &log = series.series.histograms;
  std::span<const HistogramLog::Break> breaks = log.breaksIn({first, last});
  if (log.countIn({first - 1, last}) < window.size() ||
      2 * breaks.size() * samplesPerRead > window.size())
    return false;
  outline.clear();
  auto take = [&](int64_t time) {
    if (outline.times.empty() || outline.times.back() < time)
      outline.add(time, histogramMarker(), series.histogramAt(time));
  };
  take(first);
  for (auto [before, after] : breaks) {
    take(before);
    take(after);
  }
  take(last);
  return true;
}

} // namespace asap::runtime
