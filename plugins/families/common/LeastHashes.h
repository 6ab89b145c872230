// What kmv and theta share: the hashes up to a threshold. Whenever there are
// 1.5 * k of them, the threshold drops to the kth least.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_LEASTHASHES_H
#define ASAP_PLUGINS_FAMILIES_COMMON_LEASTHASHES_H

#include "plugins/families/common/Bounds.h"
#include "plugins/families/common/HashSet.h"
#include "plugins/sdk/Items.h"

namespace asap::common {

/// `Derived` gives the error, and the hash of known rank to estimate from.
template <typename Derived>
class LeastHashes {
public:
  static constexpr std::array parameters = {sizeParameter("k", 16, 1 << 26)};
  static constexpr std::array statistics = {
      sdk::statistic("cardinality", 0, AsapMetricRelative)};
  static constexpr int32_t mergeRule = AsapMergeOverlapping;
  static constexpr uint32_t capabilities = AsapTakesItems | AsapRollsUp;
  static constexpr unsigned formatVersion = 1;

  struct State {
    /// Once lowered, it is the greatest of the hashes.
    uint64_t threshold = UINT64_MAX;
    HashSet hashes;

    bool isExact() const { return threshold == UINT64_MAX; }
    size_t heapBytes() const { return hashes.heapBytes(); }
  };

  static void sizeFor(const AsapQuestion &, double error, double failure,
                      double *params) {
    requireRandomizedTarget(error, failure);
    params[0] = leastSize(parameters[0], [&](double k) {
      return Derived::relativeError(k, failure) <= error;
    });
  }

  static void bound(const double *params, const AsapQuestion &, double failure,
                    AsapBound &bound) {
    bound.error = Derived::relativeError(params[0], failure);
    bound.failure = failure;
    bound.evidence = Derived::evidence;
  }

  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    double items = distinctAmong(rows, promises), k = params[0];
    bool exact = items <= 1.5 * k;
    double kept = exact ? items : 1.25 * k;
    double admitted =
        exact ? items : k * (1.5 + 2 * std::log(items / (1.5 * k)));
    costs.stateBytes =
        baseBytes<State> +
        (exact ? HashSet::bytesFor(kept)
               : sizeof(uint64_t) * std::exp2(std::ceil(std::log2(2 * k + 4))));
    costs.updateNs = 6 + (exact ? 32 : 75) * admitted / std::max(rows, 1.0);
    costs.mergeNs = 20 + (exact ? 35 : 75) * kept;
    costs.estimateNs = 5 + (exact ? 0 : Derived::estimateNsPerHash * kept);
  }

  LeastHashes(const double *params, uint64_t seed)
      : k(static_cast<size_t>(params[0])), hasher(seed) {}

  void update(State &state, const sdk::Rows &rows) const {
    hasher.forEach(rows, [&](uint64_t hash, size_t row, double) {
      if (hash <= state.threshold && !sdk::isNullItem(rows.items, row))
        add(state, hash);
    });
  }

  void merge(State &state, const State &other) const {
    if (other.threshold < state.threshold)
      lower(state, other.threshold);
    other.hashes.forEach([&](uint64_t hash, Nothing) {
      if (hash <= state.threshold)
        add(state, hash);
    });
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    if (state.hashes.size() == 0)
      return addZeroCount(read, out);
    if (state.isExact())
      return out.add(static_cast<double>(state.hashes.size()));
    auto [rank, hash] = static_cast<const Derived *>(this)->rankedHash(state);
    out.add(static_cast<double>(rank - 1) * 0x1p64 / static_cast<double>(hash));
  }

  void write(const State &state, sdk::Writer &out) const {
    out.word(state.threshold);
    writeHashes(state.hashes, out);
  }

  State read(sdk::Reader &in) const {
    uint64_t threshold = in.word();
    State state{threshold, readHashes(in, threshold)};
    sdk::Reader::require(state.isExact() || state.hashes.size() >= k);
    return state;
  }

protected:
  uint64_t kthLeast(const State &state) const {
    std::vector<uint64_t> hashes;
    hashes.reserve(state.hashes.size());
    state.hashes.forEach(
        [&](uint64_t hash, Nothing) { hashes.push_back(hash); });
    std::ranges::nth_element(hashes, hashes.begin() + (k - 1));
    return hashes[k - 1];
  }

  size_t k;

private:
  void add(State &state, uint64_t hash) const {
    state.hashes[hash];
    if (state.hashes.size() > k + k / 2)
      lower(state, kthLeast(state));
  }

  void lower(State &state, uint64_t threshold) const {
    state.threshold = threshold;
    std::exchange(state.hashes, HashSet(k + k / 2))
        .forEach([&](uint64_t hash, Nothing) {
          if (hash <= threshold)
            state.hashes[hash];
        });
  }

  sdk::Hasher hasher;
};

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_LEASTHASHES_H
