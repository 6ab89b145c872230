// Pass 1: offers candidates for each computation alone, before any sharing.

#ifndef ASAP_PASSES_PASS1_PASS1_H
#define ASAP_PASSES_PASS1_PASS1_H

#include "mlir/IR/BuiltinOps.h"
#include "rules/engine/RuleSet.h"

namespace asap {

/// Turns the queries' targets into budgets, and runs the rules of `replace/`.
mlir::LogicalResult runPass1(mlir::ModuleOp module, const RuleSet &rules);

} // namespace asap

#endif // ASAP_PASSES_PASS1_PASS1_H
