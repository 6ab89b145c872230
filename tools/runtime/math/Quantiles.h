// Exact quantiles of values, and the readings of a classic histogram.

#ifndef ASAP_TOOLS_RUNTIME_MATH_QUANTILES_H
#define ASAP_TOOLS_RUNTIME_MATH_QUANTILES_H

#include <span>
#include <vector>

namespace asap::runtime {

/// Interpolates between the two nearest ranks, with NaN below every number.
/// A `q` outside [0, 1] gives an infinity. `values` is not empty.
double quantile(double q, std::span<const double> values);

/// The median distance from the median; NaN if any value is.
double medianAbsoluteDeviation(std::span<const double> values);

/// One `le` series of a histogram: `count` observations are at most `bound`.
struct Bucket {
  double bound, count;
};

/// Both take at least one bucket, in any order, and rearrange them.
double bucketQuantile(double q, std::vector<Bucket> &buckets);
double bucketFraction(double lower, double upper, std::vector<Bucket> &buckets);

/// How often `bucketQuantile` on this thread has raised a count that was below
/// a smaller bucket's. Prometheus 3 remarks on that in its reply.
size_t countRepairedBuckets();

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_MATH_QUANTILES_H
