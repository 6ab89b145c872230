#include "passes/target/prometheus/PrometheusTarget.h"

#include "rules/engine/Driver.h"
#include "rules/engine/OpGraphCache.h"

using namespace mlir;

namespace asap::prometheus {

void rejectOtherLanguages(ModuleOp lowered) {
  for (auto query : lowered.getOps<pre::QueryOp>()) {
    if (!query.getInput())
      continue;
    if (pre::isRelation(query.getInput()))
      query.reject("Prometheus cannot run SQL");
    else if (query.getLanguage() == pre::QueryLanguage::MetricsQL)
      query.reject("Prometheus cannot run MetricsQL");
  }
}

static FailureOr<Workload> readWorkload(ModuleOp module) {
  if (std::optional<Workload> stored = Workload::of(module))
    return std::move(*stored);
  return emitError(module.getLoc(),
                   "a plan for Prometheus needs the rule groups: give the rule "
                   "files to 'asap plan' or 'asap export'");
}

LogicalResult PrometheusTarget::offerCandidates(ModuleOp lowered,
                                                const RuleSet &rules) const {
  FailureOr<Workload> stored = readWorkload(lowered);
  if (failed(stored))
    return failure();
  for (const Scope &scope : stored->scopes)
    for (Scope::Member member : scope.members)
      if (member.isEditable)
        Site::record(member.query);
  // Only samples are priced, so a cluster's objective and limits do not apply.
  (*lowered.getOps<pre::DeploymentOp>().begin()).removeModelAttr();
  // Pass 1 and materialization offer only summaries and their stores.
  return applyRules(lowered, rules, {Stage::Pass2, Stage::Export});
}

FailureOr<SearchSpace>
PrometheusTarget::buildSpace(ModuleOp memo, const CostModel &costs,
                             SearchSpace::Contents contents) {
  SearchSpace space;
  if (contents == SearchSpace::Baseline) {
    for (auto [query, samples] : alternatives.written) {
      space.nodes.push_back({.usage = {.sampleReads = samples}});
      space.roots.emplace_back(query, space.graph.addAnd(samples));
      space.graph.addRoot(space.roots.back().second);
    }
    return space;
  }
  FailureOr<Workload> stored = readWorkload(memo);
  if (failed(stored))
    return failure();
  workload = std::move(*stored);
  alternatives =
      Alternatives::build(memo, costs, workload, allowedRecordings, space);
  if (failed(addRoots(alternatives, space, memo.getLoc())))
    return failure();
  return space;
}

QueryFaults PrometheusTarget::extract(const SearchSpace &space,
                                      const std::vector<NodeId> &picked,
                                      const CostModel &costs, ModuleOp memo) {
  plan = Plan::spell(memo, {workload, alternatives, picked}, space.graph);
  plan.assumptions = costs.estimates().assumptions();
  for (auto query : memo.getOps<pre::QueryOp>())
    if (query.getInput())
      leaveAsWritten(query);
  IRRewriter rewriter(memo.getContext());
  OpGraphCache(memo).sortAndSweep(rewriter);
  return {};
}

} // namespace asap::prometheus
