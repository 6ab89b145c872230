// The kinds of engine, for a tool that treats each in its own way.

#ifndef ASAP_PASSES_TARGET_TARGETKIND_H
#define ASAP_PASSES_TARGET_TARGETKIND_H

#include "mlir/IR/BuiltinOps.h"

namespace asap {

enum class TargetKind { Embedded, Sql, Prometheus, Serve };

/// The kind that the module's deployment states. By default, `Embedded`.
TargetKind targetKindOf(mlir::ModuleOp module);

} // namespace asap

#endif // ASAP_PASSES_TARGET_TARGETKIND_H
