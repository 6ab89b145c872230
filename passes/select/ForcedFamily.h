// Makes a plan use one family whatever it costs, so that its author can try it.
// Accuracy is never forced.

#ifndef ASAP_PASSES_SELECT_FORCEDFAMILY_H
#define ASAP_PASSES_SELECT_FORCEDFAMILY_H

#include "dialects/asap/Ops.h"

namespace asap {

/// Records `name` on the module's deployment, and allows that family there.
mlir::LogicalResult forceFamily(mlir::ModuleOp module, llvm::StringRef name);

class ForcedFamily {
public:
  explicit ForcedFamily(mlir::ModuleOp module);

  /// Keeps only the `candidates` that use the family, unless none does.
  void narrow(ChoiceOp choice,
              llvm::SmallVectorImpl<mlir::Value> &candidates) const;
  /// Fails, quoting the queries' notes, if `plan` does not use the family.
  mlir::LogicalResult verifyUsed(mlir::ModuleOp plan) const;

private:
  bool feeds(mlir::Value value) const;

  /// Null if none is forced.
  mlir::StringAttr name;
};

} // namespace asap

#endif // ASAP_PASSES_SELECT_FORCEDFAMILY_H
