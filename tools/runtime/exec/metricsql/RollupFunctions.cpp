#include "tools/runtime/exec/metricsql/RollupFunctions.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/math/Accumulators.h"
#include "tools/runtime/math/Quantiles.h"
#include "tools/runtime/storage/SampleSearch.h"

#include <algorithm>
#include <array>

namespace asap::runtime {
namespace {

/// The longest gap between two samples that still counts as no interruption.
/// It is the usual one among the first samples, with room for jitter.
int64_t longestUsualGap(Samples all, int64_t step) {
  std::array<double, 20> gaps;
  size_t count = std::min(all.size() - 1, gaps.size());
  for (size_t i = 0; i < count; ++i)
    gaps[i] = double(all.times[i + 1] - all.times[i]);
  int64_t usual =
      count == 0 ? step : int64_t(quantile(0.6, {gaps.data(), count}));
  // The room, in eighths, is 32 up to 2s, and halves each time that doubles.
  int64_t room = 32;
  for (int64_t limit = 2 * msPerSecond; usual > limit && room > 1; limit *= 2)
    room /= 2;
  return usual + usual * room / 8;
}

struct Window {
  /// One that `widens` is never shorter than the usual gap between samples.
  Window(Samples all, const RollupCall &call, bool widens)
      : all(all), call(call) {
    int64_t gap = longestUsualGap(all, call.step);
    int64_t length = call.window > 0 ? call.window : call.step;
    int64_t start = call.time - (widens ? std::max(length, gap) : length);
    begin = countUpTo(all, start);
    end = countUpTo(all, call.time);
    bool continues =
        begin > 0 && begin < all.size() && all.times[begin - 1] > start - gap;
    base = begin - continues;
  }

  Samples inside() const { return all.slice(begin, end); }
  /// With the sample before, if the series runs on from that one.
  Samples fromBase() const { return all.slice(base, end); }

