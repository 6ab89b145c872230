// Dual ascent: a lower bound on a component's cost, without a linear program.
//
// Each root in turn finds the costliest chain of nodes that it cannot avoid,
// and subtracts the same amount from the cost along each of its alternatives.
// Every plan includes one of them, and no cost is subtracted twice, so the
// amounts sum to a lower bound.

#ifndef ASAP_PASSES_SELECT_SOLVER_ASCENT_H
#define ASAP_PASSES_SELECT_SOLVER_ASCENT_H

#include "passes/select/solver/Graph.h"

namespace asap::solver {

struct Ascent {
  double bound = 0;
  /// By node: its reduced cost. Good plans use nodes where this is small.
  std::vector<double> unpaid;
};

/// `graph` is that of a `Component`. Its limits play no part.
Ascent ascend(const Graph &graph);

} // namespace asap::solver

#endif // ASAP_PASSES_SELECT_SOLVER_ASCENT_H
