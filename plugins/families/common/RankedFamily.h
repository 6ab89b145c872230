// What the heap and Hydra families share: one grid of counters, and for each
// group the items that it has scored highest. Without Hydra there is one group.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_RANKEDFAMILY_H
#define ASAP_PLUGINS_FAMILIES_COMMON_RANKEDFAMILY_H

#include "plugins/families/common/GridBounds.h"
#include "plugins/families/common/Groups.h"
#include "plugins/families/common/Leaders.h"

namespace asap::common {

template <bool Signed, bool Hydra>
class RankedFamily {
  enum { TopK, Frequency };

public:
  static constexpr std::array parameters = {widthParameter, depthParameter,
                                            sizeParameter("heap", 1, 1 << 24)};
  static constexpr auto statistics = [] {
    AsapStatistic top = sdk::statistic("topk", 1, pointMetric<Signed>);
    if constexpr (Hydra)
      return std::array{top,
                        sdk::statistic("frequency", 0, pointMetric<Signed>)};
    else
      return std::array{top};
  }();
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  // Even with signed counters: once a leader's weight has fallen, the item that
  // should take its place is forgotten.
  static constexpr uint32_t capabilities =
      AsapTakesItems | AsapNeedsNonNegativeWeights |
      (Hydra ? AsapHoldsAllGroups : AsapRollsUp);
  static constexpr unsigned formatVersion = 1;

  struct State {
    Total total;
    Counters counters;
    Groups<Leaders> groups;
    size_t heapBytes() const {
      return counters.heapBytes() + groups.heapBytes();
    }
  };

  static void validate(const double *params) { Grid<Signed>::validate(params); }

  static void sizeFor(const AsapQuestion &question, double error,
                      double failure, double *params) {
    requireRandomizedTarget(error, failure);
    sizePoint<Signed>(error * share(*question.promises),
                      failure / scoresRead(question), params);
    params[2] = question.statistic == TopK ? leadersFor(question) : 1;
  }

  static void bound(const double *params, const AsapQuestion &question,
                    double failure, AsapBound &bound) {
    const AsapPromises &promises = *question.promises;
    bool ranks = question.statistic == TopK;
    bound.error = pointError<Signed>(params[0], params[1],
                                     failure / scoresRead(question)) /
                  share(promises);
    bound.failure = failure;
    // Signed estimates can fall, so the heap depends on those made on the way,
    // which the union over the items does not cover.
    bound.evidence = Signed && ranks ? AsapEvidenceFitted : AsapEvidenceProven;
    if (ranks && question.merged)
      bound.unknown =
          "after a merge, an item can be heavy overall and in no input's heap";
    else if (!promises.nonNegativeWeights)
      bound.unknown = needsNonNegative;
    else if (ranks && !std::isfinite(promises.maxDistinct))
      bound.unknown = needsDistinct;
    else if (Hydra && !(promises.minGroupShare > 0))
      bound.unknown =
          "the smallest group's share of the whole stream is not known";
    else if (ranks)
      bound.unknown = whyTooFewLeaders(question, params[2]);
  }

  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    double items = distinctAmong(rows, promises);
    double groups = Hydra ? groupsAmong(rows, promises) : 1;
    double kept = std::min(items, groups * params[2]);
    Grid<Signed>::costs(params, items, rows, costs);
    double scoreNs = costs.estimateNs;
    costs.stateBytes += baseBytes<State> + Groups<Leaders>::bytesFor(groups) +
                        Leaders::bytesFor(kept);
    costs.updateNs +=
        scoreNs + (Hydra ? 20 : 0) + 250 * kept / std::max(rows, 1.0);
    costs.mergeNs += kept * (2 * scoreNs + 250);
    costs.estimateNs = 50 + kept * (scoreNs + 200);
  }

  RankedFamily(const double *params, uint64_t seed)
      : hasher(seed), grid(params, seed),
        capacity(static_cast<size_t>(params[2])) {}

  void update(State &state, const sdk::Rows &rows) const {
    sdk::Columns key = rows.items.first(rows.groupColumns);
    sdk::Columns item = rows.items.subspan(rows.groupColumns);
    hasher.forEach(rows, [&](uint64_t hash, size_t row, double weight) {
      checkWeight(weight, /*mayBeNegative=*/false);
      state.total.add({1, weight});
      uint64_t group = hasher(key, row);
      hash = pair(group, hash);
      grid.add(state.counters, hash, weight);
      state.groups.at(group, [&] { return sdk::encodeItem(key, row); })
          .offer(hash, grid.weightOf(state.counters, hash), capacity,
                 [&] { return sdk::encodeItem(item, row); });
    });
  }

  void merge(State &state, const State &other) const {
    state.total.add(other.total);
    grid.add(state.counters, other.counters);
    for (const auto &group : other.groups.all())
      state.groups.at(group.hash, [&] { return group.key; })
          .merge(group.value, capacity, scorer(state));
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    for (const auto &group : state.groups.all())
      if (read.statistic == TopK)
        group.value.addTop(read.arguments[0], capacity, group.key, out,
                           scorer(state));
      else
        sdk::DecodedItem(group.key).addTo(
            out, scorer(state)(pair(group.hash, hasher(read))));
  }

  void write(const State &state, sdk::Writer &out) const {
    state.total.write(out);
    grid.write(state.counters, out);
    state.groups.write(out);
  }

  State read(sdk::Reader &in) const {
    return {Total::read(in), grid.read(in), Groups<Leaders>::read(in, [&] {
              return Leaders::read(in, capacity);
            })};
  }

private:
  /// A ranking needs every item's score to hold. Without a promise, sizes are
  /// for a million items.
  static double scoresRead(const AsapQuestion &question) {
    double items = question.promises->maxDistinct;
    if (question.statistic != TopK)
      return 1;
    return std::isfinite(items) ? std::max(items, 1.0) : 1e6;
  }

  /// The grid errs by a fraction of all the rows' norm, and the target is one
  /// of a group's. Without a promise, sizes are for equal groups.
  static double share(const AsapPromises &promises) {
    if (!Hydra)
      return 1;
    if (promises.minGroupShare > 0)
      return std::min(promises.minGroupShare, 1.0);
    return std::pow(groupsAmong(INFINITY, promises), Signed ? -0.5 : -1);
  }

  static uint64_t pair(uint64_t group, uint64_t item) {
    return Hydra ? std::max<uint64_t>(1, sdk::randomWord(group, item)) : item;
  }

  auto scorer(const State &state) const {
    return [this, &state](uint64_t hash) {
      return grid.weightOf(state.counters, hash);
    };
  }

  sdk::Hasher hasher;
  Grid<Signed> grid;
  size_t capacity;
};

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_RANKEDFAMILY_H
