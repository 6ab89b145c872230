// Runs the rules of some stages over a module.

#ifndef ASAP_RULES_ENGINE_DRIVER_H
#define ASAP_RULES_ENGINE_DRIVER_H

#include "rules/engine/Memo.h"
#include "rules/engine/RuleSet.h"

namespace asap {

/// Runs each rule that offers candidates to a fixed point: on every op, then on
/// the ops that it made. Rules that replace their root run first, and again
/// after each round. Readers are moved to the new choices only after all
/// `stages`, so later stages still match the ops beneath their roots.
mlir::LogicalResult applyRules(mlir::ModuleOp module, const RuleSet &rules,
                               llvm::ArrayRef<Stage> stages,
                               Budgets budgets = Budgets());

} // namespace asap

#endif // ASAP_RULES_ENGINE_DRIVER_H
