// Finds the best plan within the cluster's capacity and the queries' latency
// bounds, or explains which limit cannot be met.

#ifndef ASAP_PASSES_SELECT_OBJECTIVE_DECISION_H
#define ASAP_PASSES_SELECT_OBJECTIVE_DECISION_H

#include "passes/select/objective/Problem.h"

namespace asap {

struct Decision {
  /// The problem as solved: the planned queries, the goal and all limits.
  Problem problem;
  Goal goal;
  solver::Solution solution;
  /// The queries whose latency bound cannot be met, and how near a plan comes.
  std::vector<std::pair<pre::QueryOp, std::string>> rejected;
  /// Under the Pareto objective, the plans on the front, fastest first.
  std::vector<solver::Load> front;

  /// The plan's amount of the goal's resource, or its price.
  double cost() const { return load()[goal.value_or(Price)]; }
  double lowerBound() const {
    return std::max(0.0, cost() - (solution.cost - solution.lowerBound));
  }
  /// The resources of the whole plan, or of the nodes that `root` reaches.
  solver::Load load(solver::NodeId root = solver::noNode) const {
    return solver::loadOf(problem.graph(), solution.picked, root);
  }
};

/// Fails, saying what the nearest plan needs, if none fits the cluster.
tl::expected<Decision, std::string> decide(const SelectionInput &input);

/// The same with no limits, to price a plan that need not be possible.
tl::expected<Decision, std::string> decideFreely(const SelectionInput &input);

bool hasCapacityLimits(const pre::Deployment &facts);

/// `3.2 GB of memory`, for example.
std::string describeAmount(size_t resource, double amount);

} // namespace asap

#endif // ASAP_PASSES_SELECT_OBJECTIVE_DECISION_H
