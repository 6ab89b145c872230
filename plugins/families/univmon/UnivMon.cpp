// The univmon family (Liu and others): layers of Count Sketches, each over half
// the items of the one above, whose heaviest items estimate any sum over the
// items' weights. The first layer with few enough items is kept exactly, and
// stands for all below it.

#include "plugins/families/common/GridBounds.h"
#include "plugins/families/common/Leaders.h"

namespace asap {
namespace {
using namespace common;

class UnivMon {
  enum { Cardinality, L2, Entropy, TotalWeight };

public:
  static constexpr const char *name = "univmon";
  static constexpr std::array parameters = {widthParameter, depthParameter,
                                            sizeParameter("heap", 1, 1 << 24)};
  static constexpr std::array statistics = {
      sdk::statistic("cardinality", 0, AsapMetricRelative),
      sdk::statistic("l2", 0, AsapMetricRelative),
      sdk::statistic("entropy", 0, AsapMetricAbsolute),
      sdk::statistic("total")};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities =
      AsapTakesItems | AsapNeedsNonNegativeWeights | AsapRollsUp;
  static constexpr unsigned formatVersion = 1;

  struct Layer {
    Counters counters;
    Leaders leaders;
  };

  struct State {
    Total total;
    /// Kept apart, because only cardinality ignores the NULL item.
    double nullWeight = 0;
    std::vector<Layer> layers;
    Weights exact;

    size_t heapBytes() const {
      size_t bytes = exact.heapBytes() + layers.capacity() * sizeof(Layer);
      for (const Layer &layer : layers)
        bytes += layer.counters.heapBytes() + layer.leaders.heapBytes();
      return bytes;
    }
  };

  static void validate(const double *params) { Grid<true>::validate(params); }

  /// One rule serves all statistics, so that the strictest reader's size will
  /// do for the others. It is proven for l2, and nominal for the rest.
  static void sizeFor(const AsapQuestion &question, double error,
                      double failure, double *params) {
    params[0] = params[1] = params[2] = 1;
    if (question.statistic == TotalWeight)
      return;
    requireRandomizedTarget(error, failure);
    sizeL2(error, failure, params);
    params[2] = std::max(32.0, std::ceil(0.25 / (error * error)));
  }

  static void bound(const double *params, const AsapQuestion &question,
                    double failure, AsapBound &bound) {
    bound.error = l2Error(params[0], params[1], failure);
    bound.failure = failure;
    bound.evidence = AsapEvidenceProven;
    if (question.statistic != L2)
      setMeasured(bound);
    else if (!question.promises->nonNegativeWeights)
      bound.unknown = needsNonNegative;
  }

  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    double items = distinctAmong(rows, promises);
    double layers =
        std::max(0.0, std::ceil(std::log2(items / exactLimit(params))));
    double exact = items / std::exp2(layers), heap = std::min(items, params[2]);
    AsapCosts grid{};
    Grid<true>::costs(params, INFINITY, rows, grid);
    costs.stateBytes =
        baseBytes<State> + Weights::bytesFor(exact) +
        layers * (sizeof(Layer) + grid.stateBytes + Leaders::bytesFor(heap));
    costs.updateNs =
        Weights::updateNs(exact, rows) +
        (2 - std::exp2(1 - layers)) * (grid.updateNs + grid.estimateNs);
    costs.mergeNs = 20 + 35 * exact +
                    layers * (grid.mergeNs + heap * (2 * grid.estimateNs + 80));
    costs.estimateNs =
        20 + 25 * exact + layers * heap * (2 * grid.estimateNs + 100);
  }

  UnivMon(const double *params, uint64_t seed)
      : hasher(seed), grid(params, seed),
        capacity(static_cast<size_t>(params[2])),
        limit(static_cast<size_t>(exactLimit(params))) {}

  void update(State &state, const sdk::Rows &rows) const {
    hasher.forEach(rows, [&](uint64_t hash, size_t row, double weight) {
      checkWeight(weight, /*mayBeNegative=*/false);
      state.total.add({1, weight});
      if (sdk::isNullItem(rows.items, row))
        addWeight(state.nullWeight, weight);
      else
        add(state, 0, hash, weight);
    });
  }

