// The spacesaving family (Metwally, Agrawal and El Abbadi): a new item takes
// over the least counter. The counters never sum to more than the total weight,
// and none exceeds its item's weight by more than the least. Merges keep both.

#include "plugins/families/common/Bounds.h"
#include "plugins/families/common/Leaders.h"

namespace asap {
namespace {
using namespace common;

class SpaceSaving {
  enum { TopK, Frequency };

public:
  static constexpr const char *name = "spacesaving";
  static constexpr std::array parameters = {
      sizeParameter("capacity", 1, 1 << 24)};
  static constexpr std::array statistics = {
      sdk::statistic("topk", 1, AsapMetricL1),
      sdk::statistic("frequency", 0, AsapMetricL1)};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities =
      AsapTakesItems | AsapNeedsNonNegativeWeights | AsapRollsUp;
  static constexpr unsigned formatVersion = 1;

  using State = Leaders;

  static void sizeFor(const AsapQuestion &question, double error, double,
                      double *params) {
    requireError(error);
    params[0] =
        std::max(leastSize(parameters[0],
                           [&](double size) { return 1 / size <= error; }),
                 question.statistic == TopK ? leadersFor(question) : 1);
  }

  static void bound(const double *params, const AsapQuestion &question, double,
                    AsapBound &bound) {
    bound.error = 1 / params[0];
    bound.failure = 0;
    bound.evidence = AsapEvidenceProven;
    if (!question.promises->nonNegativeWeights)
      bound.unknown = needsNonNegative;
    else if (question.statistic == TopK)
      bound.unknown = whyTooFewLeaders(question, params[0]);
  }

  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    double items = distinctAmong(rows, promises),
           kept = std::min(items, params[0]);
    costs.stateBytes = baseBytes<State> + Leaders::bytesFor(kept);
    costs.updateNs = items > kept ? 85 : 25 + 80 * items / std::max(rows, 1.0);
    costs.mergeNs = 50 + 290 * kept;
    costs.estimateNs = 2500 + 25 * kept;
  }

  SpaceSaving(const double *params, uint64_t seed)
      : hasher(seed), capacity(static_cast<size_t>(params[0])) {}

  void update(State &state, const sdk::Rows &rows) const {
    hasher.forEach(rows, [&](uint64_t hash, size_t row, double weight) {
      checkWeight(weight, /*mayBeNegative=*/false);
      state.put(hash, sum(atMost(state, hash), weight), capacity,
                [&] { return sdk::encodeItem(rows.items, row); });
    });
  }

  void merge(State &state, const State &other) const {
    state.merge(other, capacity, [&](uint64_t hash) {
      return sum(atMost(state, hash), atMost(other, hash));
    });
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    auto scoreOf = [&](uint64_t hash) { return atMost(state, hash); };
    if (read.statistic == TopK)
      return state.addTop(read.arguments[0], capacity, {}, out, scoreOf);
    double weight = scoreOf(hasher(read));
    state.size() ? out.add(weight) : addZeroCount(read, out);
  }

  void write(const State &state, sdk::Writer &out) const { state.write(out); }
  State read(sdk::Reader &in) const { return Leaders::read(in, capacity); }

private:
  /// The most that an item can weigh.
  double atMost(const State &state, uint64_t hash) const {
    const Leaders::Leader *leader = state.find(hash);
    return leader ? leader->score : state.floor(capacity);
  }

  static double sum(double a, double b) {
    if (std::isinf(a + b))
      throw std::runtime_error("the total weight overflows");
    return a + b;
  }

  sdk::Hasher hasher;
  size_t capacity;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::SpaceSaving>();
}
