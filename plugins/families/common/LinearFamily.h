// What cms and countsketch share: one grid of counters, which is linear in the
// weights and so subtracts and deletes.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_LINEARFAMILY_H
#define ASAP_PLUGINS_FAMILIES_COMMON_LINEARFAMILY_H

#include "plugins/families/common/GridBounds.h"

namespace asap::common {

/// Its statistics are frequency, total and, if `Signed`, l2.
template <bool Signed>
class LinearFamily {
  enum { Frequency, TotalWeight, L2 };

public:
  static constexpr std::array parameters = {widthParameter, depthParameter};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities =
      AsapTakesItems | AsapRollsUp | AsapSubtracts | AsapDeletes |
      (Signed ? 0 : AsapNeedsNonNegativeWeights);
  static constexpr unsigned formatVersion = 1;

  struct State {
    Total total;
    Counters counters;
    size_t heapBytes() const { return counters.heapBytes(); }
  };

  static void validate(const double *params) { Grid<Signed>::validate(params); }

  static void sizeFor(const AsapQuestion &question, double error,
                      double failure, double *params) {
    params[0] = params[1] = 1;
    if (question.statistic == TotalWeight)
      return;
    requireRandomizedTarget(error, failure);
    (question.statistic == L2 ? sizeL2 : sizePoint<Signed>)(error, failure,
                                                            params);
  }

  static void bound(const double *params, const AsapQuestion &question,
                    double failure, AsapBound &bound) {
    bound.error = (question.statistic == L2
                       ? l2Error
                       : pointError<Signed>)(params[0], params[1], failure);
    bound.failure = failure;
    bound.evidence = AsapEvidenceProven;
    if (!Signed && !question.promises->nonNegativeWeights)
      bound.unknown = needsNonNegative;
  }

  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    Grid<Signed>::costs(params, distinctAmong(rows, promises), rows, costs);
    if (Signed) // The dearest statistic, l2, reads every counter.
      costs.estimateNs += costs.stateBytes / sizeof(double);
    costs.stateBytes += baseBytes<State>;
  }

  LinearFamily(const double *params, uint64_t seed)
      : hasher(seed), grid(params, seed) {}

  void update(State &state, const sdk::Rows &rows) const {
    add(state, rows, 1);
  }
  void remove(State &state, const sdk::Rows &rows) const {
    add(state, rows, -1);
  }
  void merge(State &state, const State &other) const { add(state, other, 1); }
  void subtract(State &state, const State &other) const {
    add(state, other, -1);
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    if (read.statistic == Frequency) {
      double weight = grid.weightOf(state.counters, hasher(read));
      return state.total.rows ? out.add(weight) : addZeroCount(read, out);
    }
    if (state.total.rows == 0)
      return out.addEmpty();
    if constexpr (Signed)
      if (read.statistic == L2)
        return out.add(grid.l2(state.counters));
    out.add(state.total.weight);
  }

  void write(const State &state, sdk::Writer &out) const {
    state.total.write(out);
    grid.write(state.counters, out);
  }
  State read(sdk::Reader &in) const { return {Total::read(in), grid.read(in)}; }

private:
  void add(State &state, const sdk::Rows &rows, double sign) const {
    Total added{rows.values.size()};
    hasher.forEach(rows, [&](uint64_t hash, size_t, double weight) {
      checkWeight(weight, Signed);
      added.weight += weight;
      grid.add(state.counters, hash, sign * weight);
    });
    settle(state, added, sign);
  }

  void add(State &state, const State &other, double sign) const {
    grid.add(state.counters, other.counters, sign);
    settle(state, other.total, sign);
  }

  static void settle(State &state, const Total &added, double sign) {
    state.total.add(added, sign);
    if (state.total.rows == 0) // Leaves no rounding errors behind.
      state = {};
  }

  sdk::Hasher hasher;
  Grid<Signed> grid;
};

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_LINEARFAMILY_H
