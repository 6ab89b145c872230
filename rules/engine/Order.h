// Keeps a module's operators in a readable, valid order.

#ifndef ASAP_RULES_ENGINE_ORDER_H
#define ASAP_RULES_ENGINE_ORDER_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

namespace asap {

/// Whether `op` computes a value, as opposed to describing the workload.
inline bool isOperator(mlir::Operation *op) { return op->getNumResults() == 1; }

/// A module's operators in order, each with its name. In a large module this is
/// far quicker to search than the block, whose every link is a cache miss.
using Operators =
    std::vector<std::pair<mlir::OperationName, mlir::Operation *>>;

/// Puts each operator, inputs first, just before the first query that reads it,
/// and erases those that neither a query nor one of `keep` reads.
Operators sortAndSweep(mlir::ModuleOp module, mlir::RewriterBase &rewriter,
                       const llvm::DenseSet<mlir::Operation *> &keep = {});

} // namespace asap

#endif // ASAP_RULES_ENGINE_ORDER_H
