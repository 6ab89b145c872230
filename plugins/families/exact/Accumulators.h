// Exact sums, counts, minima and maxima.

#ifndef ASAP_PLUGINS_FAMILIES_EXACT_ACCUMULATORS_H
#define ASAP_PLUGINS_FAMILIES_EXACT_ACCUMULATORS_H

#include "plugins/families/common/Overflow.h"
#include "plugins/families/common/Sum.h"
#include "plugins/sdk/FamilyWrapper.h"

#include <cmath>

namespace asap::exact {

struct Sum {
  static constexpr const char *name = "exact.sum";
  static constexpr std::array statistics = {sdk::statistic("sum")};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  // Subtraction could take back neither an infinity nor a rounding error.
  static constexpr uint32_t capabilities = AsapExact | AsapRollsUp;
  static constexpr unsigned formatVersion = 1;

  struct State : common::Sum {
    bool hasRows = false;
  };

  static void costs(const double *, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = 1.6 + 12 / std::max(rows, 1.0);
    costs.mergeNs = 4;
    costs.estimateNs = 3;
  }

  void update(State &state, const sdk::Rows &rows) const {
    State local = state; // The values cannot alias a copy.
    for (double value : rows.values)
      local.add(value);
    local.hasRows = true;
    state = local;
  }

  void merge(State &state, const State &other) const {
    state.add(other.sum);
    state.lost += other.lost;
    state.hasRows |= other.hasRows;
  }

  void estimate(const State &state, const AsapRead &, sdk::Output &out) const {
    if (!state.hasRows)
      return out.addEmpty();
    out.add(std::isfinite(state.sum) ? state.sum + state.lost : state.sum);
  }

  void write(const State &state, sdk::Writer &out) const {
    out.real(state.sum);
    out.real(state.lost);
    out.varint(state.hasRows);
  }

  State read(sdk::Reader &in) const {
    return {{in.real(), in.real()}, in.varint() != 0};
  }
};

struct Count {
  static constexpr const char *name = "exact.count";
  static constexpr std::array statistics = {sdk::statistic("count")};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities =
      AsapExact | AsapRollsUp | AsapSubtracts | AsapDeletes;
  static constexpr unsigned formatVersion = 1;

  using State = uint64_t;

  static void costs(const double *, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = 12 / std::max(rows, 1.0);
    costs.mergeNs = 1;
    costs.estimateNs = 3;
  }

  void update(State &count, const sdk::Rows &rows) const {
    merge(count, rows.values.size());
  }

  void remove(State &count, const sdk::Rows &rows) const {
    subtract(count, rows.values.size());
  }

  void merge(State &count, State other) const {
    count = common::sumOfRows(count, other);
  }

  void subtract(State &count, State other) const {
    if (other > count)
      throw std::runtime_error("cannot take out rows that were not put in");
    count -= other;
  }

  void estimate(State count, const AsapRead &read, sdk::Output &out) const {
    if (count != 0 || read.language == AsapLanguageSQL)
      out.add(static_cast<double>(count));
  }

  void write(State count, sdk::Writer &out) const { out.varint(count); }
  State read(sdk::Reader &in) const { return in.varint(); }
};

/// The minimum or maximum. NaNs are noted apart, since languages differ on
/// them.
template <bool IsMax>
struct Extreme {
  static constexpr const char *name = IsMax ? "exact.max" : "exact.min";
  static constexpr std::array statistics = {
      sdk::statistic(IsMax ? "max" : "min")};
  static constexpr int32_t mergeRule = AsapMergeOverlapping;
  static constexpr uint32_t capabilities = AsapExact | AsapRollsUp;
  static constexpr unsigned formatVersion = 1;

  struct State {
    double best = IsMax ? -INFINITY : INFINITY;
    bool hasNumber = false;
    bool hasNaN = false;
  };

  static double better(double best, double value) {
    return (IsMax ? value > best : value < best) ? value : best;
  }

  static void costs(const double *, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = 0.7 + 12 / std::max(rows, 1.0);
    costs.mergeNs = 3;
    costs.estimateNs = 3;
  }

  void update(State &state, const sdk::Rows &rows) const {
    double best = state.best;
    size_t nans = 0;
    for (double value : rows.values) {
      best = better(best, value);
      nans += std::isnan(value);
    }
    merge(state, {best, nans < rows.values.size(), nans > 0});
  }

  void merge(State &state, const State &other) const {
    state.best = better(state.best, other.best);
    state.hasNumber |= other.hasNumber;
    state.hasNaN |= other.hasNaN;
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    if (!state.hasNumber && !state.hasNaN)
      return out.addEmpty();
    bool nanWins = IsMax && state.hasNaN && read.language == AsapLanguageSQL;
    out.add(state.hasNumber && !nanWins ? state.best : NAN);
  }

  void write(const State &state, sdk::Writer &out) const {
    out.real(state.best);
    out.varint(state.hasNumber);
    out.varint(state.hasNaN);
  }

  State read(sdk::Reader &in) const {
    return {in.real(), in.varint() != 0, in.varint() != 0};
  }
};

} // namespace asap::exact

#endif // ASAP_PLUGINS_FAMILIES_EXACT_ACCUMULATORS_H
