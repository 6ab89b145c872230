// The stages before selection as functions, and every stage as an MLIR pass.
// A program that only wants a plan uses `Planner.h`.

#ifndef ASAP_PASSES_PIPELINE_H
#define ASAP_PASSES_PIPELINE_H

#include "mlir/IR/BuiltinOps.h"
#include "rules/engine/RuleSet.h"

namespace asap {

/// Lowers each query that is still text, then runs the normalizing rules.
mlir::LogicalResult runFrontend(mlir::ModuleOp module, const RuleSet &rules);

/// Pass 1, Pass 2 and materialization, on what `runFrontend` leaves.
mlir::LogicalResult buildMemo(mlir::ModuleOp module, const RuleSet &rules);

/// Registers each stage and each exporter under its `asap-opt` flag. `options`
/// is read when a pass starts, so it may be filled in later. Exporters write to
/// `exports`.
void registerPasses(const RuleOptions &options, llvm::raw_ostream &exports);

} // namespace asap

#endif // ASAP_PASSES_PIPELINE_H
