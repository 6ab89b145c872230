// Finds which alternatives of a choice need the same node, directly or not.
//
// With only node >= a and node >= b, the relaxation can set a = b = 1/2 and pay
// for half of the node. The row node >= a + b closes that gap. A node that
// every alternative needs does not depend on the choice at all.

#ifndef ASAP_PASSES_SELECT_SOLVER_NEEDS_H
#define ASAP_PASSES_SELECT_SOLVER_NEEDS_H

#include "passes/select/solver/Graph.h"

#include <llvm/ADT/SmallBitVector.h>

namespace asap::solver {

struct Need {
  NodeId node;
  /// By position among the choice's children.
  llvm::SmallBitVector alternatives;
};

struct Needs {
  /// By node: an And whose only parent is an Or. It stands for that edge, so
  /// its children are listed as needs and it is not.
  std::vector<bool> isPrivateAlternative;
  /// By Or node. Leaves out a need that follows from a listed one.
  std::vector<std::vector<Need>> ofChoice;
};

/// `graph` must number children before parents and repeat no edge. The search
/// looks below at most `reach` nodes for each alternative; needs that it misses
/// weaken a relaxation but never make it wrong.
Needs findNeeds(const Graph &graph, size_t reach);

} // namespace asap::solver

#endif // ASAP_PASSES_SELECT_SOLVER_NEEDS_H
