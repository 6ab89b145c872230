#include "tools/calibrate/Predict.h"

#include "passes/select/SearchSpace.h"
#include "passes/select/solver/Solver.h"
#include "passes/target/Target.h"

using namespace mlir;

namespace asap::calibrate {

static Usage predict(ModuleOp plan, UnitCosts costs) {
  Builder builder(plan);
  NamedAttrList entries;
  for (auto &[name, cost] : costs.entries())
    entries.set(name, builder.getF64FloatAttr(*cost));
  (*plan.getOps<pre::DeploymentOp>().begin())
      .setCalibrationAttr(entries.getDictionary(plan.getContext()));
  std::unique_ptr<Target> target = Target::of(plan);
  CostModel model(plan, *target);
  SearchSpace space = *SearchSpace::build(plan, model, SearchSpace::Baseline);
  Usage total;
  for (solver::NodeId id : space.reached(
           solver::solve(space.graph, solver::Search::Optimal)->picked))
    total += space.nodes[id].usage;
  return total;
}

std::pair<Observation, Observation> predictCores(ModuleOp plan) {
  UnitCosts costs = UnitCosts::defaults();
  Usage whole = predict(plan, costs), rest = whole;
  Observation query, ingest;
  for (auto &[name, cost] : costs.entries()) {
    double own = std::exchange(*cost, 0);
    Usage part = whole - predict(plan, costs);
    *cost = own;
    query.parts.push_back(std::max(part.queryCores, 0.0));
    ingest.parts.push_back(std::max(part.ingestCores, 0.0));
    rest = rest - part;
  }
  query.rest = std::max(rest.queryCores, 0.0);
  ingest.rest = std::max(rest.ingestCores, 0.0);
  return {query, ingest};
}

} // namespace asap::calibrate
