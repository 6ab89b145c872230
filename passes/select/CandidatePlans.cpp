#include "passes/select/CandidatePlans.h"

#include "passes/select/Extract.h"
#include "passes/target/Target.h"

using namespace mlir;

namespace asap {
namespace {

using solver::NodeId;

/// Walks towards the edges out of choices that no plan has taken yet.
class Tour {
public:
  explicit Tour(const SearchSpace &space)
      : space(space), feasible(solver::feasibleNodes(space.graph)),
        order(space.opsInOrder(feasible)) {}

  /// Picks that take a new edge, or nothing if there is none left.
  std::optional<std::vector<NodeId>> next(bool storePanes) {
    std::vector<NodeId> picked(space.nodes.size(), solver::noNode);
    for (auto [id, node] : llvm::enumerate(space.nodes))
      if (node.isOr && !node.op && feasible[id])
        picked[id] = node.children[0];

    std::vector<bool> leadsOn(space.nodes.size());
    for (NodeId id : order) {
      const SearchSpace::Node &node = space.nodes[id];
      if (!node.isOr) {
        leadsOn[id] =
            llvm::any_of(node.children, [&](NodeId c) { return leadsOn[c]; });
        continue;
      }
      auto isNew = [&](NodeId child) {
        return leadsOn[child] || !taken.contains({id, child});
      };
      auto merit = [&](NodeId child) {
        bool isStored = panesOf(node.op->getResult(0)) &&
                        isa_and_present<MaterializeOp>(space.nodes[child].op);
        return std::tuple(bool(feasible[child]), storePanes && isStored,
                          isNew(child), isStored);
      };
      picked[id] = *llvm::max_element(node.children, [&](NodeId a, NodeId b) {
        return merit(a) < merit(b);
      });
      leadsOn[id] = isNew(picked[id]);
    }

    if (!std::exchange(isFirst, false) &&
        llvm::none_of(space.graph.roots(),
                      [&](NodeId id) { return leadsOn[id]; }))
      return std::nullopt;
    for (NodeId id : space.reached(picked))
      if (space.nodes[id].isOr)
        taken.insert({id, picked[id]});
    return picked;
  }

private:
  const SearchSpace &space;
  std::vector<bool> feasible;
  /// The feasible nodes of ops, inputs first.
  std::vector<NodeId> order;
  DenseSet<std::pair<NodeId, NodeId>> taken;
  bool isFirst = true;
};

} // namespace

LogicalResult
forEachCandidatePlan(ModuleOp memo,
                     function_ref<LogicalResult(ModuleOp)> visit) {
  std::unique_ptr<Target> target = Target::of(memo);
  CostModel costs(memo, *target);
  FailureOr<SearchSpace> space =
      SearchSpace::build(memo, costs, SearchSpace::Candidates);
  if (failed(space))
    return failure();
  Tour tour(*space);
  for (bool storePanes : {true, false})
    while (std::optional<std::vector<NodeId>> picked = tour.next(storePanes)) {
      IRMapping mapping;
      OwningOpRef<ModuleOp> plan = cast<ModuleOp>(memo->clone(mapping));
      QueryFaults faults = extractPlan(*space, *picked, costs, *plan, mapping);
      if (failed(faults.empty() ? visit(*plan) : reportFault(faults[0])))
        return failure();
    }
  return success();
}

} // namespace asap
