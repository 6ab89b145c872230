// What PromQL estimates from the buckets of one native histogram.

#ifndef ASAP_TOOLS_RUNTIME_HISTOGRAM_STATISTICS_H
#define ASAP_TOOLS_RUNTIME_HISTOGRAM_STATISTICS_H

#include "dialects/catalog/Semantics.h"
#include "tools/runtime/histogram/Histogram.h"

namespace asap {

double histogramQuantile(const Histogram &histogram, double q,
                         Semantics semantics = {});

/// The share of the observations that lie between the two.
double histogramFraction(const Histogram &histogram, double lower, double upper,
                         Semantics semantics = {});

/// Takes each observation to be in the middle of its bucket.
double histogramVariance(const Histogram &histogram);

/// PromQL's `</`, which keeps the observations below `bound`, and `>/`, which
/// keeps those above. If any is cut, the sum is estimated from the buckets.
Histogram keepBelow(const Histogram &histogram, double bound);
Histogram keepAbove(const Histogram &histogram, double bound);

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_HISTOGRAM_STATISTICS_H
