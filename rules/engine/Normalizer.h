// Runs the normalizing rules over a module until none of them matches.

#ifndef ASAP_RULES_ENGINE_NORMALIZER_H
#define ASAP_RULES_ENGINE_NORMALIZER_H

#include "mlir/IR/BuiltinOps.h"
#include "rules/engine/RuleSet.h"

namespace asap {

/// A rule sees an op only once the op's inputs are normal. Its replacement must
/// have the same columns, but may differ in what is known of them, such as keys
/// and NULLs: the types of its readers follow. Queries that are already planned
/// stay as they are. Returns whether anything changed, and so needs verifying.
mlir::FailureOr<bool> normalize(mlir::ModuleOp module, const RuleSet &rules);

/// Infers the result type of `op` again, after its inputs have changed.
void inferAgain(mlir::Operation *op);

} // namespace asap

#endif // ASAP_RULES_ENGINE_NORMALIZER_H
