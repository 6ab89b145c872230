// Solves one component as an integer program (Formulation.h), starting from a
// greedy plan. Clp solves the relaxation, and again with the rows of Cuts.h. If
// its rounding does not meet its bound, CBC branches, with its own cuts off.
//
// Costs are scaled by the best known plan's, with a resolution of about 1e-12.
// To decide smaller costs, the plan's large costs are then fixed, and the
// program is solved again at the scale of the rest. That can miss only a swap
// of large costs that nearly cancel.

#ifndef ASAP_PASSES_SELECT_SOLVER_PROGRAM_H
#define ASAP_PASSES_SELECT_SOLVER_PROGRAM_H

#include "passes/select/solver/Solver.h"

namespace asap::solver {

/// Limits one branching search, as its nodes times the program's rows.
inline constexpr int maxBranchingWork = 5'000'000;

struct Effort {
  /// It stops at a plan that costs at most this much more than its bound.
  double gap = 0;
  int branchingWork = maxBranchingWork;
};

/// `graph` is that of a `Component`. Every Or gets a pick, reached or not.
/// `start` is a plan to improve on, if there is one.
tl::expected<Solution, std::string>
solveProgram(const Graph &graph, Effort effort = {},
             const std::vector<NodeId> &start = {});

} // namespace asap::solver

#endif // ASAP_PASSES_SELECT_SOLVER_PROGRAM_H
