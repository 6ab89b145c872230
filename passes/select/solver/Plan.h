// A plan that changes one pick at a time, and knows what each change costs.

#ifndef ASAP_PASSES_SELECT_SOLVER_PLAN_H
#define ASAP_PASSES_SELECT_SOLVER_PLAN_H

#include "passes/select/solver/Graph.h"

namespace asap::solver {

/// Gives each Or the child that is cheapest if nothing is shared, and `noNode`
/// if it has no plan. The nodes that are `paid` are free. `graph` must number
/// children before parents.
std::vector<NodeId> pickGreedily(const Graph &graph,
                                 const std::vector<bool> &paid = {});

/// The same, at other costs than the graph's.
std::vector<NodeId> pickByCosts(const Graph &graph,
                                std::span<const double> costs,
                                const std::vector<bool> &paid = {});

/// `root` and all that any plan of it can reach, in the order of their numbers.
std::vector<NodeId> nodesBeneath(const Graph &graph, NodeId root);

class Plan {
public:
  /// Each Or that a change can bring in needs a pick.
  Plan(const Graph &graph, std::vector<NodeId> picks);

  bool has(NodeId node) const { return parents[node] > 0; }
  const std::vector<NodeId> &picks() const { return picked; }
  const Load &load() const { return total; }

  /// Makes `choice` take `child`, and returns what that adds to the cost.
  double pick(NodeId choice, NodeId child);
  /// Remove a root from the plan, or add it. Each returns the cost of the nodes
  /// that leave or join.
  double release(NodeId root) { return count(root, -1); }
  double require(NodeId root) { return count(root, 1); }

private:
  /// Adds `change`, 1 or -1, to the parents of `start`. Returns the cost of the
  /// nodes that thereby join or leave the plan.
  double count(NodeId start, int change);

  const Graph &graph;
  std::vector<NodeId> picked, work;
  /// By node: how many nodes of the plan need it.
  std::vector<int> parents;
  Load total = {};
};

} // namespace asap::solver

#endif // ASAP_PASSES_SELECT_SOLVER_PLAN_H
