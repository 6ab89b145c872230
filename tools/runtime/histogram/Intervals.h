// A histogram's buckets as intervals of numbers, which is how Prometheus's
// query API and `promtool tsdb dump` list them.

#ifndef ASAP_TOOLS_RUNTIME_HISTOGRAM_INTERVALS_H
#define ASAP_TOOLS_RUNTIME_HISTOGRAM_INTERVALS_H

#include "tools/runtime/histogram/Histogram.h"

#include <span>
#include <string>
#include <tl/expected.hpp>

namespace asap {

struct BucketInterval {
  /// Which ends it includes, numbered as the API's "boundary rule".
  enum Ends { Upper = 0, Lower = 1, Neither = 2, Both = 3 };

  Ends ends;
  double lower, upper, count;
};

/// The buckets that are not empty, in ascending order.
std::vector<BucketInterval> bucketsOf(const Histogram &histogram);

/// The same as the API lists them: a bucket starts no nearer to 0 than the zero
/// threshold, and the zero bucket is left out unless its count is above 0.
std::vector<BucketInterval> intervalsOf(const Histogram &histogram);

/// The histogram that either function would list so. Its layout is partial.
/// Bounds that fit an exponential schema are taken to be its: see
/// `mayHaveCustomBuckets`.
tl::expected<Histogram, std::string>
histogramFromIntervals(double count, double sum,
                       std::span<const BucketInterval> intervals);

/// Whether `histogramFromIntervals` had to guess: (1, 2] and (2, 4] may be
/// exponential buckets or custom ones, and the two give other quantiles.
bool mayHaveCustomBuckets(const Histogram &histogram);

/// The other reading of a histogram that `mayHaveCustomBuckets`.
Histogram withCustomBuckets(const Histogram &histogram);

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_HISTOGRAM_INTERVALS_H
