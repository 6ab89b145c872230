#include "passes/select/Select.h"

#include "dialects/pre/Served.h"
#include "dialects/pre/Syntax.h"
#include "passes/select/ForcedFamily.h"
#include "passes/select/Predictions.h"
#include "passes/select/explain/Candidates.h"
#include "passes/select/explain/WhatIf.h"
#include "passes/select/objective/Decision.h"
#include "passes/target/Target.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace asap {
namespace {

using llvm::formatv;
using solver::NodeId;

/// The queries that have a valid plan with an estimate in it.
SmallVector<pre::QueryOp> queriesThatCouldEstimate(const Problem &problem) {
  const solver::Graph &graph = problem.graph();
  std::vector<bool> feasible = solver::feasibleNodes(graph),
                    estimates(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id)
    estimates[id] =
        feasible[id] &&
        (isa_and_nonnull<SummaryEstimateOp>(problem.node(id).op) ||
         llvm::any_of(graph.children(id),
                      [&](NodeId child) -> bool { return estimates[child]; }));
  SmallVector<pre::QueryOp> queries;
  for (auto [query, root] : problem.queries())
    if (!query.getTarget().isExact() && estimates[root])
      queries.push_back(query);
  return queries;
}

DictionaryAttr usageAttr(Builder &builder, const Decision &plan) {
  Usage usage = plan.problem.usage(plan.solution.picked);
  solver::Load peak = plan.load();
  auto entry = [&](StringRef name, double value) {
    return builder.getNamedAttr(name, builder.getF64FloatAttr(value));
  };
  return builder.getDictionaryAttr(
      {entry("query_cores", usage.queryCores),
       entry("ingest_cores", usage.ingestCores),
       entry("peak_cores", peak[Cores]), entry("raw_bytes", usage.rawBytes),
       entry("state_bytes", usage.stateBytes),
       entry("peak_memory_bytes", peak[Memory] * bytesPerGb),
       entry("disk_bytes", usage.diskBytes),
       entry("scanned_bytes", usage.scannedBytes),
       entry("latency_ms", peak[Time])});
}

ArrayAttr frontAttr(Builder &builder, const Decision &plan) {
  return builder.getArrayAttr(llvm::map_to_vector(
      plan.front, [&](const solver::Load &load) -> Attribute {
        return builder.getDictionaryAttr(
            {{"latency_ms", builder.getF64FloatAttr(load[Time])},
             {"peak_memory_bytes",
              builder.getF64FloatAttr(load[Memory] * bytesPerGb)},
             {"chosen", builder.getBoolAttr(load == plan.load())}});
      }));
}

void recordLatencies(const Decision &plan, StringRef name) {
  for (auto [query, root] : plan.problem.queries())
    query->setAttr(name, Builder(query).getF64FloatAttr(plan.load(root)[Time]));
}

/// Moves the queries that the decision turns away out of the space's roots.
void dropRejected(SearchSpace &space, const Decision &plan) {
  DenseSet<pre::QueryOp> rejected;
  for (const auto &[query, reason] : plan.rejected) {
    rejected.insert(query);
    space.infeasible.emplace_back(query, reason);
  }
  std::erase_if(space.roots,
                [&](auto root) { return rejected.contains(root.first); });
  space.graph.clearRoots();
  for (auto [query, root] : space.roots)
    space.graph.addRoot(root);
}

/// Whether the plan is chosen by prices, and the deployment states none. A
/// server's plan is held to its memory limit instead.
bool hasDefaultPrices(ModuleOp module, const pre::Deployment &facts) {
  return facts.model != pre::CostModelKind::Cluster && !pre::isServed(facts) &&
         llvm::none_of(
             module.getOps<pre::DeploymentOp>(), [](pre::DeploymentOp op) {
               return op.getCpuSecondAttr() || op.getIngestCpuSecondAttr() ||
                      op.getMemoryGbSecondAttr() || op.getDiskGbSecondAttr() ||
                      op.getScannedGbAttr();
             });
}

SmallVector<std::string> assumptionsOf(ModuleOp module,
                                       const CostModel &costs) {
  SmallVector<std::string> assumptions;
  const pre::Deployment &facts = costs.deployment();
  auto deployments = llvm::to_vector(module.getOps<pre::DeploymentOp>());
  auto given = [&](auto getter) { return llvm::any_of(deployments, getter); };
  if (facts.model != pre::CostModelKind::Cluster &&
      !given([](pre::DeploymentOp op) {
        return bool(op.getMemoryGbSecondAttr());
      }))
    assumptions.push_back(
        formatv("a GB of memory costs {0} a second, and a busy core {1}",
                pre::formatNumber(facts.memoryGbSecond),
                pre::formatNumber(facts.cpuSecond)));
  if (!given(
          [](pre::DeploymentOp op) { return op.getHorizon().has_value(); }) &&
      llvm::any_of(module.getOps<pre::QueryOp>(), [](pre::QueryOp query) {
        return query.getInput() && !query.getEvery();
      }))
    assumptions.push_back("a query that runs once has its cost spread over " +
                          formatDuration(facts.horizon));
  llvm::append_range(assumptions, costs.estimates().assumptions());
  return assumptions;
}

} // namespace