  Samples all;
  const RollupCall &call;
  size_t base, begin, end;
};

double secondsOf(Samples samples) {
  return double(samples.times.back() - samples.times.front()) / msPerSecond;
}

/// From the first sample to the last. A counter that drops by less than an
/// eighth stood still, and one that drops by more began again from zero.
template <bool IsCounter>
double rise(Samples samples) {
  double lost = 0;
  for (size_t i = 1; IsCounter && i < samples.size(); ++i) {
    double before = samples.values[i - 1], drop = before - samples.values[i];
    if (drop > 0)
      lost += drop * 8 < before ? drop : before;
  }
  return samples.values.back() + lost - samples.values.front();
}

template <bool IsCounter>
double slope(Samples samples) {
  return rise<IsCounter>(samples) / secondsOf(samples);
}

template <bool IsCounter>
double change(const Window &w) {
  if (w.fromBase().empty())
    return notANumber;
  if (w.begin > 0)
    return rise<IsCounter>(w.all.slice(w.begin - 1, w.end));
  // A series that opens with a value like its next rise began from zero.
  double opening = w.all.values[0];
  double next = w.all.size() > 1 ? rise<IsCounter>(w.all.slice(0, 2)) : 0;
  bool isNew = std::abs(opening) < 10 * (std::abs(next) + 1);
  return rise<IsCounter>(w.inside()) + (isNew ? opening : 0);
}

double pureIncrease(const Window &w) {
  if (w.begin > 0)
    return rise<true>(w.all.slice(w.begin - 1, w.end));
  return w.end == 0 ? notANumber : rise<true>(w.inside()) + w.all.values[0];
}

template <bool IsCounter>
double rate(const Window &w) {
  if (w.fromBase().size() > 1)
    return slope<IsCounter>(w.fromBase());
  return w.base < w.begin ? 0 : notANumber;
}

template <bool IsCounter>
double lastRate(const Window &w) {
  return w.fromBase().size() < 2
             ? notANumber
             : slope<IsCounter>(w.all.slice(w.end - 2, w.end));
}

double lastChange(const Window &w) {
  if (w.fromBase().size() > 1)
    return rise<false>(w.all.slice(w.end - 2, w.end));
  if (w.fromBase().empty())
    return notANumber;
  return w.inside().empty() ? 0 : w.all.values[w.begin];
}

/// How many samples stand in this relation to the one before.
template <typename Relation>
double countSteps(const Window &w) {
  std::span<const double> values = w.fromBase().values;
  double count = values.empty() ? notANumber : 0;
  for (size_t i = 1; i < values.size(); ++i)
    count += Relation()(values[i], values[i - 1]);
  return count;
}

/// Appearing counts as a change.
double changes(const Window &w) {
  return countSteps<std::not_equal_to<>>(w) + (w.base == w.begin);
}

template <typename Relation>
double countValues(const Window &w) {
  if (w.inside().empty())
    return notANumber;
  return double(std::ranges::count_if(w.inside().values, [&](double value) {
    return Relation()(value, w.call.parameter);
  }));
}

template <typename Relation>
double shareOfValues(const Window &w) {
  return countValues<Relation>(w) / double(w.inside().size());
}

double distinct(const Window &w) {
  if (w.inside().empty())
    return w.fromBase().empty() ? notANumber : 0;
  return *findRangeFunction("cardinality")(w.inside(), {});
}

double lag(const Window &w) {
  return w.fromBase().empty()
             ? notANumber
             : double(w.call.time - w.all.times[w.end - 1]) / msPerSecond;
}

double lastValue(const Window &w) {
  return w.inside().empty() ? notANumber : w.all.values[w.end - 1];
}

double lastTime(const Window &w) {
  return w.inside().empty() ? notANumber
                            : double(w.all.times[w.end - 1]) / msPerSecond;
}

/// PromQL's function of the samples inside, which needs at least one.
double asInPromQL(RangeFunction function, const Window &w) {
  if (w.inside().empty())
    return notANumber;
  return function(w.inside(),
                  {0, w.call.time, w.call.time, {&w.call.parameter, 1}})
      .value_or(notANumber);
}

/// A single sample lies on a flat line.
double deriv(const Window &w) {
  return w.inside().size() == 1 ? 0 : asInPromQL(findRangeFunction("deriv"), w);
}

double predictLinear(const Window &w) {
  return w.inside().size() == 1
             ? lastValue(w)
             : asInPromQL(findRangeFunction("predict_linear"), w);
}

double spread(const Window &w) {
  if (w.inside().empty())
    return notANumber;
  auto [least, greatest] = std::ranges::minmax(w.inside().values);
  return greatest - least;
}

/// Of the rates from each sample to the next. The very last takes the one that
/// leads to it.
template <typename Accumulator>
double ofRates(const Window &w) {
  if (w.inside().empty())
    return notANumber;
  if (w.all.size() == 1)
    return 0;
  Accumulator accumulator;
  for (size_t i = w.begin; i < w.end; ++i) {
    size_t from = std::min(i, w.all.size() - 2);
    accumulator.add(slope<true>(w.all.slice(from, from + 2)));
  }
  return accumulator.result();
}

struct Entry {
  std::string_view name;
  double (*function)(const Window &);
  bool widens = false;
};

constexpr Entry entries[] = {
    {"default_rollup", lastValue, true},
    {"timestamp", lastTime, true},
    {"rate", rate<true>, true},
    {"deriv_fast", rate<false>, true},
    {"irate", lastRate<true>, true},
    {"ideriv", lastRate<false>, true},
    {"deriv", deriv, true},
    {"rollup_rate_min", ofRates<Minimum>, true},
    {"rollup_rate_max", ofRates<Maximum>, true},
    {"rollup_rate_avg", ofRates<Mean>, true},
    {"increase", change<true>},
    {"increase_pure", pureIncrease},
    {"delta", change<false>},
    {"idelta", lastChange},
    {"changes", changes},
    {"resets", countSteps<std::less<>>},
    {"increases", countSteps<std::greater<>>},
    {"count_eq", countValues<std::equal_to<>>},
    {"count_ne", countValues<std::not_equal_to<>>},
    {"count_le", countValues<std::less_equal<>>},
    {"count_gt", countValues<std::greater<>>},
    {"share_le", shareOfValues<std::less_equal<>>},
    {"share_gt", shareOfValues<std::greater<>>},
    {"cardinality", distinct},
    {"lag", lag},
    {"predict_linear", predictLinear},
    {"range", spread},
};
} // namespace

RollupFunction findRollupFunction(std::string_view name) {
  if (name == "exists")
    return [](Samples, const RollupCall &) { return 1.0; };
  for (const Entry &entry : entries)
    if (entry.name == name)
      return [&entry](Samples all, const RollupCall &call) {
        return entry.function(Window(all, call, entry.widens));
      };
  if (RangeFunction function = findRangeFunction(name))
    return [function](Samples all, const RollupCall &call) {
      return asInPromQL(function, Window(all, call, /*widens=*/false));
    };
  return nullptr;
}

} // namespace asap::runtime
