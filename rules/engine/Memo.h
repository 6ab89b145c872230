// Turns offers into choices. A new choice gets its readers only when the pass
// ends, so that until then a pattern still sees the ops beneath its root.

#ifndef ASAP_RULES_ENGINE_MEMO_H
#define ASAP_RULES_ENGINE_MEMO_H

#include "dialects/asap/accuracy/Guarantee.h"

namespace asap {

/// The accuracy that a computation must reach. One that is absent is exact.
using Budgets = llvm::DenseMap<mlir::Operation *, pre::AccuracyAttr>;

/// Why `value` cannot stand for `root`: it has another type, or other rows.
std::optional<std::string> whyNotInterchangeable(mlir::Value root,
                                                 mlir::Value value);

class Memo {
public:
  Memo(mlir::ModuleOp module, Budgets budgets)
      : module(module), budgets(std::move(budgets)), accuracy(module) {}

  const GuaranteeAnalysis &guarantees() const { return accuracy; }
  pre::AccuracyAttr budgetOf(mlir::Operation *root) const;

  void shareBudget(mlir::Operation *root, mlir::Operation *part, double share);

  /// Adds `value` beside `root` wherever it is accurate enough, and calls
  /// `prune` with the reason wherever it is not. Fails, with the reason, if
  /// `value` cannot be the same computation.
  tl::expected<void, std::string>
  offer(mlir::Value root, mlir::Value value, llvm::StringRef rule,
        llvm::function_ref<void(const std::string &)> prune);

  /// The choices that have no readers yet.
  const llvm::DenseSet<mlir::Operation *> &newChoices() const {
    return pending;
  }
  /// To be called before `op` is erased.
  void forget(mlir::Operation *op);

  /// Drops the repeats that merging equal ops leaves in a choice.
  static void dropRepeatedCandidates(ChoiceOp choice);
  /// Gives the new choices their readers.
  void finish();

private:
  ChoiceOp newChoiceFor(mlir::Value root);
  std::optional<std::string> whyLessAccurate(mlir::Value root,
                                             mlir::Value state) const;

  mlir::ModuleOp module;
  Budgets budgets;
  GuaranteeAnalysis accuracy;
  llvm::DenseSet<mlir::Operation *> pending;
};

} // namespace asap

#endif // ASAP_RULES_ENGINE_MEMO_H
