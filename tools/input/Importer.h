// Turns a workload into a module whose queries are still text.

#ifndef ASAP_TOOLS_INPUT_IMPORTER_H
#define ASAP_TOOLS_INPUT_IMPORTER_H

#include "tools/input/Workload.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace asap {

/// The workload's IR files come first, as they are, but for names that clash.
/// Null after a diagnostic.
mlir::OwningOpRef<mlir::ModuleOp>
importWorkload(const input::Workload &workload, mlir::MLIRContext &context);

} // namespace asap

#endif // ASAP_TOOLS_INPUT_IMPORTER_H
