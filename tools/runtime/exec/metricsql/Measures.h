// The operators behind MetricsQL's own measures. None gives a row of NaN.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_MEASURES_H
#define ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_MEASURES_H

#include "tools/runtime/exec/metricsql/RollupFunctions.h"
#include "tools/runtime/exec/metricsql/Steps.h"

namespace asap::runtime {

/// Tells which series a stale marker has ended: those with a sample in the last
/// `lookback` that the instant selector leaves out.
struct Staleness {
  VectorNode *selector = nullptr;
  int64_t lookback = 0;
};

/// In milliseconds. Throws `EvaluationError` if it is out of range.
int64_t rollupWindowAt(const Formula &seconds, const Moment &at);

/// Keeps the metric name. `window` is in seconds, and `parameter` may be null.
Compute<Vector> rollUp(Context &context, Gathered windows,
                       RollupFunction function, Formula window,
                       Formula parameter, Staleness staleness);

/// A statistic of each series' values at all the steps. It keeps the metric
/// name, and is the same at each of them.
Compute<Vector> overSteps(Gathered values, RangeFunction function,
                          Formula parameter);

enum class HistogramReading { Quantile, Share };

/// The series that `grouping` puts together are the buckets of one histogram.
Compute<Vector> readBuckets(Context &context, Gathered values,
                            const Grouping &grouping, HistogramReading reading,
                            Formula parameter);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_MEASURES_H
