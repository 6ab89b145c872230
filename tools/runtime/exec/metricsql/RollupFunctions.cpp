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
int64_t longestUsualGap(const SampleHistory &all, int64_t step) {
  std::array<double, 20> gaps;
  size_t count = std::min(all.size() - 1, gaps.size());
  int64_t time = all[0].time;
  for (size_t i = 0; i < count; ++i) {
    int64_t before = std::exchange(time, all[i + 1].time);
    gaps[i] = double(time - before);
  }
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
  Window(const SampleHistory &all, const RollupCall &call, bool widens)
      : all(all), call(call) {
    int64_t gap = longestUsualGap(all, call.step);
    int64_t length = call.window > 0 ? call.window : call.step;
    int64_t start = call.time - (widens ? std::max(length, gap) : length);
    begin = all.countUpTo(start);
    end = all.countUpTo(call.time);
    bool continues =
        begin > 0 && begin < all.size() && all[begin - 1].time > start - gap;
    base = begin - continues;
  }

  Samples inside() const { return all.slice({begin, end}); }
  /// With the sample before, if the series runs on from that one.
  Positions fromBase() const { return {base, end}; }

  const SampleHistory &all;
  const RollupCall &call;
  size_t base, begin, end;
};

/// From the first sample of `part` to its last.
template <bool IsCounter>
double rise(const SampleHistory &all, Positions part) {
  return all[part.to - 1].value + (IsCounter ? all.lostIn(part) : 0) -
         all[part.from].value;
}

template <bool IsCounter>
double slope(const SampleHistory &all, Positions part) {
  return rise<IsCounter>(all, part) /
         (double(all[part.to - 1].time - all[part.from].time) / msPerSecond);
}

template <bool IsCounter>
double change(const Window &w) {
  if (w.fromBase().empty())
    return notANumber;
  if (w.begin > 0)
    return rise<IsCounter>(w.all, {w.begin - 1, w.end});
  // A series that opens with a value like its next rise began from zero.
  double opening = w.all[0].value;
  double next = w.all.size() > 1 ? rise<IsCounter>(w.all, {0, 2}) : 0;
  bool isNew = std::abs(opening) < 10 * (std::abs(next) + 1);
  return rise<IsCounter>(w.all, {0, w.end}) + (isNew ? opening : 0);
}

double pureIncrease(const Window &w) {
  if (w.begin > 0)
    return rise<true>(w.all, {w.begin - 1, w.end});
  return w.end == 0 ? notANumber
                    : rise<true>(w.all, {0, w.end}) + w.all[0].value;
}

template <bool IsCounter>
double rate(const Window &w) {
  if (w.fromBase().size() > 1)
    return slope<IsCounter>(w.all, w.fromBase());
  return w.base < w.begin ? 0 : notANumber;
}

template <bool IsCounter>
double lastRate(const Window &w) {
  return w.fromBase().size() < 2 ? notANumber
                                 : slope<IsCounter>(w.all, {w.end - 2, w.end});
}

double lastChange(const Window &w) {
  if (w.fromBase().size() > 1)
    return rise<false>(w.all, {w.end - 2, w.end});
  if (w.fromBase().empty())
    return notANumber;
  return w.begin == w.end ? 0 : w.all[w.begin].value;
}

/// How many samples stand in this relation to the one before.
template <typename Relation>
double countSteps(const Window &w) {
  std::span<const double> values = w.all.slice(w.fromBase()).values;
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
             : double(w.call.time - w.all[w.end - 1].time) / msPerSecond;
}

double lastValue(const Window &w) {
  return w.inside().empty() ? notANumber : w.all[w.end - 1].value;
}

double lastTime(const Window &w) {
  return w.inside().empty() ? notANumber
                            : double(w.all[w.end - 1].time) / msPerSecond;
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
    accumulator.add(slope<true>(w.all, {from, from + 2}));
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
    return [](const SampleHistory &, const RollupCall &) { return 1.0; };
  for (const Entry &entry : entries)
    if (entry.name == name)
      return [&entry](const SampleHistory &all, const RollupCall &call) {
        return entry.function(Window(all, call, entry.widens));
      };
  if (RangeFunction function = findRangeFunction(name))
    return [function](const SampleHistory &all, const RollupCall &call) {
      return asInPromQL(function, Window(all, call, /*widens=*/false));
    };
  return nullptr;
}

} // namespace asap::runtime
