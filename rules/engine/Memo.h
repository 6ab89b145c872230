// Collects the candidates that rules offer into `asap.choice` ops. Readers move
// to a new choice only in `finish`, so patterns still match the original ops.

#ifndef ASAP_RULES_ENGINE_MEMO_H
#define ASAP_RULES_ENGINE_MEMO_H

#include "dialects/asap/accuracy/Guarantee.h"

namespace asap {

/// The accuracy that each op must reach. An op with no entry must be exact.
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

  /// Adds `value` to each choice for `root` whose budget it meets, and calls
  /// `prune` with the reason for each other. Fails, with the reason, if `value`
  /// is not interchangeable with `root`.
  tl::expected<void, std::string>
  offer(mlir::Value root, mlir::Value value, llvm::StringRef rule,
        llvm::function_ref<void(const std::string &)> prune);

  /// The choices that have no readers yet.
  const llvm::DenseSet<mlir::Operation *> &newChoices() const {
    return pending;
  }
  /// To be called before `op` is erased.
  void forget(mlir::Operation *op);

  /// Removes duplicate candidates, which arise when equal ops are merged.
  static void dropRepeatedCandidates(ChoiceOp choice);
  /// Redirects the readers of each new choice's root to that choice.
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
