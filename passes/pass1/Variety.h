// Limits on how many ways a workload reads one source, since the search takes
// time in the square of them.

#ifndef ASAP_PASSES_PASS1_VARIETY_H
#define ASAP_PASSES_PASS1_VARIETY_H

#include "mlir/IR/BuiltinOps.h"

namespace asap {

/// Fails, with an error at the first selection or window past a limit.
mlir::LogicalResult checkVariety(mlir::ModuleOp module);

} // namespace asap

#endif // ASAP_PASSES_PASS1_VARIETY_H
