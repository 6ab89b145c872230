// Generates plans that together use every candidate of a memo, so that a test
// can run each candidate and not only the cheapest.

#ifndef ASAP_PASSES_SELECT_CANDIDATEPLANS_H
#define ASAP_PASSES_SELECT_CANDIDATEPLANS_H

#include "mlir/IR/BuiltinOps.h"

namespace asap {

/// Calls `visit` with finished plans, which live only during the call, until
/// each candidate that selection could pick has been in one, in every context
/// that it could run in. Windows read stored panes where they can, and then
/// further plans leave each level unstored. Stops when `visit` fails.
mlir::LogicalResult forEachCandidatePlan(
    mlir::ModuleOp memo,
    llvm::function_ref<mlir::LogicalResult(mlir::ModuleOp plan)> visit);

} // namespace asap

#endif // ASAP_PASSES_SELECT_CANDIDATEPLANS_H
