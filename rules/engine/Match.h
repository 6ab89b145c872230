// What a native may ask and do while a rule runs.

#ifndef ASAP_RULES_ENGINE_MATCH_H
#define ASAP_RULES_ENGINE_MATCH_H

#include "dialects/pre/Facts.h"
#include "mlir/IR/PatternMatch.h"
#include "rules/engine/Index.h"
#include "rules/engine/Memo.h"

namespace asap {

/// PDL hands natives nothing but a rewriter, so this is the rewriter.
class Match : public mlir::PatternRewriter {
public:
  virtual const pre::Deployment &deployment() const = 0;
  virtual const Memo &memo() const = 0;
  virtual Index &index() = 0;

  /// This run's answer of a slot, or null if it has none. The rule is run again
  /// for each of the others.
  virtual mlir::Attribute
  slot(llvm::function_ref<llvm::SmallVector<mlir::Attribute>()> answers) = 0;

  virtual void offer(mlir::Operation *root, mlir::Value value) = 0;
  /// Gives `part` the error that `root` may have, and a share of its failures.
  virtual void shareBudget(mlir::Operation *root, mlir::Operation *part,
                           double share) = 0;
  /// Tells the queries that read `root` why it lacks a candidate.
  virtual void prune(mlir::Operation *root, const std::string &reason) = 0;

  /// Whether every op that the rewrite has built so far is valid. If not, the
  /// rewrite is dropped, and no further native may run in it.
  virtual bool verifyBuilt() = 0;
  /// Reports that the rule called `native` with arguments of the wrong kind.
  virtual void rejectArguments(llvm::StringRef native) = 0;
  /// What a native that did not run gives PDL, which cannot take a null value.
  virtual mlir::Value standIn() const = 0;

protected:
  using PatternRewriter::PatternRewriter;
};

} // namespace asap

#endif // ASAP_RULES_ENGINE_MATCH_H
