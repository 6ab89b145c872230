#include "rules/engine/RuleRunner.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/Signals.h"

using namespace mlir;

namespace asap {

RuleRunner::RuleRunner(ModuleOp module)
    : Match(module.getContext()), module(module),
      handler(module.getContext(), [this](Diagnostic &diagnostic) {
        if (isRewriting)
          drop(diagnostic.str());
        return success(isRewriting);
      }) {
  setListener(this);
}

void RuleRunner::notifyOperationInserted(Operation *op, InsertPoint) {
  built.push_back(op);
}

bool RuleRunner::verifyBuilt() {
  while (fault.empty() && !broken && verifiedCount < built.size()) {
    Operation *op = built[verifiedCount++];
    // At the end of the block, checking its order takes constant time.
    op->remove();
    module.push_back(op);
    if (llvm::is_contained(op->getOperands(), Value()) ||
        failed(op->getName().verifyInvariants(op)))
      drop("it built an invalid " + op->getName().getStringRef());
  }
  return fault.empty() && !broken;
}

void RuleRunner::rejectArguments(StringRef native) {
  breakPass(root->getLoc(), "passes " + native +
                                " an op or an attribute of a kind that it "
                                "does not take");
}

void RuleRunner::drop(const Twine &why) {
  if (fault.empty())
    fault = why.str();
}

void RuleRunner::breakPass(Location location, const Twine &what) {
  llvm::SaveAndRestore report(isRewriting, false);
  if (!std::exchange(broken, true))
    emitError(location, "rule '") << current->name << "' " << what;
}

bool RuleRunner::matchAndRewrite(PatternApplicator &applicator) {
  llvm::SaveAndRestore rewriting(isRewriting, true);
  bool matched = succeeded(applicator.matchAndRewrite(root, *this));
  return verifyBuilt() && matched;
}

bool RuleRunner::apply(const Rule &rule, PatternApplicator &applicator,
                       Operation *op) {
  current = &rule;
  root = op;
  built.clear();
  verifiedCount = 0;
  fault.clear();
  Location location = op->getLoc();

  bool fired = false;
  auto run = [&] { fired = matchAndRewrite(applicator); };
  if (rule.isBundled) {
    run();
  } else if (!llvm::CrashRecoveryContext().RunSafely(run)) {
    // MLIR's matcher aborts on patterns that it cannot run. Nothing that it
    // held can be trusted after that, not even to be freed.
    breakPass(location, "cannot run: the matcher or a native failed on it");
    llvm::sys::RunInterruptHandlers();
    llvm::sys::Process::Exit(1, /*NoCleanup=*/true);
  }
  rule.firings += fired;
  if (fault.empty() || broken)
    return fired;

  for (Operation *made : llvm::reverse(std::exchange(built, {})))
    if (made->use_empty())
      eraseOp(made);
  if (named.insert(&rule).second)
    emitWarning(location, "dropped a result of rule '")
        << rule.name << "': " << fault;
  return false;
}

} // namespace asap
