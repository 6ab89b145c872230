// Exact means and variances, and the least-squares line through a series.

#ifndef ASAP_PLUGINS_FAMILIES_EXACT_MOMENTS_H
#define ASAP_PLUGINS_FAMILIES_EXACT_MOMENTS_H

#include "plugins/families/common/Moments.h"
#include "plugins/families/exact/Series.h"

namespace asap::exact {

struct Moments {
  enum { Avg, Stddev, Stdvar };

  static constexpr const char *name = "exact.moments";
  static constexpr std::array statistics = {sdk::statistic("avg"),
                                            sdk::statistic("stddev"),
                                            sdk::statistic("stdvar")};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities = AsapExact | AsapRollsUp;
  static constexpr unsigned formatVersion = 1;

  using State = common::Moments;

  static void costs(const double *, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = 2.5 + 20 / std::max(rows, 1.0);
    costs.mergeNs = 11;
    costs.estimateNs = 7;
  }

  void update(State &state, const sdk::Rows &rows) const {
    state.add(rows.values);
  }
  void merge(State &state, const State &other) const { state.merge(other); }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    if (state.count() == 0)
      return out.addEmpty();
    if (read.statistic == Avg)
      return out.add(state.mean());
    out.add(read.statistic == Stdvar ? state.variance()
                                     : std::sqrt(state.variance()));
  }

  void write(const State &state, sdk::Writer &out) const { state.write(out); }
  State read(sdk::Reader &in) const { return State::read(in); }
};

struct Regression {
  enum { Deriv, PredictLinear };

  static constexpr const char *name = "exact.regression";
  static constexpr std::array statistics = {
      sdk::statistic("deriv"), sdk::statistic("predict_linear", 1)};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities = AsapExact;
  static constexpr unsigned formatVersion = 1;

  /// Sums of x, in milliseconds, and y, both measured from one of the samples.
  /// They stay small, and a constant series has a slope of exactly 0.
  struct State {
    uint64_t count = 0;
    Sample origin;
    double x = 0, y = 0, xx = 0, xy = 0;
  };

  static void costs(const double *, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = 0.7 + 12 / std::max(rows, 1.0);
    costs.mergeNs = 5;
    costs.estimateNs = 4;
  }

  void update(State &state, const sdk::Rows &rows) const {
    State run{rows.values.size(), sampleAt(rows, 0)};
    for (size_t i = 0; i < run.count; ++i) {
      double x = common::timeBetween(run.origin.time, rows.times[i]);
      double y = rows.values[i] - run.origin.value;
      run.x += x;
      run.y += y;
      run.xx += x * x;
      run.xy += x * y;
    }
    merge(state, run);
  }

  void merge(State &state, const State &other) const {
    if (other.count == 0)
      return;
    if (state.count == 0) {
      state = other;
      return;
    }
    auto n = static_cast<double>(other.count);
    double dx = common::timeBetween(state.origin.time, other.origin.time);
    double dy = other.origin.value - state.origin.value;
    double x = other.x + n * dx, y = other.y + n * dy;
    state.count = common::sumOfRows(state.count, other.count);
    state.x += x;
    state.y += y;
    state.xx += other.xx + dx * (other.x + x);
    state.xy += other.xy + dy * other.x + dx * y;
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    requirePromQL(read);
    if (state.count < 2)
      return;
    if (!std::isfinite(state.y))
      return out.add(NAN);
    auto n = static_cast<double>(state.count);
    double slope =
        (state.xy - state.x * state.y / n) / (state.xx - state.x * state.x / n);
    if (read.statistic == Deriv)
      return out.add(slope * 1000);
    double now =
        common::timeBetween(state.origin.time, read.time) - state.x / n;
    out.add(slope * 1000 * read.arguments[0] +
            (state.origin.value + (state.y / n + slope * now)));
  }

  void write(const State &state, sdk::Writer &out) const {
    out.varint(state.count);
    state.origin.write(out);
    for (double sum : {state.x, state.y, state.xx, state.xy})
      out.real(sum);
  }

  State read(sdk::Reader &in) const {
    return {in.varint(), Sample::read(in), in.real(),
            in.real(),   in.real(),        in.real()};
  }
};

} // namespace asap::exact

#endif // ASAP_PLUGINS_FAMILIES_EXACT_MOMENTS_H
