// Cutting planes that tighten the linear relaxation across nested choices.
//
// A fractional solution can split a root over several inner choices that all
// need one node, and so pay for only a fraction of that node. A cut requires:
// node + (the alternatives that avoid it) >= 1.

#ifndef ASAP_PASSES_SELECT_SOLVER_CUTS_H
#define ASAP_PASSES_SELECT_SOLVER_CUTS_H

#include "passes/select/solver/Formulation.h"

namespace asap::solver {

/// Columns and their coefficients, whose sum is at least 1 in every plan.
using Cut = std::vector<std::pair<int, double>>;

/// The cuts that the columns' `values` break.
std::vector<Cut> findCuts(const Graph &graph, const Formulation &form,
                          const double *values);

} // namespace asap::solver

#endif // ASAP_PASSES_SELECT_SOLVER_CUTS_H
