// Lets a query whose plan is faulty run as written, so that one fault in a rule
// or in the planner does not cost the user the whole workload.

#ifndef ASAP_PASSES_SELECT_FALLBACK_H
#define ASAP_PASSES_SELECT_FALLBACK_H

#include "dialects/pre/Ops.h"
#include "mlir/IR/BuiltinOps.h"

namespace asap {

struct QueryFault {
  pre::QueryOp query;
  /// A sentence whose subject is the query: "would miss its target: ...".
  std::string what;
};
using QueryFaults = std::vector<QueryFault>;

/// The first error that `check` emits if it fails. Nothing is printed.
std::optional<std::string>
captureError(mlir::MLIRContext *context,
             llvm::function_ref<mlir::LogicalResult()> check);

/// The queries of `module` that read an op that does not verify.
QueryFaults findInvalidQueries(mlir::ModuleOp module);

/// Warns that the query is not planned, and keeps that as a note on it.
void warnOfFallback(const QueryFault &fault);

/// Emits the fault as an error.
mlir::LogicalResult reportFault(const QueryFault &fault);

/// Gives `query` its own copy of the ops as written, with no choice among them.
/// Returns whether it read a choice before.
bool leaveAsWritten(pre::QueryOp query);

/// Makes each faulty query run as written. Fails if one already does, since the
/// fault is then in its own ops.
mlir::LogicalResult fallBack(mlir::ModuleOp memo, const QueryFaults &faults);

/// Falls back each query that reads an invalid op, then verifies `memo`.
mlir::LogicalResult verifyOrFallBack(mlir::ModuleOp memo);

} // namespace asap

#endif // ASAP_PASSES_SELECT_FALLBACK_H
