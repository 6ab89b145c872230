// Runs the rules of some stages over a module.

#ifndef ASAP_RULES_ENGINE_DRIVER_H
#define ASAP_RULES_ENGINE_DRIVER_H

#include "rules/engine/Memo.h"
#include "rules/engine/RuleSet.h"

namespace asap {

/// Each offering rule runs in turn, on every op and then on the ops that it
/// made, until it makes no new ones. The replacing rules run first, and again
/// after each of those rounds. Stages that run together are one pass, so the
/// later ones still see the ops beneath their roots.
mlir::LogicalResult applyRules(mlir::ModuleOp module, const RuleSet &rules,
                               llvm::ArrayRef<Stage> stages,
                               Budgets budgets = Budgets());

} // namespace asap

#endif // ASAP_RULES_ENGINE_DRIVER_H
