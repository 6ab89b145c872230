// Limits the number of distinct selections and windows over one source, since
// the search takes quadratic time in that number.

#ifndef ASAP_PASSES_PASS1_VARIETY_H
#define ASAP_PASSES_PASS1_VARIETY_H

#include "mlir/IR/BuiltinOps.h"

namespace asap {

/// Fails, with an error at the first selection or window past a limit.
mlir::LogicalResult checkVariety(mlir::ModuleOp module);

} // namespace asap

#endif // ASAP_PASSES_PASS1_VARIETY_H
