// Says when each op of a plan runs, given what the plan stores.

#ifndef ASAP_PASSES_TIMING_ASSIGNTIMING_H
#define ASAP_PASSES_TIMING_ASSIGNTIMING_H

#include "mlir/IR/BuiltinOps.h"

namespace asap {

/// Gives every operator a timing, by the rules in `docs/internals/timing.md`.
/// An op that is read at both times is copied. One that has a timing already
/// keeps it.
mlir::LogicalResult assignTiming(mlir::ModuleOp plan);

/// The same for just `operators`, which come inputs first and are read only by
/// each other and by queries. Returns the one that has no timing, or null.
mlir::Operation *assignTiming(llvm::ArrayRef<mlir::Operation *> operators);

} // namespace asap

#endif // ASAP_PASSES_TIMING_ASSIGNTIMING_H
