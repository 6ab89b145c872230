// Draws from the maximally skewed 1-stable law F(x; 1, -1, pi / 2, 0), for
// which the mean of exp(tX) is t^t.

#ifndef ASAP_PLUGINS_FAMILIES_ENTROPY_STABLE_H
#define ASAP_PLUGINS_FAMILIES_ENTROPY_STABLE_H

#include "plugins/sdk/Items.h"

#include <numbers>

namespace asap::entropy {

/// A function of a uniform variable. It is interpolated where it is smooth,
/// which shifts its mean by less than 0.00001, and computed in both tails.
template <double (*Function)(double)>
class Tabulated {
public:
  Tabulated() {
    for (size_t cell = tail; cell <= cells - tail; ++cell)
      values[cell] = Function(static_cast<double>(cell) / cells);
  }

  /// The tails draw their further digits from `more`.
  double operator()(uint32_t bits, uint64_t more) const {
    size_t cell = bits >> 20;
    if (cell - tail >= cells - 2 * tail) [[unlikely]]
      return Function(
          (static_cast<double>(cell << 40 | sdk::mix(more) >> 24) + 0.5) *
          0x1p-52);
    return values[cell] +
           (values[cell + 1] - values[cell]) * ((bits & 0xfffff) * 0x1p-20);
  }

private:
  static constexpr size_t cells = 4096, tail = 32;
  std::array<double, cells> values{};
};

// Chambers, Mallows and Stuck's method, which here is a sum of two terms.
inline double angleTerm(double u) {
  double angle = std::numbers::pi * u, sine = std::sin(angle);
  return angle * std::cos(angle) / sine + std::log(sine / angle);
}
inline double exponentialTerm(double u) { return std::log(-std::log(u)); }

/// Adds `weight` times an item's own draw to each of `sums`.
inline void project(uint64_t hash, double weight, std::span<double> sums) {
  static const Tabulated<angleTerm> angle;
  static const Tabulated<exponentialTerm> exponential;
  for (size_t i = 0; i < sums.size(); ++i) {
    uint64_t bits = sdk::randomWord(hash, i);
    sums[i] += weight * (angle(bits >> 32, bits) + exponential(bits, ~bits));
  }
}

} // namespace asap::entropy

#endif // ASAP_PLUGINS_FAMILIES_ENTROPY_STABLE_H
