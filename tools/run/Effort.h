// Refuses a replay that would take too long.

#ifndef ASAP_TOOLS_RUN_EFFORT_H
#define ASAP_TOOLS_RUN_EFFORT_H

#include "mlir/IR/BuiltinOps.h"
#include "tools/runtime/Runtime.h"

namespace asap::run {

/// Reports the first query that has too many evaluations under `schedule`, or
/// too many steps in its nested subqueries.
mlir::LogicalResult checkEffort(mlir::ModuleOp module,
                                const runtime::Schedule &schedule);

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_EFFORT_H
