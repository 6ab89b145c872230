#include "passes/select/explain/WhatIf.h"

#include "passes/target/Target.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace asap {
namespace {

using solver::NodeId;

/// Gives some ops an attribute that they lack.
struct Trial {
  StringRef supposing;
  SmallVector<Operation *> ops;
  StringRef name;
  Attribute value;
};

SmallVector<Trial> trialsFor(ModuleOp memo, pre::DeploymentOp deployment,
                             const pre::Deployment &facts) {
  llvm::StringSet<> recorded;
  for (auto query : memo.getOps<pre::QueryOp>())
    if (query.getRecords())
      recorded.insert(*query.getRecords());
  SmallVector<Operation *> noPrice, noInterval, noSeries, noRows;
  if (facts.model != pre::CostModelKind::Cluster &&
      !deployment.getMemoryGbSecondAttr())
    noPrice.push_back(deployment);
  for (auto source : memo.getOps<pre::SourceOp>()) {
    if (source.getTable()) {
      if (!source.getRows() && !source.getRowsPerSecondAttr())
        noRows.push_back(source);
    } else if (!recorded.contains(source.getSymName())) {
      if (!source.getInterval())
        noInterval.push_back(source);
      if (!source.getSeries())
        noSeries.push_back(source);
    }
  }
  Builder b(memo);
  return {{"memory cost a tenth as much", noPrice, "memory_gb_second",
           b.getF64FloatAttr(facts.memoryGbSecond / 10)},
          {"memory cost ten times as much", noPrice, "memory_gb_second",
           b.getF64FloatAttr(facts.memoryGbSecond * 10)},
          {"metrics with no stated interval had a sample every 1s", noInterval,
           "interval", b.getI64IntegerAttr(msPerSecond)},
          {"metrics with no stated size had 100,000 series", noSeries, "series",
           b.getI64IntegerAttr(100'000)},
          {"tables with no stated size had 1,000,000,000 rows", noRows, "rows",
           b.getI64IntegerAttr(1'000'000'000)}};
}

/// The memo's ops that each query's plan uses.
using Plans = DenseMap<pre::QueryOp, DenseSet<Operation *>>;

Plans plansOf(const Decision &decision) {
  const Problem &problem = decision.problem;
  Plans plans;
  for (auto [query, root] : problem.queries()) {
    llvm::SetVector<NodeId> reached;
    reached.insert(root);
    for (size_t i = 0; i < reached.size(); ++i) {
      const SearchSpace::Node &node = problem.node(reached[i]);
      if (!node.op)
        continue;
      plans[query].insert(node.op);
      if (node.isOr)
        reached.insert(decision.solution.picked[reached[i]]);
      else
        reached.insert_range(problem.graph().children(reached[i]));
    }
  }
  return plans;
}

/// None, if the memo can no longer be planned.
Plans planAgain(ModuleOp memo, const SelectionInput &before) {
  std::unique_ptr<Target> target = Target::of(memo);
  CostModel costs(memo, *target);
  FailureOr<SearchSpace> space =
      target->buildSpace(memo, costs, SearchSpace::Cheapest);
  FailureOr<SearchSpace> written =
      target->buildSpace(memo, costs, SearchSpace::Baseline);
  if (failed(space) || failed(written))
    return Plans();
  SelectionInput input{*space, before.fingerprints, costs.deployment(),
                       solver::Search::Optimal,
                       before.written ? &*written : nullptr};
  return decide(input).map(plansOf).value_or(Plans());
}

} // namespace

ArrayAttr tryOtherFacts(ModuleOp memo, const SelectionInput &input,
                        const Decision &decision) {
  auto builder = OpBuilder::atBlockBegin(memo.getBody());
  OwningOpRef<pre::DeploymentOp> added;
  if (memo.getOps<pre::DeploymentOp>().empty())
    added = pre::DeploymentOp::create(builder, memo.getLoc(), TypeRange(),
                                      ValueRange());
  Plans before = plansOf(decision);
  SmallVector<Attribute> results;
  for (const Trial &trial : trialsFor(
           memo, *memo.getOps<pre::DeploymentOp>().begin(), input.facts)) {
    if (trial.ops.empty())
      continue;
    for (Operation *op : trial.ops)
      op->setAttr(trial.name, trial.value);
    Plans after = planAgain(memo, input);
    for (Operation *op : trial.ops)
      op->removeAttr(trial.name);

    SmallVector<Attribute> changed;
    for (auto query : memo.getOps<pre::QueryOp>())
      if (before.contains(query) && before[query] != after[query])
        changed.push_back(query.getQueryNameAttr());
    results.push_back(builder.getDictionaryAttr(
        {{"supposing", builder.getStringAttr(trial.supposing)},
         {"changed", builder.getArrayAttr(changed)}}));
  }
  return builder.getArrayAttr(results);
}

} // namespace asap
