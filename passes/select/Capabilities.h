// What selection must refuse because the target cannot run it.

#ifndef ASAP_PASSES_SELECT_CAPABILITIES_H
#define ASAP_PASSES_SELECT_CAPABILITIES_H

#include "dialects/asap/Ops.h"

namespace asap {

/// Why the target cannot run `op`, or nothing if it can.
std::optional<std::string> whyRefused(mlir::Operation *op);

/// The same for any op that can feed `value`.
std::optional<std::string> whyRefusedUpstream(mlir::Value value);

/// If the deployment's target is a SQL engine, takes out of the memo every
/// candidate that its profile cannot spell, and every store that a changed row
/// could make wrong or a strange row could make fail. A query that cannot be
/// spelled, or that the engine reads differently, keeps no candidate, since the
/// engine will run the user's own text. One that is not SQL is rejected.
mlir::LogicalResult restrictToTarget(mlir::ModuleOp memo);

} // namespace asap

#endif // ASAP_PASSES_SELECT_CAPABILITIES_H
