// Writes the files that let `asap serve` take over the costly rules of a
// Prometheus, which then scrapes their results.

#ifndef ASAP_TOOLS_EXPORT_SERVE_SERVEEXPORT_H
#define ASAP_TOOLS_EXPORT_SERVE_SERVEEXPORT_H

#include "tools/export/Export.h"
#include "tools/input/Yaml.h"

#include "mlir/IR/BuiltinOps.h"

namespace asap::serve {

/// `plan` turns `lowered` into a plan for the server. Prometheus will find the
/// server at `address`, which is `HOST:PORT`.
mlir::FailureOr<Export>
exportRules(mlir::ModuleOp lowered,
            llvm::ArrayRef<std::unique_ptr<input::YamlFile>> files,
            llvm::StringRef address,
            llvm::function_ref<mlir::LogicalResult()> plan);

} // namespace asap::serve

#endif // ASAP_TOOLS_EXPORT_SERVE_SERVEEXPORT_H
