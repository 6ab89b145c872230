// Prometheus, which holds no summaries. A plan for it is a set of new recording
// rules and rewritten queries, and costs the samples that they read.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_PROMETHEUSTARGET_H
#define ASAP_PASSES_TARGET_PROMETHEUS_PROMETHEUSTARGET_H

#include "passes/target/Target.h"
#include "passes/target/prometheus/Plan.h"

namespace asap::prometheus {

/// Call it before the queries are put in scopes.
void rejectOtherLanguages(mlir::ModuleOp lowered);

/// The module must hold a `Workload`. No op stands for a recording, so
/// selection leaves the queries as written, and the plan here.
class PrometheusTarget : public Target {
public:
  mlir::LogicalResult offerCandidates(mlir::ModuleOp lowered,
                                      const RuleSet &rules) const override;
  mlir::FailureOr<SearchSpace>
  buildSpace(mlir::ModuleOp memo, const CostModel &costs,
             SearchSpace::Contents contents) override;
  bool tighten(const std::vector<NodeId> &picked) override {
    return Choices{workload, alternatives, picked}.limitRecordings(
        allowedRecordings);
  }
  QueryFaults extract(const SearchSpace &space,
                      const std::vector<NodeId> &picked, const CostModel &costs,
                      mlir::ModuleOp memo) override;

  Plan takePlan() { return std::move(plan); }

private:
  Workload workload;
  AllowedRecordings allowedRecordings;
  Alternatives alternatives;
  Plan plan;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_PROMETHEUSTARGET_H