  void merge(State &state, const State &other) const {
    state.total.add(other.total);
    addWeight(state.nullWeight, other.nullWeight);
    while (state.layers.size() < other.layers.size())
      addLayer(state);
    for (size_t i = 0; i < other.layers.size(); ++i) {
      Layer &layer = state.layers[i];
      grid.add(layer.counters, other.layers[i].counters);
      layer.leaders.merge(
          other.layers[i].leaders, capacity,
          [&](uint64_t hash) { return grid.weightOf(layer.counters, hash); });
    }
    other.exact.forEach([&](uint64_t hash, double weight) {
      add(state, other.layers.size(), hash, weight);
    });
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    if (read.statistic == Cardinality) {
      if (state.layers.empty() && state.exact.size() == 0)
        return addZeroCount(read, out);
      return out.add(std::max(1.0, sumOver(state, [](double) { return 1.0; })));
    }
    if (state.total.rows == 0)
      return out.addEmpty();
    if (read.statistic == TotalWeight)
      return out.add(state.total.weight);
    if (read.statistic == Entropy)
      return out.add(entropy(state));
    out.add(
        std::hypot(state.nullWeight, state.layers.empty()
                                         ? l2Of(state.exact)
                                         : grid.l2(state.layers[0].counters)));
  }

  void write(const State &state, sdk::Writer &out) const {
    state.total.write(out);
    out.real(state.nullWeight);
    writeWeights(state.exact, out);
    out.varint(state.layers.size());
    for (const Layer &layer : state.layers) {
      grid.write(layer.counters, out);
      layer.leaders.write(out);
    }
  }

  State read(sdk::Reader &in) const {
    State state{Total::read(in), readFinite(in), {}, readWeights(in)};
    size_t layers = in.length(3);
    sdk::Reader::require(layers <= 64);
    while (state.layers.size() < layers)
      state.layers.push_back({grid.read(in), Leaders::read(in, capacity)});
    return state;
  }

private:
  static double exactLimit(const double *params) {
    return std::max(16.0, params[0] * params[1] / 4);
  }

  /// An item is in every layer down to this one.
  static size_t lastLayerOf(uint64_t hash) {
    return std::countr_zero(sdk::mix(hash));
  }

  static std::string unnamed() { return {}; }

  void add(State &state, size_t from, uint64_t hash, double weight) const {
    size_t last = lastLayerOf(hash);
    for (size_t i = from; i <= last && i < state.layers.size(); ++i) {
      Layer &layer = state.layers[i];
      grid.add(layer.counters, hash, weight);
      layer.leaders.offer(hash, grid.weightOf(layer.counters, hash), capacity,
                          unnamed);
    }
    if (last < state.layers.size())
      return;
    addWeight(state.exact[hash], weight);
    if (state.exact.size() > limit)
      addLayer(state);
  }

  /// Sketches the exact layer, and makes the next one from it.
  void addLayer(State &state) const {
    Layer &layer = state.layers.emplace_back();
    std::exchange(state.exact, {}).forEach([&](uint64_t hash, double weight) {
      grid.add(layer.counters, hash, weight);
      layer.leaders.offer(hash, weight, capacity, unnamed);
      if (lastLayerOf(hash) >= state.layers.size())
        state.exact[hash] = weight;
    });
  }

  /// A layer's sum is twice that of the next, but for its own heavy items,
  /// which count once whether the next has them or not.
  template <typename Term>
  double sumOver(const State &state, Term term) const {
    double sum = 0;
    state.exact.forEach([&](uint64_t, double weight) { sum += term(weight); });
    for (size_t i = state.layers.size(); i-- > 0;) {
      const Layer &layer = state.layers[i];
      sum *= 2;
      for (const Leaders::Leader &leader : layer.leaders.all())
        sum += (lastLayerOf(leader.hash) > i ? -1 : 1) *
               term(grid.weightOf(layer.counters, leader.hash));
    }
    return sum;
  }

  /// Dividing by the sample's own estimate of the total cancels most of its
  /// error.
  double entropy(const State &state) const {
    double total = state.total.weight;
    auto bits = [&](double weight) { return entropyTerm(weight, total); };
    double seen =
        sumOver(state, [](double weight) { return std::max(weight, 0.0); });
    double scale = seen > 0 ? (total - state.nullWeight) / seen : 0;
    return std::max(0.0, bits(state.nullWeight) + scale * sumOver(state, bits));
  }

  sdk::Hasher hasher;
  Grid<true> grid;
  size_t capacity, limit;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::UnivMon>();
}
