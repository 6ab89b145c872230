// Says what `append_only` would save. Without it an engine stores nothing of a
// table, since no refresh would notice an UPDATE.

#ifndef ASAP_PASSES_TARGET_SQL_PROMISE_H
#define ASAP_PASSES_TARGET_SQL_PROMISE_H

#include "mlir/IR/BuiltinOps.h"

namespace asap {

/// Runs `plan` on `workload`, and then on a copy in which every table has the
/// promise. If that is cheaper, the plan's first assumption says by how much,
/// and each query that would gain has a note.
mlir::LogicalResult planAndPricePromise(
    mlir::ModuleOp workload,
    llvm::function_ref<mlir::LogicalResult(mlir::ModuleOp)> plan);

} // namespace asap

#endif // ASAP_PASSES_TARGET_SQL_PROMISE_H
