// Selection: the cheapest plan in a memo.

#ifndef ASAP_PASSES_SELECT_SELECT_H
#define ASAP_PASSES_SELECT_SELECT_H

#include "mlir/IR/BuiltinOps.h"
#include "passes/select/solver/Solver.h"

namespace asap {

class Target;

/// Leaves no choices, a guarantee on each query, and an `asap.plan`. A query
/// that has no valid plan is rejected. It fails if no plan fits the cluster.
mlir::LogicalResult runSelect(mlir::ModuleOp module, solver::Search search);

/// The same, for a caller that asks the module's `target` for more afterwards.
mlir::LogicalResult runSelect(mlir::ModuleOp module, Target &target,
                              solver::Search search);

} // namespace asap

#endif // ASAP_PASSES_SELECT_SELECT_H
