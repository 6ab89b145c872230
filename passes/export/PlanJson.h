// Writes a timed plan in the format of `docs/reference/plan.md`.

#ifndef ASAP_PASSES_EXPORT_PLANJSON_H
#define ASAP_PASSES_EXPORT_PLANJSON_H

#include "mlir/IR/BuiltinOps.h"

namespace asap {

/// Writes nothing if it fails.
mlir::LogicalResult exportJson(mlir::ModuleOp plan, llvm::raw_ostream &os);

} // namespace asap

#endif // ASAP_PASSES_EXPORT_PLANJSON_H
