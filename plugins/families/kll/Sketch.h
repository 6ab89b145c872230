// The KLL sketch (Karnin, Lang and Liberty): levels of values, each standing
// for twice as many rows as those of the level below. When the sketch is full,
// a coin decides whether a level's odd or even values move up.

#ifndef ASAP_PLUGINS_FAMILIES_KLL_SKETCH_H
#define ASAP_PLUGINS_FAMILIES_KLL_SKETCH_H

#include "plugins/sdk/Encoding.h"

#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace asap::kll {

/// How many values each level may hold, by its depth below the top one.
struct Capacities {
  static constexpr size_t maxLevels = 64;

  explicit Capacities(uint32_t k);

  std::array<uint32_t, maxLevels> level;
  /// The sum of `level` down to and including a depth.
  std::array<uint32_t, maxLevels> total;
};

class Sketch {
public:
  void seed(uint64_t id) { stir(id); }
  /// Mixes `entropy` into the random state that compaction draws from.
  void stir(uint64_t entropy);

  void add(std::span<const double> added, const Capacities &capacities);
  void merge(const Sketch &other, const Capacities &capacities);

  bool isEmpty() const { return values.empty() && nanCount == 0; }
  /// The rows absorbed that were not NaN, and those that were.
  uint64_t numbers() const;
  uint64_t nans() const { return nanCount; }
  /// The values at two ranks among the numbers, which are equal or adjacent.
  std::pair<double, double> valuesAt(uint64_t lower, uint64_t upper) const;

  size_t heapBytes() const {
    return values.capacity() * sizeof(double) +
           ends.capacity() * sizeof(uint32_t);
  }
  void write(sdk::Writer &out) const;
  static Sketch read(sdk::Reader &in, const Capacities &capacities);

private:
  size_t bottom() const { return ends.size(); }
  size_t beginOf(size_t depth) const { return depth ? ends[depth - 1] : 0; }
  std::span<const double> level(size_t depth) const {
    size_t end = depth < bottom() ? ends[depth] : values.size();
    return {values.data() + beginOf(depth), values.data() + end};
  }
  uint64_t nextRandom();
  void compress(const Capacities &capacities);
  void compact(size_t depth);

  /// The top level first. All are sorted but the bottom one, which rows join.
  std::vector<double> values;
  /// Where each level but the bottom one ends.
  std::vector<uint32_t> ends;
  uint64_t nanCount = 0;
  uint64_t random = 0;
  /// The extremes of all that was compacted, which keep q = 0 and 1 exact.
  double least = INFINITY, greatest = -INFINITY;
};

} // namespace asap::kll

#endif // ASAP_PLUGINS_FAMILIES_KLL_SKETCH_H
