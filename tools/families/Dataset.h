// The rows that a family is tried on, and the generated ones that `--check`
// uses.

#ifndef ASAP_TOOLS_FAMILIES_DATASET_H
#define ASAP_TOOLS_FAMILIES_DATASET_H

#include "plugins/host/Family.h"

#include <array>

namespace asap::trials {

/// A family reads either the values, or the items and their weights.
struct Row {
  int64_t time;
  double value;
  int64_t item;
  double weight;
  int64_t group;
};

/// Rows in columns, in increasing time.
struct Dataset {
  std::vector<int64_t> times, items, groups;
  std::vector<double> values, weights;
  /// If set, an item is an index into these, and families are given the text.
  std::shared_ptr<const std::vector<std::string>> names;
  std::vector<AsapBytes> texts;

  size_t size() const { return times.size(); }
  Row operator[](size_t i) const {
    return {times[i], values[i], items[i], weights[i], groups[i]};
  }
  void add(const Row &row);

  /// The rows whose index `keeps` accepts.
  template <typename Keeps>
  Dataset filter(Keeps keeps) const {
    Dataset kept{.names = names};
    for (size_t i = 0; i < size(); ++i)
      if (keeps(i))
        kept.add((*this)[i]);
    return kept;
  }
  Dataset slice(size_t begin, size_t end) const;

  /// The items from `row` on, as the column that a family's kernel takes.
  AsapColumn itemColumn(size_t row = 0) const;
};

/// The weight of each item, heaviest first.
std::vector<std::pair<int64_t, double>> weighItems(const Dataset &data);

struct Norms {
  double l1 = 0, l2 = 0;
};
Norms normsOf(const std::vector<std::pair<int64_t, double>> &weights);

/// The tightest value range and distinct count that hold for the columns that
/// `family` reads.
Promises promisesOf(const Dataset &data, const Family &family);

enum class Shape { Uniform, Skewed, Sorted, Signed, Short };
inline constexpr std::array shapes = {
    Shape::Uniform, Shape::Skewed, Shape::Sorted, Shape::Signed, Shape::Short};
std::string nameOf(Shape shape);

inline constexpr int64_t generatedGroups = 3;

/// Rows from time 0 on. Weights are negative only if `family` allows it. The
/// short shape has at most eight rows.
Dataset generate(Shape shape, size_t rows, const Family &family, uint64_t seed);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_DATASET_H
