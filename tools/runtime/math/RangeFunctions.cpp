#include "tools/runtime/math/RangeFunctions.h"

#include "dialects/support/Number.h"
#include "tools/runtime/math/Accumulators.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/math/Extrapolation.h"
#include "tools/runtime/math/MixedWindows.h"
#include "tools/runtime/math/Quantiles.h"

#include <algorithm>
#include <functional>

namespace asap::runtime {
namespace {
using Answer = std::optional<double>;

double seconds(int64_t ms) { return double(ms) / 1000; }

template <typename Accumulator>
Answer accumulate(Samples samples, const RangeCall &) {
  Accumulator accumulator;
  for (double value : samples.values)
    accumulator.add(value);
  return accumulator.result();
}

Answer average(Samples samples, const RangeCall &call) {
  Sum sum;
  for (double value : samples.values)
    sum.add(value);
  // Checking for overflow once is three times as fast as at each sample.
  if (!std::isfinite(sum.high))
    return accumulate<Mean>(samples, call);
  return sum.high / double(samples.size()) + sum.low / double(samples.size());
}

/// NaN only if every value is.
template <typename Better>
Answer extreme(Samples samples, const RangeCall &) {
  auto first = std::ranges::find_if(samples.values,
                                    [](double x) { return !std::isnan(x); });
  double best = first == samples.values.end() ? notANumber : *first;
  for (double value : samples.values)
    best = Better()(value, best) ? value : best;
  return best;
}

/// The last value less the first, plus what each reset took away.
double counterGrowth(std::span<const double> values) {
  // Resets are rare, so blocks are first checked in a loop that vectorizes.
  constexpr size_t block = 64;
  double growth = values.back() - values.front();
  for (size_t from = 1; from < values.size(); from += block) {
    size_t to = std::min(from + block, values.size());
    int64_t falls = 0;
    for (size_t i = from; i < to; ++i)
      falls += values[i] < values[i - 1];
    for (size_t i = from; falls && i < to; ++i)
      if (values[i] < values[i - 1])
        growth += values[i - 1];
  }
  return growth;
}

template <bool IsCounter, bool PerSecond>
Answer extrapolate(Samples samples, const RangeCall &call) {
  if (samples.size() < 2)
    return std::nullopt;
  double first = samples.values.front();
  Growth growth{samples.size(), samples.times.front(), samples.times.back(),
                first,
                IsCounter ? counterGrowth(samples.values)
                          : samples.values.back() - first};
  return growth.change * stretchOf(growth, call, IsCounter, PerSecond);
}

template <bool IsRate>
Answer lastStep(Samples samples, const RangeCall &) {
  size_t last = samples.size() - 1;
  if (last == 0)
    return std::nullopt;
  double from = samples.values[last - 1], to = samples.values[last];
  if (!IsRate)
    return to - from;
  return (to < from ? to : to - from) /
         seconds(samples.times[last] - samples.times[last - 1]);
}

struct Differs {
  bool operator()(double a, double b) const {
    return a != b && !(std::isnan(a) && std::isnan(b));
  }
};

template <typename Test>
Answer countSteps(Samples samples, const RangeCall &) {
  int64_t count = 0;
  for (size_t i = 1; i < samples.size(); ++i)
    count += Test()(samples.values[i], samples.values[i - 1]);
  return double(count);
}

/// The least-squares line, with time in seconds since `origin`.
struct Line {
  double slope, intercept;
};
Line fitLine(Samples samples, int64_t origin) {
  double first = samples.values.front();
  if (std::ranges::all_of(samples.values, [&](double y) { return y == first; }))
    return std::isinf(first) ? Line{notANumber, notANumber} : Line{0, first};
  Sum xs, ys, products, squares;
  for (size_t i = 0; i < samples.size(); ++i) {
    double x = seconds(samples.times[i] - origin), y = samples.values[i];
    xs.add(x);
    ys.add(y);
    products.add(x * y);
    squares.add(x * x);
  }
  double n = double(samples.size()), x = xs.result(), y = ys.result();
  double slope =
      (products.result() - x * y / n) / (squares.result() - x * x / n);
  return {slope, y / n - slope * x / n};
}

Answer deriv(Samples samples, const RangeCall &) {
  if (samples.size() < 2)
    return std::nullopt;
  return fitLine(samples, samples.times.front()).slope;
}

Answer predictLinear(Samples samples, const RangeCall &call) {
  if (samples.size() < 2)
    return std::nullopt;
  Line line = fitLine(samples, call.time);
  return line.slope * call.arguments[0] + line.intercept;
}

double checkedFactor(const std::string &name, double factor) {
  if (factor <= 0 || factor >= 1)
    throw EvaluationError("the " + name +
                          " factor must be above 0 and below 1, but is " +
                          formatNumber(factor));
  return factor;
}

/// Holt's linear method.
Answer smooth(Samples samples, const RangeCall &call) {
  double alpha = checkedFactor("smoothing", call.arguments[0]);
  double beta = checkedFactor("trend", call.arguments[1]);
  if (samples.size() < 2)
    return std::nullopt;
  double level = samples.values[0], trend = samples.values[1] - level;
  for (double value : samples.values.subspan(1)) {
    double next = alpha * value + (1 - alpha) * (level + trend);
    trend = beta * (next - level) + (1 - beta) * trend;
    level = next;
  }
  return level;
}

/// The time of the last sample that no other beats.
template <typename AtLeastAsGood>
Answer timeOfBest(Samples samples, const RangeCall &) {
  size_t best = 0;
  for (size_t i = 1; i < samples.size(); ++i)
    if (AtLeastAsGood()(samples.values[i], samples.values[best]) ||
        std::isnan(samples.values[best]))
      best = i;
  return seconds(samples.times[best]);
}

/// NaN is not a value.
Answer countDistinct(Samples samples, const RangeCall &) {
  std::vector<double> values(samples.values.begin(), samples.values.end());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return double(std::ranges::unique(values).begin() - values.begin());
}

using Call = const RangeCall &;
constexpr std::pair<std::string_view, RangeFunction::OfFloats> functions[] = {
    {"sum", accumulate<Sum>},
    {"min", extreme<std::less<>>},
    {"max", extreme<std::greater<>>},
    {"avg", average},
    {"stddev", accumulate<Deviation>},
    {"stdvar", accumulate<Variance>},
    {"count", [](Samples s, Call) -> Answer { return double(s.size()); }},
    {"quantile",
     [](Samples s, Call call) -> Answer {
       return quantile(call.arguments[0], s.values);
     }},
    {"mad",
     [](Samples s, Call) -> Answer {
       return medianAbsoluteDeviation(s.values);
     }},
    {"cardinality", countDistinct},
    {"rate", extrapolate<true, true>},
    {"increase", extrapolate<true, false>},
    {"delta", extrapolate<false, false>},
    {"irate", lastStep<true>},
    {"idelta", lastStep<false>},
    {"resets", countSteps<std::less<>>},
    {"changes", countSteps<Differs>},
    {"deriv", deriv},
    {"predict_linear", predictLinear},
    {"double_exponential_smoothing", smooth},
    {"present", [](Samples, Call) -> Answer { return 1; }},
    {"first", [](Samples s, Call) -> Answer { return s.values.front(); }},
    {"last", [](Samples s, Call) -> Answer { return s.values.back(); }},
    {"ts_of_first",
     [](Samples s, Call) -> Answer { return seconds(s.times.front()); }},
    {"ts_of_last",
     [](Samples s, Call) -> Answer { return seconds(s.times.back()); }},
    {"ts_of_min", timeOfBest<std::less_equal<>>},
    {"ts_of_max", timeOfBest<std::greater_equal<>>},
};
} // namespace

RangeFunction findRangeFunction(std::string_view measure) {
  for (auto [name, function] : functions)
    if (name == measure)
      return {function, findMixedFunction(measure)};
  return {};
}

} // namespace asap::runtime
