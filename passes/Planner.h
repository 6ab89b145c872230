// The planner as a library: a workload goes in, and a plan comes out. It reads
// no flag, prints nothing, and opens only the files that it is given.

#ifndef ASAP_PASSES_PLANNER_H
#define ASAP_PASSES_PLANNER_H

#include "mlir/IR/BuiltinOps.h"
#include "passes/select/solver/Solver.h"
#include "plugins/host/Registry.h"
#include "rules/engine/RuleSet.h"

namespace asap {

/// A workload is a module in the planner's context. Each stage changes it in
/// place, and has told the sink why by the time it fails.
class Planner {
public:
  using DiagnosticSink = std::function<void(mlir::Diagnostic &)>;

  /// Null if the rules cannot be loaded. The planner must outlive its modules.
  static std::unique_ptr<Planner> create(Registry families,
                                         const RuleOptions &rules,
                                         const DiagnosticSink &sink);
  /// Another with the same families and rules, and a context of its own. A
  /// context only grows, and serves one thread at a time.
  std::unique_ptr<Planner> fork(const DiagnosticSink &sink) const;

  mlir::MLIRContext &getContext() { return context; }
  const Registry &getFamilies() const { return *families; }
  const RuleSet &getRules() const { return rules; }

  /// Reads `.mlir` text, or gives null. `name` is the file in its locations.
  mlir::OwningOpRef<mlir::ModuleOp> parse(llvm::StringRef text,
                                          llvm::StringRef name);

  /// Turns each query's text into operators, and normalizes them. A query that
  /// cannot be represented is marked `rejected`, which is no failure.
  mlir::LogicalResult lower(mlir::ModuleOp workload) const;

  /// Turns a lowered workload into its cheapest valid plan.
  mlir::LogicalResult
  plan(mlir::ModuleOp lowered,
       solver::Search search = solver::Search::Optimal) const;

private:
  Planner(std::shared_ptr<const Registry> families, RuleOptions ruleOptions)
      : ruleOptions(std::move(ruleOptions)), families(std::move(families)) {}
  /// Gives `planner` once its context and rules are loaded, or else null.
  static std::unique_ptr<Planner> start(std::unique_ptr<Planner> planner,
                                        const DiagnosticSink &sink);

  RuleOptions ruleOptions;
  // Each of these outlives the next.
  std::shared_ptr<const Registry> families;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  RuleSet rules;
};

} // namespace asap

#endif // ASAP_PASSES_PLANNER_H
