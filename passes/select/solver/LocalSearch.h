// Good plans without a proof, for a component too large to search whole.
// Limits play no part.

#ifndef ASAP_PASSES_SELECT_SOLVER_LOCALSEARCH_H
#define ASAP_PASSES_SELECT_SOLVER_LOCALSEARCH_H

#include "passes/select/solver/Graph.h"

namespace asap::solver {

/// Plans each root as if every node's cost were divided by its number of users.
/// The first round takes that number from `users`, and later rounds from the
/// previous round's plan.
std::vector<NodeId> pickBySharing(const Graph &graph,
                                  std::vector<double> users);

/// Replans one root at a time around the rest, and then all the users of one
/// node at a time, dearest first, while that pays. `work` limits the visits to
/// nodes. `graph` is that of a `Component`, and every Or needs a pick.
std::vector<NodeId> improveLocally(const Graph &graph,
                                   std::vector<NodeId> picked, int64_t work);

} // namespace asap::solver

#endif // ASAP_PASSES_SELECT_SOLVER_LOCALSEARCH_H
