// Settles which engine a workload is planned for, and puts its profile in the
// IR.

#ifndef ASAP_TOOLS_EXPORT_APPLYTARGET_H
#define ASAP_TOOLS_EXPORT_APPLYTARGET_H

#include "tools/input/Messages.h"

#include "mlir/IR/BuiltinOps.h"

namespace asap {

/// `asked` is from the command line, and unless it is empty overrides the
/// deployment's. A failure is a diagnostic, or an error among `messages`.
mlir::LogicalResult applyTarget(mlir::ModuleOp module, llvm::StringRef asked,
                                input::Messages &messages);

} // namespace asap

#endif // ASAP_TOOLS_EXPORT_APPLYTARGET_H
