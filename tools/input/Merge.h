// Joins the modules of several inputs into one workload.

#ifndef ASAP_TOOLS_INPUT_MERGE_H
#define ASAP_TOOLS_INPUT_MERGE_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace asap {

/// Appends the others to the first. What they state of the deployment and of a
/// source adds up, and must agree. A query or group whose name an earlier
/// module has becomes `name#2`. Null after a diagnostic.
mlir::OwningOpRef<mlir::ModuleOp>
mergeModules(std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules);

} // namespace asap

#endif // ASAP_TOOLS_INPUT_MERGE_H
