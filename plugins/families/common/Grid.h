// The rows of counters behind Count-Min (Cormode and Muthukrishnan) and, with a
// random sign for each item and row, Count Sketch (Charikar, Chen and
// Farach-Colton).

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_GRID_H
#define ASAP_PLUGINS_FAMILIES_COMMON_GRID_H

#include "plugins/families/common/Bounds.h"
#include "plugins/families/common/Weights.h"
#include "plugins/sdk/Items.h"

namespace asap::common {

/// Holds exact weights until they outgrow the grid, and then the grid's cells.
struct Counters {
  Weights exact;
  std::vector<double> cells;

  bool isExact() const { return cells.empty(); }
  size_t heapBytes() const {
    return exact.heapBytes() + cells.capacity() * sizeof(double);
  }
};

inline constexpr size_t maxDepth = 127;
inline constexpr AsapParameter widthParameter =
    sizeParameter("width", 1, 1 << 28);
inline constexpr AsapParameter depthParameter =
    sizeParameter("depth", 1, maxDepth);

/// The width and depth are the first two parameters.
template <bool Signed>
class Grid {
public:
  static void validate(const double *params) {
    if (params[0] * params[1] > widthParameter.max)
      throw std::runtime_error("width times depth must be at most 268435456");
    if (Signed && std::fmod(params[1], 2) == 0)
      throw std::runtime_error("depth must be odd");
  }

  static bool staysExact(const double *params, double items) {
    return items <= params[0] * params[1] / 4;
  }

  /// The costs of the counters alone, with an estimate of one item.
  static void costs(const double *params, double items, double rows,
                    AsapCosts &costs) {
    double depth = params[1], cells = params[0] * depth;
    bool exact = staysExact(params, items);
    costs.stateBytes =
        exact ? Weights::bytesFor(items) : cells * sizeof(double);
    costs.updateNs =
        exact ? Weights::updateNs(items, rows) : 4 + (Signed ? 1.4 : 1) * depth;
    costs.mergeNs = 20 + (exact ? 35 * items : 0.5 * cells);
    costs.estimateNs = 20 + (exact ? 0 : (Signed ? 2 + depth / 6 : 1) * depth);
  }

  Grid(const double *params, uint64_t seed)
      : width(static_cast<size_t>(params[0])),
        depth(static_cast<size_t>(params[1])) {
    for (size_t row = 0; row < depth; ++row)
      multipliers[row] = sdk::randomWord(seed, row + 1) | 1;
  }

  void add(Counters &counters, uint64_t hash, double weight) const {
    if (!counters.isExact())
      return spread(counters, hash, weight);
    addWeight(counters.exact[hash], weight);
    if (counters.exact.size() > width * depth / 4)
      makeCells(counters);
  }

  /// `sign` is -1 to subtract.
  void add(Counters &counters, const Counters &other, double sign = 1) const {
    if (other.isExact())
      return other.exact.forEach([&](uint64_t hash, double weight) {
        add(counters, hash, sign * weight);
      });
    if (counters.isExact())
      makeCells(counters);
    addCells(counters.cells, other.cells, sign);
  }

  double weightOf(const Counters &counters, uint64_t hash) const {
    if (counters.isExact()) {
      const double *weight = counters.exact.find(hash);
      return weight ? *weight : 0;
    }
    std::array<double, maxDepth> votes;
    for (size_t row = 0; row < depth; ++row) {
      auto [index, sign] = cellOf(hash, row);
      votes[row] = sign * counters.cells[index];
    }
    // Adding 0 turns -0 into 0.
    return (Signed ? median(votes)
                   : *std::min_element(votes.data(), &votes[0] + depth)) +
           0.0;
  }

  /// The root of the sum of the items' squared weights.
  double l2(const Counters &counters) const
    requires Signed
  {
    if (counters.isExact())
      return l2Of(counters.exact);
    std::array<double, maxDepth> votes;
    for (size_t row = 0; row < depth; ++row)
      votes[row] = l2Of({&counters.cells[row * width], width});
    return median(votes);
  }

  void write(const Counters &counters, sdk::Writer &out) const {
    writeWeights(counters.exact, out);
    writeCells(counters.cells, out);
  }

  Counters read(sdk::Reader &in) const {
    Counters counters{readWeights(in), readCells(in, width * depth)};
    sdk::Reader::require(counters.isExact() || counters.exact.size() == 0);
    return counters;
  }

private:
  std::pair<size_t, double> cellOf(uint64_t hash, size_t row) const {
    uint64_t bits = hash * multipliers[row];
    return {row * width + ((bits >> 32) * width >> 32),
            Signed ? static_cast<int>(bits >> 30 & 2) - 1 : 1};
  }

  void spread(Counters &counters, uint64_t hash, double weight) const {
    for (size_t row = 0; row < depth; ++row) {
      auto [index, sign] = cellOf(hash, row);
      addWeight(counters.cells[index], sign * weight);
    }
  }

  void makeCells(Counters &counters) const {
    counters.cells.resize(width * depth);
    std::exchange(counters.exact, {})
        .forEach([&](uint64_t hash, double weight) {
          spread(counters, hash, weight);
        });
  }

  double median(std::array<double, maxDepth> &votes) const {
    // Sorting without branches is faster than selection at the usual depths.
    for (size_t i = 1; i < depth; ++i) {
      double carried = votes[i];
      size_t kept = std::min(i, depth / 2 + 1);
      for (size_t j = 0; j < kept; ++j) {
        double held = votes[j];
        votes[j] = std::min(held, carried);
        carried = std::max(held, carried);
      }
      votes[kept] = carried;
    }
    return votes[depth / 2];
  }

  size_t width, depth;
  std::array<uint64_t, maxDepth> multipliers{};
};

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_GRID_H
