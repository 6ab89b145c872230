// The total weight of a state's rows, and the exact weight of each item for as
// long as there are few.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_WEIGHTS_H
#define ASAP_PLUGINS_FAMILIES_COMMON_WEIGHTS_H

#include "plugins/families/common/HashTable.h"
#include "plugins/families/common/Overflow.h"
#include "plugins/sdk/Encoding.h"

#include <cfloat>
#include <cmath>
#include <span>

namespace asap::common {

/// One infinity or NaN would spoil the counters of other items for good.
inline void checkWeight(double weight, bool mayBeNegative) {
  if (!std::isfinite(weight))
    throw std::runtime_error("weights must be finite");
  if (weight < 0 && !mayBeNegative)
    throw std::runtime_error("weights must not be negative");
}

inline constexpr const char *weightsTooLarge = "the weights are too large";

/// A counter can overflow while the total does not, if weights differ in sign.
inline void addWeight(double &counter, double weight) {
  counter += weight;
  if (!std::isfinite(counter))
    throw std::runtime_error(weightsTooLarge);
}

/// The same for each cell. `sign` is -1 to subtract.
inline void addCells(std::span<double> cells, std::span<const double> added,
                     double sign) {
  uint64_t overflows = 0;
  for (size_t i = 0; i < added.size(); ++i) {
    cells[i] += sign * added[i];
    overflows |= std::abs(cells[i]) > DBL_MAX;
  }
  if (overflows)
    throw std::runtime_error(weightsTooLarge);
}

inline double readFinite(sdk::Reader &in) {
  double value = in.real();
  sdk::Reader::require(std::isfinite(value));
  return value;
}

struct Total {
  uint64_t rows = 0;
  double weight = 0;

  /// `sign` is -1 to take the rows out.
  void add(const Total &other, double sign = 1) {
    if (sign < 0 && other.rows > rows)
      throw std::runtime_error("cannot take out rows that were not put in");
    rows = sign < 0 ? rows - other.rows : sumOfRows(rows, other.rows);
    weight += sign * other.weight;
    if (!std::isfinite(weight))
      throw std::runtime_error("the total weight overflows");
  }
  void write(sdk::Writer &out) const {
    out.varint(rows);
    out.real(weight);
  }
  static Total read(sdk::Reader &in) { return {in.varint(), readFinite(in)}; }
};

using Weights = HashTable<double>;

inline double l2Of(std::span<const double> values) {
  double squares = 0;
  for (double value : values)
    squares += value * value;
  if (std::isnormal(squares))
    return std::sqrt(squares);
  double length = 0; // The squares left the range of a double.
  for (double value : values)
    length = std::hypot(length, value);
  return length;
}

inline double l2Of(const Weights &weights) {
  std::vector<double> values;
  values.reserve(weights.size());
  weights.forEach([&](uint64_t, double weight) { values.push_back(weight); });
  return l2Of(values);
}

/// One item's part of the entropy, in bits.
inline double entropyTerm(double weight, double total) {
  double share = total > 0 ? weight / total : 0;
  return share > 0 ? -share * std::log2(share) : 0;
}

inline void writeWeights(const Weights &weights, sdk::Writer &out) {
  out.varint(weights.size());
  for (auto [hash, weight] : weights.sorted()) {
    out.word(hash);
    out.real(weight);
  }
}

inline Weights readWeights(sdk::Reader &in) {
  Weights weights;
  uint64_t last = 0;
  for (size_t left = in.length(16); left > 0; --left) {
    uint64_t hash = in.word();
    sdk::Reader::require(hash > std::exchange(last, hash));
    weights[hash] = readFinite(in);
  }
  return weights;
}

/// Reads either no counters or exactly `count`.
inline std::vector<double> readCells(sdk::Reader &in, size_t count) {
  std::vector<double> cells(in.length(sizeof(double)));
  sdk::Reader::require(cells.empty() || cells.size() == count);
  for (double &cell : cells)
    cell = readFinite(in);
  return cells;
}

inline void writeCells(const std::vector<double> &cells, sdk::Writer &out) {
  out.varint(cells.size());
  for (double cell : cells)
    out.real(cell);
}

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_WEIGHTS_H
