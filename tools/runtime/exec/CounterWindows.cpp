#include "tools/runtime/exec/CounterWindows.h"

#include "tools/runtime/exec/HistogramEnds.h"
#include "tools/runtime/exec/ScanReader.h"
#include "tools/runtime/exec/metricsql/Measures.h"
#include "tools/runtime/math/Extrapolation.h"
#include "tools/runtime/math/MixedWindows.h"

#include <array>

namespace asap::runtime {
namespace {

/// Computes one measure from the positions of a window's samples.
class EndsMeasure {
public:
  explicit EndsMeasure(const std::string &name)
      : counts(name == "count"), isRate(name == "rate"),
        isCounter(isRate || name == "increase"),
        extrapolates(isCounter || name == "delta"),
        ofSamples(findRangeFunction(name)) {}

  std::optional<double> operator()(const SeriesView &series, Positions window,
                                   const RangeCall &call) const {
    if (counts)
      return double(window.size());
    if (!extrapolates)
      return ofOutermost(series, window, call);
    if (window.size() < 2)
      return std::nullopt;
    CounterWindow ends = isCounter
                             ? series.counter(window, ResetRule::PromQL)
                             : CounterWindow{window, series.at(window.from),
                                             series.at(window.to - 1), 0};
    Growth growth{window.size(), ends.first.time, ends.last.time,
                  ends.first.value,
                  ends.last.value - ends.first.value + ends.lost};
    return growth.change * stretchOf(growth, call, isCounter, isRate);
  }

  /// For a window that holds a native histogram.
  std::optional<SampleValue> ofAny(const SeriesView &series, Positions window,
                                   const RangeCall &call,
                                   SampleBuffer &room) const {
    if (counts)
      return double(window.size());
    if (isCounter && outlineHistograms(series, window, room))
      return histogramRate(room.view(), window.size(), call, isRate);
    return ofSamples.ofAny(series.read(window, room), call);
  }

private:
  /// The other measures are the same of the first sample and the last two.
  std::optional<double> ofOutermost(const SeriesView &series, Positions window,
                                    const RangeCall &call) const {
    std::array<int64_t, 3> times;
    std::array<double, 3> values;
    size_t count = std::min(window.size(), times.size());
    for (size_t i = 0; i < count; ++i) {
      Point sample = series.at(i == 0 ? window.from : window.to - count + i);
      times[i] = sample.time;
      values[i] = sample.value;
    }
    return ofSamples(Samples{times, values}.slice(0, count), call);
  }

  bool counts, isRate, isCounter, extrapolates;
  RangeFunction ofSamples;
};

} // namespace

Compute<Vector> measureEnds(Context &context, const ScanWindow &window,
                            const std::string &measure, bool keepsName) {
  return [&context, window, keepsName, ofEnds = EndsMeasure(measure),
          series = ScanReader(context, window.scan),
          dropName = mapLabels(context.labels, withoutName)](
             const Moment &at) mutable {
    Span span = window.at(at.time);
    series.openRaw(span);
    RangeCall call{
        span.end - window.length, span.end, at.time, {}, context.semantics};
    const LabelColumn &labels =
        keepsName ? series.labels() : dropName(series.labels());
    Vector result;
    result.labels.reserve(labels.size());
    result.values.reserve(labels.size());
    for (size_t row = 0; row < labels.size(); ++row) {
      series.lookAhead(row, span.start);
      SeriesView view = series[row];
      Positions inside = view.find(span);
      if (inside.empty())
        continue;
      context.statistics.samplesRead += std::min<size_t>(inside.size(), 2);
      if (!view.hasHistogramIn(span)) {
        if (std::optional<double> value = ofEnds(view, inside, call))
          result.add(labels[row], *value);
      } else if (auto value = ofEnds.ofAny(view, inside, call, context.room)) {
        result.add(labels[row], std::move(*value));
      }
    }
    context.labels.requireDistinct(result.labels);
    return share(std::move(result));
  };
}

Compute<Vector> rollUpEnds(Context &context, const ScanWindow &reach,
                           Steps steps, RollupFunction function,
                           Formula length) {
  return [&context, reach, steps = std::move(steps),
          function = std::move(function), length = std::move(length),
          series = ScanReader(context, reach.scan),
          numbers = SampleBuffer()](const Moment &at) mutable {
    Steps::Times times = steps.around(at);
    RollupCall call{at.time - reach.offset, rollupWindowAt(length, at),
                    times.step, 0};
    Span span{reach.at(times.first).start, reach.at(times.end).end};
    series.openRaw(span);
    Vector result;
    for (size_t row = 0; row < series.size(); ++row) {
      series.lookAhead(row, span.start);
      SeriesView view = series[row];
      Positions inside = view.find(span);
      SampleHistory all(view, inside);
      // A NaN is no sample in MetricsQL, so the positions would be wrong.
      if (view.mayHoldNaNAfter(span.start)) {
        Samples stored = view.read(inside, context.room);
        numbers.clear();
        for (size_t i = 0; i < stored.size(); ++i)
          if (!std::isnan(stored.values[i]))
            numbers.add(stored.times[i], stored.values[i]);
        all = numbers.view();
      }
      context.statistics.samplesRead += std::min<size_t>(all.size(), 2);
      if (double value = all.size() > 0 ? function(all, call) : notANumber;
          !std::isnan(value))
        result.add(series.labels()[row], value);
    }
    return share(std::move(result));
  };
}

} // namespace asap::runtime
