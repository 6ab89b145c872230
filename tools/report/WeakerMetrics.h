// Finds what a workload would save if the targets that state no metric, and so
// are relative, stated a weaker one.

#ifndef ASAP_TOOLS_REPORT_WEAKERMETRICS_H
#define ASAP_TOOLS_REPORT_WEAKERMETRICS_H

#include "dialects/asap/Ops.h"
#include "passes/Planner.h"

namespace asap {

struct WeakerPlan {
  ErrorMetric metric;
  /// Of the whole workload.
  double cost;
  /// The names of the queries that would be estimated in that metric.
  std::vector<llvm::StringRef> queries;
};

/// Plans a copy of `workload`, which is lowered and not yet planned, for each
/// metric that could help. The cheapest comes first.
std::vector<WeakerPlan> tryWeakerMetrics(mlir::ModuleOp workload,
                                         const Planner &planner);

} // namespace asap

#endif // ASAP_TOOLS_REPORT_WEAKERMETRICS_H
