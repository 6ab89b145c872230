// Finds the cheapest plan of an AND-OR graph.
//
// The optimal search simplifies the graph and splits it into independent
// components (Reduce.h), then solves each as an integer program (Program.h). It
// starts with no limits, and adds those that a plan exceeds. Work is limited by
// counts, never by a clock, so a graph always gets the same plan. A tie goes to
// the earlier alternative, unless the tie comes from shared nodes.

#ifndef ASAP_PASSES_SELECT_SOLVER_SOLVER_H
#define ASAP_PASSES_SELECT_SOLVER_SOLVER_H

#include "passes/select/solver/Graph.h"

#include <cmath>
#include <string>
#include <tl/expected.hpp>

namespace asap::solver {

enum class Search {
  Optimal,
  /// Tries every plan (Exhaustive.h). The reference for small graphs.
  Exhaustive
};

struct Solution {
  /// By node: the chosen child of each Or that the plan reaches, else `noNode`.
  std::vector<NodeId> picked;
  /// Infinite if no plan was found within the limits.
  double cost;
  /// No plan costs less, within the tolerance in Program.h. Equals `cost` when
  /// the plan is proven optimal.
  double lowerBound;

  bool hasPlan() const { return std::isfinite(cost); }
};

/// Fails on a cycle, a negative or non-finite cost, a root that has no plan
/// even without the limits, and an exhaustive search that runs out of steps.
tl::expected<Solution, std::string> solve(const Graph &graph, Search search);

} // namespace asap::solver

#endif // ASAP_PASSES_SELECT_SOLVER_SOLVER_H
