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
struct Operators {
  std::vector<mlir::Operation *> ops;
  std::vector<mlir::OperationName> names;
};

/// Starts to load the op some way past `ops[i]`, with its result and operands.
/// A large module does not fit the cache, and its ops are scattered in memory.
inline void prefetchAhead(llvm::ArrayRef<mlir::Operation *> ops, size_t i) {
  constexpr size_t distance = 24;
  if (i + distance < ops.size())
    for (int offset : {-16, 48, 112, 176})
      __builtin_prefetch(reinterpret_cast<char *>(ops[i + distance]) + offset);
}

/// Puts each operator, inputs first, just before the first query that reads it,
/// and erases those that neither a query nor one of `keep` reads. The result of
/// the `last` sweep only makes it quicker.
Operators sortAndSweep(mlir::ModuleOp module, mlir::RewriterBase &rewriter,
                       const llvm::DenseSet<mlir::Operation *> &keep = {},
                       const Operators &last = {});

} // namespace asap

#endif // ASAP_RULES_ENGINE_ORDER_H
