#include "tools/runtime/data/SyntheticHistograms.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace asap {
namespace {
class Cursor final : public SampleCursor {
public:
  Cursor(std::unique_ptr<SampleCursor> floats,
         const std::vector<bool> &isNative)
      : floats(std::move(floats)), isNative(isNative) {}

  SampleRun pull(size_t series, int64_t until) override {
    SampleRun run = floats->pull(series, until);
    if (!isNative[series])
      return run;
    values.assign(run.values.begin(), run.values.end());
    histograms.assign(values.size(), nullptr);
    for (size_t i = 0; i < values.size(); ++i)
      if (!isStaleMarker(values[i]))
        histograms[i] = shareHistogram(
            syntheticHistogram(std::exchange(values[i], histogramMarker()),
                               /*schema=*/3, int32_t(series % 16) - 32));
    return {run.times, values, histograms};
  }

  void skip(size_t series, int64_t until) override {
    floats->skip(series, until);
  }

private:
  std::unique_ptr<SampleCursor> floats;
  const std::vector<bool> &isNative;
  std::vector<double> values;
  std::vector<HistogramPtr> histograms;
};

class Source final : public SampleSource {
public:
  Source(std::unique_ptr<SampleSource> source,
         const std::set<std::string> &metrics)
      : floats(std::move(source)) {
    for (const LabelSet &labels : floats->series())
      isNative.push_back(metrics.contains(
          std::ranges::find(labels, metricNameLabel, &Label::first)->second));
  }

  const std::vector<LabelSet> &series() const override {
    return floats->series();
  }
  TimeSpan span() const override { return floats->span(); }
  std::unique_ptr<SampleCursor> replay() const override {
    return std::make_unique<Cursor>(floats->replay(), isNative);
  }

private:
  std::unique_ptr<SampleSource> floats;
  std::vector<bool> isNative;
};
} // namespace

Histogram syntheticHistogram(double observations, int32_t schema,
                             int32_t peak) {
  constexpr int32_t width = 5;
  Histogram histogram{.schema = schema, .zeroThreshold = 0x1p-128};
  histogram.positive.reserve(2 * width - 1);
  // The shares form a triangle, and add up to 1.
  for (int32_t distance = 1 - width; distance < width; ++distance) {
    double count = std::floor(observations * (width - std::abs(distance)) /
                              (width * width));
    histogram.positive.push_back({peak + distance, count});
    histogram.count += count;
    histogram.sum += count * histogram.upperBound(peak + distance);
  }
  histogram.dropEmptyBuckets();
  return histogram;
}

std::unique_ptr<SampleSource>
withHistograms(std::unique_ptr<SampleSource> source,
               const std::set<std::string> &metrics) {
  if (metrics.empty())
    return source;
  return std::make_unique<Source>(std::move(source), metrics);
}

} // namespace asap
