// The hydra-kll family: quantiles for all groups from one grid of KLL sketches.
// A group joins one sketch in each row, and is read from the one with the
// fewest values, which others have disturbed least.

#include "plugins/families/common/Bounds.h"
#include "plugins/families/common/Groups.h"
#include "plugins/families/kll/Sketch.h"
#include "plugins/sdk/Quantile.h"

namespace asap {
namespace {
using namespace common;

class HydraKll {
public:
  static constexpr const char *name = "hydra-kll";
  static constexpr std::array parameters = {sizeParameter("width", 1, 1 << 26),
                                            sizeParameter("depth", 1, 32),
                                            sizeParameter("k", 8, 65535)};
  static constexpr std::array statistics = {
      sdk::statistic("quantile", 1, AsapMetricRank)};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities = AsapHoldsAllGroups;
  static constexpr unsigned formatVersion = 1;

  struct State {
    uint64_t id = 0;
    Groups<> groups;
    /// The cells in use, by their numbers.
    Groups<kll::Sketch> cells;

    void seed(uint64_t number) { id = number; }
    size_t heapBytes() const { return groups.heapBytes() + cells.heapBytes(); }
  };

  /// A nominal rule: a group shares a row's cell less than a quarter of the
  /// time.
  static void sizeFor(const AsapQuestion &question, double error,
                      double failure, double *params) {
    requireRandomizedTarget(error, failure);
    params[0] = std::ceil(4 * groupsAmong(INFINITY, *question.promises));
    params[1] = std::max(1.0, std::ceil(-std::log2(failure) / 2));
    params[2] = std::max(8.0, std::ceil(3 / error));
  }

  static void bound(const double *, const AsapQuestion &, double,
                    AsapBound &bound) {
    setMeasured(bound);
  }

  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    double groups = groupsAmong(rows, promises), depth = params[1],
           k = params[2];
    double used = params[0] * -std::expm1(-groups / params[0]);
    double held = std::min(rows, used * (3 * k + 100));
    costs.stateBytes =
        baseBytes<State> + Groups<>::bytesFor(groups) +
        depth * (Groups<kll::Sketch>::bytesFor(used) + held * sizeof(double));
    costs.updateNs = 15 + depth * (50 + 200 * used / std::max(rows, 1.0));
    costs.mergeNs = 20 + depth * (130 * used + 13 * held);
    costs.estimateNs = 20 + 500 * groups + 10 * std::min(held, groups * k);
  }

  HydraKll(const double *params, uint64_t seed)
      : hasher(seed), width(static_cast<size_t>(params[0])),
        depth(static_cast<size_t>(params[1])),
        capacities(static_cast<uint32_t>(params[2])) {}

  void update(State &state, const sdk::Rows &rows) const {
    if (rows.groupColumns != rows.items.size())
      throw std::runtime_error("every item column must be a group column");
    // Consecutive rows of one group go in together.
    for (size_t begin = 0, end; begin < rows.values.size(); begin = end) {
      uint64_t group = hasher(rows.items, rows.firstRow + begin);
      end = begin + 1;
      while (end < rows.values.size() &&
             hasher(rows.items, rows.firstRow + end) == group)
        ++end;
      state.groups.at(group, [&] {
        return sdk::encodeItem(rows.items, rows.firstRow + begin);
      });
      for (size_t row = 0; row < depth; ++row)
        cell(state, cellOf(group, row))
            .add(rows.values.subspan(begin, end - begin), capacities);
    }
  }

  void merge(State &state, const State &other) const {
    for (const auto &group : other.groups.all())
      state.groups.at(group.hash, [&] { return group.key; });
    for (const auto &added : other.cells.all())
      cell(state, added.hash).merge(added.value, capacities);
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    auto rowsOf = [](const kll::Sketch *sketch) {
      return sketch->numbers() + sketch->nans();
    };
    for (const auto &group : state.groups.all()) {
      const kll::Sketch *best = state.cells.find(cellOf(group.hash, 0));
      for (size_t row = 1; row < depth; ++row)
        best = std::ranges::min(best, state.cells.find(cellOf(group.hash, row)),
                                {}, rowsOf);
      auto value = sdk::quantileOf(read, best->numbers(), best->nans(),
                                   [&](uint64_t lower, uint64_t upper) {
                                     return best->valuesAt(lower, upper);
                                   });
      if (value)
        sdk::DecodedItem(group.key).addTo(out, *value);
    }
  }

  void write(const State &state, sdk::Writer &out) const {
    out.word(state.id);
    state.groups.write(out);
    state.cells.write(out);
  }

  State read(sdk::Reader &in) const {
    State state{in.word(), Groups<>::read(in, [] { return Nothing(); }),
                Groups<kll::Sketch>::read(
                    in, [&] { return kll::Sketch::read(in, capacities); })};
    for (const auto &group : state.groups.all())
      for (size_t row = 0; row < depth; ++row)
        sdk::Reader::require(state.cells.find(cellOf(group.hash, row)));
    return state;
  }

private:
  uint64_t cellOf(uint64_t group, size_t row) const {
    return 1 + row * width +
           ((sdk::randomWord(group, row) >> 32) * width >> 32);
  }

  static kll::Sketch &cell(State &state, uint64_t number) {
    kll::Sketch &sketch = state.cells.at(number, [] { return std::string(); });
    if (sketch.isEmpty())
      sketch.seed(sdk::randomWord(state.id, number));
    return sketch;
  }

  sdk::Hasher hasher;
  size_t width, depth;
  kll::Capacities capacities;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::HydraKll>();
}
