// What a native may ask and do while a rule runs.

#ifndef ASAP_RULES_ENGINE_MATCH_H
#define ASAP_RULES_ENGINE_MATCH_H

#include "dialects/pre/Facts.h"
#include "mlir/IR/PatternMatch.h"
#include "rules/engine/Index.h"
#include "rules/engine/Memo.h"

namespace asap {

/// PDL passes natives only a rewriter, so their context derives from one.
class Match : public mlir::PatternRewriter {
public:
  virtual const pre::Deployment &deployment() const = 0;
  virtual const Memo &memo() const = 0;
  virtual Index &index() = 0;

  /// Implements an `Each...` native. Returns one of `answers`, or null if there
  /// are none. The rule is run again for each of the others.
  virtual mlir::Attribute
  slot(llvm::function_ref<llvm::SmallVector<mlir::Attribute>()> answers) = 0;

  virtual void offer(mlir::Operation *root, mlir::Value value) = 0;
  /// Gives `part` the budget of `root`, with its failure probability * `share`.
  virtual void shareBudget(mlir::Operation *root, mlir::Operation *part,
                           double share) = 0;
  /// Tells the queries that read `root` why it lacks a candidate.
  virtual void prune(mlir::Operation *root, const std::string &reason) = 0;

  /// Whether every op that the rewrite has built so far is valid. If not, the
  /// rewrite is dropped, and no further native may run in it.
  virtual bool verifyBuilt() = 0;
  /// Reports that the rule called `native` with arguments of the wrong kind.
  virtual void rejectArguments(llvm::StringRef native) = 0;
  /// A placeholder result for a skipped native, since PDL cannot take null.
  virtual mlir::Value standIn() const = 0;

protected:
  using PatternRewriter::PatternRewriter;
};

} // namespace asap

#endif // ASAP_RULES_ENGINE_MATCH_H
