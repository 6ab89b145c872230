// Runs one rule on one op, and keeps a faulty rule from harming the module.
// The normalizer and the driver both build on it.

#ifndef ASAP_RULES_ENGINE_RULERUNNER_H
#define ASAP_RULES_ENGINE_RULERUNNER_H

#include "mlir/Rewrite/PatternApplicator.h"
#include "rules/engine/Match.h"
#include "rules/engine/RuleSet.h"

namespace asap {

/// A rewrite whose result is invalid is *dropped*: its ops are erased, a
/// warning names the rule, and the pass goes on. A rule that can never work,
/// such as one that misuses a native, *breaks* the pass with an error.
class RuleRunner : public Match, public mlir::RewriterBase::Listener {
public:
  bool verifyBuilt() final;
  void rejectArguments(llvm::StringRef native) final;
  mlir::Value standIn() const final { return root->getResult(0); }

protected:
  explicit RuleRunner(mlir::ModuleOp module);

  /// Whether `rule` matched `op` and its rewrite was not dropped. `applicator`
  /// holds the rule's pattern.
  bool apply(const Rule &rule, mlir::PatternApplicator &applicator,
             mlir::Operation *op);

  /// Drops the rewrite that is under way.
  void drop(const llvm::Twine &why);
  /// Reports that the current rule does `what`, and fails the pass.
  void breakPass(mlir::Location location, const llvm::Twine &what);

  void notifyOperationInserted(mlir::Operation *op, InsertPoint) override;

  mlir::ModuleOp module;
  const Rule *current = nullptr;
  /// The ops that the latest rewrite built, inputs first.
  llvm::SmallVector<mlir::Operation *> built;
  bool broken = false;

private:
  bool matchAndRewrite(mlir::PatternApplicator &applicator);

  mlir::Operation *root = nullptr;
  size_t verifiedCount = 0;
  /// Why the rewrite is dropped, or empty.
  std::string fault;
  /// The rules that have been warned about, so that each gets one warning.
  llvm::SmallPtrSet<const Rule *, 2> named;

  /// While this is set, an error from MLIR is about the rewrite, and drops it.
  bool isRewriting = false;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace asap

#endif // ASAP_RULES_ENGINE_RULERUNNER_H