LogicalResult runSelect(ModuleOp module, solver::Search search) {
  return runSelect(module, *Target::of(module), search);
}

LogicalResult runSelect(ModuleOp module, Target &target,
                        solver::Search search) {
  if (failed(AccuracyModel::verify(module)) || failed(target.restrict(module)))
    return failure();
  CostModel costs(module, target);
  auto fail = [&](const std::string &why) -> LogicalResult {
    return emitError(module.getLoc(), "cannot select a plan: ") << why;
  };
  FailureOr<SearchSpace> space = target.buildSpace(
      module, costs,
      search == solver::Search::Exhaustive ? SearchSpace::Candidates
                                           : SearchSpace::Cheapest);
  if (failed(space))
    return failure();
  FailureOr<SearchSpace> written =
      target.buildSpace(module, costs, SearchSpace::Baseline);
  if (failed(written))
    return failure();
  Fingerprints fingerprints(module);
  SelectionInput input{*space, fingerprints, costs.deployment(), search,
                       hasDefaultPrices(module, costs.deployment()) ? &*written
                                                                    : nullptr};
  auto plan = decide(input);
  if (!plan)
    return fail(plan.error());
  std::vector<NodeId> picked =
      plan->problem.picksInSpace(plan->solution.picked);
  if (target.tighten(picked))
    return runSelect(module, target, search);
  explainCandidates(module, input, *plan, costs.guarantees());
  ArrayAttr whatIf;
  if (module->removeAttr(whatIfAttrName))
    whatIf = tryOtherFacts(module, input, *plan);
  dropRejected(*space, *plan);

  // The baseline leaves out what the plan does.
  for (auto &[query, reason] : space->infeasible)
    query.getInputMutable().clear();
  std::erase_if(written->roots,
                [](Root root) { return !root.first.getInput(); });
  SelectionInput asWritten{*written, fingerprints, costs.deployment(),
                           solver::Search::Optimal};
  auto baseline = decideFreely(asWritten);
  if (!baseline)
    return fail(baseline.error());

  recordLatencies(*plan, latencyAttrName);
  recordLatencies(*baseline, baselineLatencyAttrName);
  SmallVector<pre::QueryOp> couldEstimate =
      queriesThatCouldEstimate(plan->problem);
  SmallVector<std::string> assumptions = assumptionsOf(module, costs);

  QueryFaults faults = target.extract(*space, picked, costs, module);
  if (!faults.empty()) {
    if (whatIf)
      module->setAttr(whatIfAttrName, UnitAttr::get(module.getContext()));
    // Each round takes choices away, so this ends.
    return failed(fallBack(module, faults)) ? failure()
                                            : runSelect(module, target, search);
  }
  if (failed(ForcedFamily(module).verifyUsed(module)))
    return failure();
  for (pre::QueryOp query : couldEstimate)
    if (query.getGuarantee()->isExact())
      query.addNote("an estimate would meet the target, but costs more" +
                    Twine(query.getLatency() || hasCapacityLimits(input.facts)
                              ? " or exceeds a limit"
                              : ""));

  for (PlanOp earlier : llvm::make_early_inc_range(module.getOps<PlanOp>()))
    earlier.erase();
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  auto summary = PlanOp::create(
      builder, module.getLoc(), builder.getF64FloatAttr(plan->cost()),
      builder.getF64FloatAttr(baseline->cost()),
      builder.getF64FloatAttr(plan->lowerBound()), usageAttr(builder, *plan),
      usageAttr(builder, *baseline),
      builder.getStrArrayAttr(
          SmallVector<StringRef>(assumptions.begin(), assumptions.end())));
  if (whatIf)
    summary->setAttr(whatIfAttrName, whatIf);
  if (!plan->front.empty())
    summary->setAttr(frontAttrName, frontAttr(builder, *plan));
  return success();
}

} // namespace asap
