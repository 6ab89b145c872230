#include "tools/runtime/math/MixedWindows.h"

#include "tools/runtime/histogram/Arithmetic.h"
#include "tools/runtime/math/Extrapolation.h"

#include <cmath>

namespace asap::runtime {
namespace {
using Answer = std::optional<SampleValue>;
using Call = const RangeCall &;

double seconds(int64_t ms) { return double(ms) / 1000; }

bool hasFloat(Samples samples) {
  return std::ranges::find(samples.histograms, nullptr) !=
         samples.histograms.end();
}

SampleValue valueAt(Samples samples, size_t index) {
  return {samples.values[index], samples.histograms[index]};
}

template <auto Total>
Answer total(Samples samples, Call call) {
  if (hasFloat(samples))
    return std::nullopt;
  std::vector<const Histogram *> terms;
  terms.reserve(samples.size());
  for (const HistogramPtr &histogram : samples.histograms)
    terms.push_back(histogram.get());
  return Total(terms, call.semantics);
}

/// The last less the first, plus what each reset took away.
std::optional<Histogram> counterGrowth(std::span<const HistogramPtr> all,
                                       Semantics semantics) {
  Histogram growth = *all.back();
  bool skipsFirst = semantics.skipsLayoutBeforeReset() &&
                    isReset(*all[0], *all[1], semantics);
  if (!skipsFirst && !subtract(growth, *all[0], semantics))
    return std::nullopt;
  for (size_t i = 1 + skipsFirst; i < all.size(); ++i)
    if (isReset(*all[i - 1], *all[i], semantics) &&
        !add(growth, *all[i - 1], semantics))
      return std::nullopt;
  return growth;
}

SampleValue stretched(Histogram change, Samples ends, size_t count, Call call,
                      bool stopsAtZero, bool perSecond) {
  Growth growth{count, ends.times.front(), ends.times.back(),
                ends.histograms.front()->count, change.count};
  multiply(change, stretchOf(growth, call, stopsAtZero, perSecond));
  return change;
}

template <bool PerSecond>
Answer rate(Samples samples, Call call) {
  return hasFloat(samples)
             ? std::nullopt
             : histogramRate(samples, samples.size(), call, PerSecond);
}

Answer delta(Samples samples, Call call) {
  if (samples.size() < 2 || hasFloat(samples))
    return std::nullopt;
  Histogram change = *samples.histograms.back();
  if (!subtract(change, *samples.histograms.front(), call.semantics))
    return std::nullopt;
  return stretched(std::move(change), samples, samples.size(), call,
                   /*stopsAtZero=*/false, /*perSecond=*/false);
}

template <bool IsRate>
Answer lastStep(Samples samples, Call call) {
  if (samples.size() < 2)
    return std::nullopt;
  Samples step = samples.slice(samples.size() - 2, samples.size());
  const HistogramPtr &from = step.histograms[0], &to = step.histograms[1];
  if (!from && !to)
    return findRangeFunction(IsRate ? "irate" : "idelta")(step, call);
  if (!from || !to)
    return std::nullopt;
  Histogram change = *to;
  if (!(IsRate && isReset(*from, *to, call.semantics)) &&
      !subtract(change, *from, call.semantics))
    return std::nullopt;
  if (IsRate)
    divide(change, seconds(step.times[1] - step.times[0]));
  return change;
}

/// A step between a float and a histogram is both a reset and a change.
template <bool OnlyResets>
Answer countSteps(Samples samples, Call call) {
  double count = 0;
  for (size_t i = 1; i < samples.size(); ++i) {
    const HistogramPtr &from = samples.histograms[i - 1],
                       &to = samples.histograms[i];
    double a = samples.values[i - 1], b = samples.values[i];
    if (from && to)
      count += OnlyResets ? isReset(*from, *to, call.semantics)
                          : !isEqual(*from, *to);
    else if (from || to)
      ++count;
    else
      count += OnlyResets ? b < a : a != b && !(std::isnan(a) && std::isnan(b));
  }
  return count;
}

constexpr std::pair<std::string_view, RangeFunction::OfMixed> functions[] = {
    {"sum", total<sumOf>},
    {"avg", total<meanOf>},
    {"rate", rate<true>},
    {"increase", rate<false>},
    {"delta", delta},
    {"irate", lastStep<true>},
    {"idelta", lastStep<false>},
    {"resets", countSteps<true>},
    {"changes", countSteps<false>},
    {"count", [](Samples s, Call) -> Answer { return double(s.size()); }},
    {"present", [](Samples, Call) -> Answer { return 1.0; }},
    {"first", [](Samples s, Call) -> Answer { return valueAt(s, 0); }},
    {"last",
     [](Samples s, Call) -> Answer { return valueAt(s, s.size() - 1); }},
    {"ts_of_first",
     [](Samples s, Call) -> Answer { return seconds(s.times.front()); }},
    {"ts_of_last",
     [](Samples s, Call) -> Answer { return seconds(s.times.back()); }},
};
} // namespace

RangeFunction::OfMixed findMixedFunction(std::string_view measure) {
  for (auto [name, function] : functions)
    if (name == measure)
      return function;
  return nullptr;
}

Answer histogramRate(Samples ends, size_t count, Call call, bool perSecond) {
  if (count < 2)
    return std::nullopt;
  std::optional<Histogram> growth =
      counterGrowth(ends.histograms, call.semantics);
  if (!growth)
    return std::nullopt;
  return stretched(std::move(*growth), ends, count, call,
                   call.semantics.stopsHistogramsAtZero(), perSecond);
}

Answer RangeFunction::ofAny(Samples samples, Call call) const {
  if (std::ranges::all_of(samples.histograms, std::logical_not<>()))
    return ofFloats(samples, call);
  if (ofMixed)
    return ofMixed(samples, call);
  std::vector<int64_t> times;
  std::vector<double> values;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (samples.histograms[i])
      continue;
    times.push_back(samples.times[i]);
    values.push_back(samples.values[i]);
  }
  return times.empty() ? std::nullopt : ofFloats({times, values}, call);
}

} // namespace asap::runtime
