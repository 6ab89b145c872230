// How the observations in one bucket are taken to lie between its ends: evenly,
// or in an exponential bucket evenly on a logarithmic scale.

#ifndef ASAP_TOOLS_RUNTIME_HISTOGRAM_SPREAD_H
#define ASAP_TOOLS_RUNTIME_HISTOGRAM_SPREAD_H

#include "tools/runtime/histogram/Intervals.h"

#include <cmath>

namespace asap {

struct Spread {
  double lower, upper;
  bool isLogarithmic;

  /// The zero bucket ends at 0 on a side that has no buckets, if the other has.
  Spread(const Histogram &histogram, const BucketInterval &bucket)
      : lower(bucket.lower), upper(bucket.upper),
        isLogarithmic(!histogram.hasCustomBuckets() &&
                      (lower > 0 || upper < 0)) {
    if (histogram.hasCustomBuckets() || isLogarithmic)
      return;
    if (histogram.negative.empty() && !histogram.positive.empty())
      lower = 0;
    else if (histogram.positive.empty() && !histogram.negative.empty())
      upper = 0;
  }

  double shareBelow(double value) const {
    return (scale(value) - scale(lower)) / (scale(upper) - scale(lower));
  }
  /// The inverse of `shareBelow`.
  double valueAt(double share) const {
    double scaled = scale(lower) + (scale(upper) - scale(lower)) * share;
    return isLogarithmic ? std::copysign(std::exp2(scaled), lower) : scaled;
  }
  double middle() const {
    return isLogarithmic ? std::copysign(std::sqrt(lower * upper), lower)
                         : (lower + upper) / 2;
  }

private:
  double scale(double value) const {
    return isLogarithmic ? std::log2(std::abs(value)) : value;
  }
};

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_HISTOGRAM_SPREAD_H
