// MetricsQL's functions of one series' window. Unlike PromQL's they also read
// the samples around it, and they never extrapolate.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_ROLLUPFUNCTIONS_H
#define ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_ROLLUPFUNCTIONS_H

#include "tools/runtime/exec/metricsql/SampleHistory.h"

#include <functional>

namespace asap::runtime {

struct RollupCall {
  /// The window ends at `time`. Its length is `step` if it is given as 0.
  int64_t time, window, step;
  double parameter;
};

/// Takes all the samples that the query reads of a series, none of them NaN.
/// Gives NaN for no value. Only a measure that is `FromEnds` takes samples that
/// are not decoded.
using RollupFunction =
    std::function<double(const SampleHistory &, const RollupCall &)>;

/// Null if there is none of this name, which has no `metricsql_` in front.
RollupFunction findRollupFunction(std::string_view name);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_ROLLUPFUNCTIONS_H
