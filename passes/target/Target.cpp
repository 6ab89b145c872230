#include "passes/target/Target.h"

#include "dialects/pre/Served.h"
#include "passes/Pipeline.h"
#include "passes/select/Extract.h"
#include "passes/target/TargetKind.h"
#include "passes/target/embedded/EmbeddedTarget.h"
#include "passes/target/prometheus/PrometheusTarget.h"
#include "passes/target/serve/ServeTarget.h"
#include "passes/target/sql/SqlTarget.h"

using namespace mlir;

namespace asap {

TargetKind targetKindOf(ModuleOp module) {
  auto facts = pre::Deployment::of(module);
  DictionaryAttr stated = facts.target;
  if (!stated)
    return TargetKind::Embedded;
  if (pre::isServed(facts))
    return TargetKind::Serve;
  // A SQL profile may have any name.
  auto name = stated.getAs<StringAttr>("name");
  return name && name == "prometheus" && !stated.contains("spellings")
             ? TargetKind::Prometheus
             : TargetKind::Sql;
}

std::unique_ptr<Target> Target::of(ModuleOp module) {
  switch (targetKindOf(module)) {
  case TargetKind::Embedded:
    return createEmbeddedTarget();
  case TargetKind::Sql:
    return createSqlTarget(pre::Deployment::of(module).target);
  case TargetKind::Prometheus:
    return std::make_unique<prometheus::PrometheusTarget>();
  case TargetKind::Serve:
    return serve::createServeTarget(module);
  }
  llvm_unreachable("every kind returns");
}

LogicalResult Target::offerCandidates(ModuleOp lowered,
                                      const RuleSet &rules) const {
  return buildMemo(lowered, rules);
}

FailureOr<SearchSpace> Target::buildSpace(ModuleOp memo, const CostModel &costs,
                                          SearchSpace::Contents contents) {
  return SearchSpace::build(memo, costs, contents);
}

QueryFaults Target::extract(const SearchSpace &space,
                            const std::vector<solver::NodeId> &picked,
                            const CostModel &costs, ModuleOp memo) {
  return extractPlan(space, picked, costs, memo);
}

} // namespace asap
