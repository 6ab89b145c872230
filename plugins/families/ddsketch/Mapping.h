// Maps every number to the key of a bin, and each key back to a value within a
// relative error alpha of all that its bin holds.

#ifndef ASAP_PLUGINS_FAMILIES_DDSKETCH_MAPPING_H
#define ASAP_PLUGINS_FAMILIES_DDSKETCH_MAPPING_H

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace asap::ddsketch {

/// Keys sort as their numbers do, and a negative number has the negated key of
/// its magnitude. From 0 upwards come zero, the smallest subnormal numbers with
/// a key each, the logarithmic bins, and infinity.
class Mapping {
public:
  /// Keeps the keys within 31 bits.
  static constexpr double minAlpha = 1e-5;

  explicit Mapping(double alpha) {
    // Bins are a little narrower than alpha allows. The slack absorbs the
    // rounding of log, exp and interpolation.
    double slack = alpha / 1024, error = alpha - slack;
    logWidth = std::log1p(error) - std::log1p(-error);
    binsPerLog = 1 / logWidth;
    logShift = std::log1p(-error);
    // Below this, the gap between two doubles is too wide for the slack.
    exactKeys = static_cast<int32_t>(2 / slack);
    offset = exactKeys + 1 - indexOf(exactKeys * DBL_TRUE_MIN);
    infinityKey = offset + indexOf(DBL_MAX) + 1;
  }

  /// `value` must not be NaN.
  int32_t keyOf(double value) const {
    double magnitude = std::abs(value);
    auto bits = std::bit_cast<int64_t>(magnitude);
    int32_t key = bits <= exactKeys       ? static_cast<int32_t>(bits)
                  : std::isinf(magnitude) ? infinityKey
                                          : offset + indexOf(magnitude);
    return value < 0 ? -key : key;
  }

  double valueOf(int32_t key) const {
    if (key < 0)
      return -valueOf(-key);
    if (key <= exactKeys)
      return std::bit_cast<double>(int64_t{key});
    if (key == infinityKey)
      return INFINITY;
    // The cap leaves room to interpolate without overflow.
    return std::min(std::exp((key - offset) * logWidth + logShift),
                    DBL_MAX * (1 - 8 * DBL_EPSILON));
  }

  int32_t maxKey() const { return infinityKey; }

private:
  /// Within 10^-10 of the natural logarithm, in a third of the library's time.
  static double quickLog(double magnitude) {
    if (magnitude < DBL_MIN)
      return std::log(magnitude);
    auto bits = std::bit_cast<uint64_t>(magnitude);
    const auto &[inverse, logarithm] =
        pivots[bits >> (52 - pivotBits) & (pivots.size() - 1)];
    double fraction =
        std::bit_cast<double>(bits << 12 >> 12 | std::bit_cast<uint64_t>(1.0));
    double r = fraction * inverse - 1;
    return double(int(bits >> 52) - 1023) * std::numbers::ln2 + logarithm + r +
           r * r * (r * (1.0 / 3) - 0.5);
  }

  /// The middles of equal parts of [1, 2): their inverses and logarithms.
  static constexpr int pivotBits = 7;
  static inline const auto pivots = [] {
    std::array<std::array<double, 2>, 1 << pivotBits> all;
    for (size_t i = 0; i < all.size(); ++i) {
      double middle = 1 + (double(i) + 0.5) / double(all.size());
      all[i] = {1 / middle, std::log(middle)};
    }
    return all;
  }();

  /// Bin i reaches up to exp(i * logWidth).
  int32_t indexOf(double magnitude) const {
    double position = quickLog(magnitude) * binsPerLog;
    auto whole = static_cast<int32_t>(position);
    return whole + (whole < position);
  }

  double logWidth, binsPerLog, logShift;
  int32_t exactKeys, offset, infinityKey;
};

} // namespace asap::ddsketch

#endif // ASAP_PLUGINS_FAMILIES_DDSKETCH_MAPPING_H
