// The chain of ops from a scan up to some rows, where each op commutes with a
// condition on the scan. A rule can then rebuild the chain over another scan.

#ifndef ASAP_RULES_ENGINE_LINEAGE_H
#define ASAP_RULES_ENGINE_LINEAGE_H

#include "dialects/asap/Ops.h"

namespace asap {

struct Lineage {
  explicit Lineage(mlir::Value rows);

  /// Null if another kind of op is in the way, or the scan names no source.
  pre::ScanOp scan;
  /// From the scan up.
  llvm::SmallVector<mlir::Operation *, 3> steps;
  /// A key for each prefix of the chain, starting with the scan alone. Two
  /// chains have equal keys if they differ only in the scan's condition.
  llvm::SmallVector<mlir::Attribute, 4> shapes;

  /// Whether the steps only cut a window.
  bool isDirect() const;
};

/// The steps of `lineage` over a scan with `condition`, which may be null.
/// `existing` gives the value that has a shape under that condition, or null.
mlir::Value
rebuildUnder(mlir::OpBuilder &builder, const Lineage &lineage,
             pre::ExprAttr condition,
             llvm::function_ref<mlir::Value(mlir::Attribute)> existing);

} // namespace asap

#endif // ASAP_RULES_ENGINE_LINEAGE_H
