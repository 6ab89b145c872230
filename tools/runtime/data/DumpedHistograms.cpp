#include "tools/runtime/data/DumpedHistograms.h"

#include "tools/runtime/histogram/Intervals.h"

#include <algorithm>

namespace asap {
namespace {
enum Layouts : unsigned { Exponential = 1, Custom = 2 };

/// The layouts that some sample of the run certainly has.
unsigned certainLayouts(SampleRun run) {
  unsigned layouts = 0;
  for (const HistogramPtr &histogram : run.histograms) {
    if (!histogram || mayHaveCustomBuckets(*histogram))
      continue;
    if (histogram->hasCustomBuckets())
      layouts |= Custom;
    else if (!histogram->isLayoutPartial || !bucketsOf(*histogram).empty())
      layouts |= Exponential;
  }
  return layouts;
}

const std::string &metricOf(const LabelSet &labels) {
  return std::ranges::find(labels, metricNameLabel, &Label::first)->second;
}
} // namespace

std::optional<size_t> settleDumpedLayouts(MemorySource &source) {
  std::vector<unsigned> ofSeries;
  std::map<std::string_view, unsigned> ofMetric;
  for (const LabelSet &labels : source.series())
    if (ofSeries.emplace_back(certainLayouts(source.samples(ofSeries.size()))))
      ofMetric[metricOf(labels)] |= ofSeries.back();

  for (size_t series = 0; series < ofSeries.size(); ++series) {
    auto [times, values, histograms] = source.samples(series);
    for (size_t i = 0; i < histograms.size(); ++i) {
      if (!histograms[i] || !mayHaveCustomBuckets(*histograms[i]))
        continue;
      unsigned layouts = ofSeries[series]
                             ? ofSeries[series]
                             : ofMetric[metricOf(source.series()[series])];
      if (layouts == Custom)
        source.add(series, times[i], values[i],
                   shareHistogram(withCustomBuckets(*histograms[i])));
      else if (layouts != Exponential)
        return series;
    }
  }
  return std::nullopt;
}

} // namespace asap
