// The planner as the test tools use it: workload text in, finished plans out.

#ifndef ASAP_TEST_TOOLS_SUPPORT_TESTPLANNER_H
#define ASAP_TEST_TOOLS_SUPPORT_TESTPLANNER_H

#include "passes/Planner.h"

namespace asap::test {

using Module = mlir::OwningOpRef<mlir::ModuleOp>;

/// Every method prints its errors, and then gives null or failure. A warning
/// counts as an error: it says that a rule's result or a query's plan was
/// faulty.
class TestPlanner {
public:
  /// Obeys `--family-plugin`, `--rules` and `--disable-rule`, so the command
  /// line must have been parsed.
  static std::unique_ptr<TestPlanner> create();

  mlir::MLIRContext &getContext() { return planner->getContext(); }

  /// Parses a module and runs the frontend. `name` is for locations.
  Module lower(llvm::StringRef text, llvm::StringRef name);
  Module normalize(mlir::ModuleOp lowered);

  /// Every stage before selection.
  Module memo(mlir::ModuleOp lowered);

  /// The plan that selection picks.
  Module plan(mlir::ModuleOp lowered);

  /// That plan, and then plans that together use every candidate of the memo.
  mlir::FailureOr<std::vector<Module>> everyPlan(mlir::ModuleOp lowered);

  llvm::ArrayRef<Rule> rules() const { return planner->getRules().rules(); }

private:
  /// Runs the frontend on a copy of `lowered`, and then `stages`.
  Module run(mlir::ModuleOp lowered,
             llvm::function_ref<mlir::LogicalResult(mlir::ModuleOp)> stages);

  std::unique_ptr<Planner> planner;
  bool hasWarned = false;
};

} // namespace asap::test

#endif // ASAP_TEST_TOOLS_SUPPORT_TESTPLANNER_H
