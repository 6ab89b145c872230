// Sorts and merges numbers without branching on them. A sketch sorts short runs
// of unpredictable values, where mispredictions would take most of the time.

#ifndef ASAP_PLUGINS_FAMILIES_KLL_SORT_H
#define ASAP_PLUGINS_FAMILIES_KLL_SORT_H

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace asap::kll {

/// Merges `extra` into the `count` values at `values`, which has room for both.
inline void mergeInto(double *values, size_t count, const double *extra,
                      size_t extraCount) {
  // The runs of a rising or falling series do not interleave.
  if (count != 0 && extraCount != 0) {
    if (values[count - 1] <= extra[0]) {
      std::copy_n(extra, extraCount, values + count);
      return;
    }
    if (extra[extraCount - 1] < values[0]) {
      std::copy_backward(values, values + count, values + count + extraCount);
      count = 0;
    }
  }
  while (count != 0 && extraCount != 0) {
    double a = values[count - 1], b = extra[extraCount - 1];
    values[count + extraCount - 1] = std::max(b, a);
    size_t tookOwn = b < a;
    count -= tookOwn;
    extraCount -= 1 - tookOwn;
  }
  std::copy_n(extra, extraCount, values);
}

/// Merges two adjacent runs of `width` values, from both ends at once: that
/// needs no bounds checks, and gives the processor two chains of work.
inline void mergeHalves(const double *in, size_t width, double *out) {
  size_t lowA = 0, lowB = width, highA = width - 1, highB = 2 * width - 1;
  for (size_t i = 0; i < width; ++i) {
    size_t tookB = in[lowB] < in[lowA];
    out[i] = std::min(in[lowA], in[lowB]);
    lowB += tookB;
    lowA += 1 - tookB;
    size_t tookA = in[highB] < in[highA];
    out[2 * width - 1 - i] = std::max(in[highB], in[highA]);
    highA -= tookA;
    highB -= 1 - tookA;
  }
}

/// Batcher's odd-even network.
inline void sortEight(double *values) {
  static constexpr std::array<std::pair<int, int>, 19> network = {{{0, 1},
                                                                   {2, 3},
                                                                   {4, 5},
                                                                   {6, 7},
                                                                   {0, 2},
                                                                   {1, 3},
                                                                   {4, 6},
                                                                   {5, 7},
                                                                   {1, 2},
                                                                   {5, 6},
                                                                   {0, 4},
                                                                   {1, 5},
                                                                   {2, 6},
                                                                   {3, 7},
                                                                   {2, 4},
                                                                   {3, 5},
                                                                   {1, 2},
                                                                   {3, 4},
                                                                   {5, 6}}};
#pragma GCC unroll 19
  for (auto [i, j] : network) {
    double a = values[i], b = values[j];
    values[i] = a < b ? a : b;
    values[j] = a > b ? a : b;
  }
}

/// No value may be NaN. Zeros may change sign.
inline void sortValues(double *values, size_t count,
                       std::vector<double> &scratch) {
  // Both tests stop within a few values of a series that has no trend.
  if (std::is_sorted(values, values + count))
    return;
  if (std::is_sorted(values, values + count, std::greater()))
    return std::reverse(values, values + count);
  size_t padded = (count + 7) / 8 * 8;
  scratch.resize(std::max(scratch.size(), 2 * padded));
  double *from = scratch.data(), *to = from + padded;
  std::fill(std::copy_n(values, count, from), to, INFINITY);
  for (size_t i = 0; i < padded; i += 8)
    sortEight(from + i);
  for (size_t width = 8; width < padded; width *= 2, std::swap(from, to)) {
    size_t i = 0;
    for (; i + 2 * width <= padded; i += 2 * width)
      mergeHalves(from + i, width, to + i);
    size_t head = std::min(width, padded - i);
    std::copy_n(from + i, head, to + i);
    mergeInto(to + i, head, from + i + head, padded - i - head);
  }
  std::copy_n(from, count, values);
}

} // namespace asap::kll

#endif // ASAP_PLUGINS_FAMILIES_KLL_SORT_H
