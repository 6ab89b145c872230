// The entropy family (Clifford and Cosma): each of k sums weighs the items by
// stable variables, and is distributed as one such variable less the entropy.
// An update costs k steps, so few items are kept exactly.

#include "plugins/families/common/Bounds.h"
#include "plugins/families/common/Weights.h"
#include "plugins/families/entropy/Stable.h"

namespace asap {
namespace {
using namespace common;

/// Chernoff's exponent for the mean of exp(X) passing exp(nats). Its moment
/// generating function is 1 / (1 - u) at u exp(-u), for any u below 1.
double tailExponent(double nats) {
  double u = leastReal(
      -50, 1, [&](double u) { return 2 * std::log1p(-u) - u + nats <= 0; });
  return u * std::exp(nats - u) + std::log1p(-u);
}

double failureAt(double k, double bits) {
  double nats = std::min(bits, 40.0) * std::numbers::ln2;
  return std::exp(-k * tailExponent(nats)) + std::exp(-k * tailExponent(-nats));
}

class Entropy {
public:
  static constexpr const char *name = "entropy";
  static constexpr std::array parameters = {sizeParameter("k", 8, 1 << 24)};
  static constexpr std::array statistics = {
      sdk::statistic("entropy", 0, AsapMetricAbsolute)};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities = AsapTakesItems |
                                           AsapNeedsNonNegativeWeights |
                                           AsapRollsUp | AsapSubtracts;
  static constexpr unsigned formatVersion = 1;

  /// Between calls, one of `exact` and `sums` is empty.
  struct State {
    Total total;
    Weights exact;
    std::vector<double> sums;
    size_t heapBytes() const {
      return exact.heapBytes() + sums.capacity() * sizeof(double);
    }
  };

  static void sizeFor(const AsapQuestion &, double error, double failure,
                      double *params) {
    requireRandomizedTarget(error, failure);
    double within = (error - tableError) * (1 - 1e-9);
    params[0] = leastSize(parameters[0], [&](double k) {
      return within > 0 && failureAt(k, within) <= failure;
    });
  }

  static void bound(const double *params, const AsapQuestion &question,
                    double failure, AsapBound &bound) {
    auto holds = [&](double bits) {
      return failureAt(params[0], bits) <= failure;
    };
    bound.error = failure > 0 && holds(40)
                      ? leastReal(0, 40, holds) + tableError
                      : INFINITY;
    bound.failure = failure;
    bound.evidence = AsapEvidenceProven;
    if (!question.promises->nonNegativeWeights)
      bound.unknown = needsNonNegative;
  }

  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    double items = distinctAmong(rows, promises), k = params[0];
    bool exact = items <= k / 2;
    costs.stateBytes = baseBytes<State> +
                       (exact ? Weights::bytesFor(items) : k * sizeof(double));
    costs.updateNs = Weights::updateNs(items, rows) + (exact ? 0 : 3 * k);
    // A small state's items are projected if it joins a large one.
    double itemNs = promises.maxDistinct <= k / 2 ? 35 : 3 * k;
    costs.mergeNs = 20 + (exact ? itemNs * items : k);
    costs.estimateNs = 20 + (exact ? 15 * items : 8 * k);
  }

  Entropy(const double *params, uint64_t seed)
      : hasher(seed), k(static_cast<size_t>(params[0])) {}

  void update(State &state, const sdk::Rows &rows) const {
    hasher.forEach(rows, [&](uint64_t hash, size_t, double weight) {
      checkWeight(weight, /*mayBeNegative=*/false);
      state.total.add({1, weight});
      addWeight(state.exact[hash], weight);
    });
    settle(state);
  }

  void merge(State &state, const State &other) const { add(state, other, 1); }
  void subtract(State &state, const State &other) const {
    add(state, other, -1);
  }

  void estimate(const State &state, const AsapRead &, sdk::Output &out) const {
    if (state.total.rows == 0)
      return out.addEmpty();
    double total = state.total.weight, bits = 0;
    if (state.sums.empty() || total <= 0) {
      state.exact.forEach(
          [&](uint64_t, double weight) { bits += entropyTerm(weight, total); });
    } else {
      double mean = 0;
      for (double sum : state.sums)
        mean += std::exp(sum / total) / static_cast<double>(k);
      bits = -std::log2(mean);
    }
    out.add(std::max(0.0, bits));
  }

  void write(const State &state, sdk::Writer &out) const {
    state.total.write(out);
    writeWeights(state.exact, out);
    writeCells(state.sums, out);
  }

  State read(sdk::Reader &in) const {
    State state{Total::read(in), readWeights(in), readCells(in, k)};
    sdk::Reader::require(state.sums.empty() || state.exact.size() == 0);
    return state;
  }

private:
  /// What interpolating the draws may add, in bits.
  static constexpr double tableError = 1e-4;

  void add(State &state, const State &other, double sign) const {
    state.total.add(other.total, sign);
    if (state.total.rows == 0) { // Leaves no rounding errors behind.
      state = {};
      return;
    }
    other.exact.forEach([&](uint64_t hash, double weight) {
      addWeight(state.exact[hash], sign * weight);
    });
    if (!other.sums.empty())
      state.sums.resize(k);
    addCells(state.sums, other.sums, sign);
    settle(state);
  }

  void settle(State &state) const {
    if (state.sums.empty() && state.exact.size() <= k / 2)
      return;
    state.sums.resize(k);
    std::exchange(state.exact, {}).forEach([&](uint64_t hash, double weight) {
      entropy::project(hash, weight, state.sums);
    });
    if (!std::ranges::all_of(state.sums,
                             [](double sum) { return std::isfinite(sum); }))
      throw std::runtime_error(weightsTooLarge);
  }

  sdk::Hasher hasher;
  size_t k;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::Entropy>();
}
