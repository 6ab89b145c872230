// The error of a grid of counters, and the smallest grid for an error.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_GRIDBOUNDS_H
#define ASAP_PLUGINS_FAMILIES_COMMON_GRIDBOUNDS_H

#include "plugins/families/common/Grid.h"

namespace asap::common {

/// The chance that most of an odd number of rows fail, if each does with `p`.
inline double majorityFails(double depth, double p) {
  double term = std::pow(p, depth), sum = 0;
  for (auto failed = static_cast<int>(depth); 2 * failed > depth; --failed) {
    sum += term;
    term *= failed / (depth - failed + 1) * (1 - p) / p;
  }
  return sum;
}

/// The failure probability per row at which the rows' median has `failure`.
inline double rowFailure(double depth, double failure) {
  // The search is over the exponent, down to where p^depth is still a double.
  double exponent = leastReal(0, 700 / depth, [&](double x) {
    return majorityFails(depth, std::exp(-x)) <= failure;
  });
  double p = std::exp(-exponent);
  return failure > 0 && majorityFails(depth, p) <= failure ? p : 0;
}

/// Markov's inequality: a row is off by more than error * L1 with probability
/// at most 1 / (width * error), and the minimum only if all rows are.
inline double countMinError(double width, double depth, double failure) {
  return std::pow(failure, -1 / depth) / width;
}

/// Chebyshev's: a row is off by more than error * L2 with probability at most
/// 1 / (width * error^2).
inline double countSketchError(double width, double depth, double failure) {
  return 1 / std::sqrt(width * rowFailure(depth, failure));
}

/// A row's sum of squares has a relative variance of at most 2 / width (Alon,
/// Matias and Szegedy). Its root errs further below than above.
inline double l2Error(double width, double depth, double failure) {
  double squared = std::sqrt(2.0) * countSketchError(width, depth, failure);
  return squared < 1 ? 1 - std::sqrt(1 - squared) : squared;
}

/// Rounds a width up, with a margin for the rounding in its bound.
inline double wholeWidth(double width) { return std::ceil(width * (1 + 1e-9)); }

inline void sizeCountMin(double error, double failure, double *params) {
  params[0] = wholeWidth(std::exp(1.0) / error);
  params[1] = std::max(1.0, std::ceil(-std::log(failure)));
}

/// Takes the depth with the fewest cells, which depends on `failure` alone.
inline void sizeCountSketch(double error, double failure, double *params) {
  double best = INFINITY;
  for (size_t rows = 1; rows <= maxDepth; rows += 2) {
    auto depth = static_cast<double>(rows);
    double p = rowFailure(depth, failure);
    if (depth / p > best)
      break;
    best = depth / p;
    params[0] = wholeWidth(1 / (p * error * error));
    params[1] = depth;
  }
}

inline void sizeL2(double error, double failure, double *params) {
  error = std::min(error, 0.5);
  sizeCountSketch(error * (2 - error) / std::sqrt(2.0), failure, params);
}

/// The same for the weight of one item, by the kind of grid.
template <bool Signed>
constexpr auto pointError = Signed ? countSketchError : countMinError;
template <bool Signed>
constexpr auto sizePoint = Signed ? sizeCountSketch : sizeCountMin;
template <bool Signed>
constexpr int32_t pointMetric = Signed ? AsapMetricL2 : AsapMetricL1;

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_GRIDBOUNDS_H
