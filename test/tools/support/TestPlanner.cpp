#include "test/tools/support/TestPlanner.h"

#include "passes/Pipeline.h"
#include "passes/frontend/Frontend.h"
#include "passes/select/CandidatePlans.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "tools/support/Installation.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
namespace cl = llvm::cl;

namespace asap::test {
namespace {
cl::list<std::string> plugins("family-plugin", cl::value_desc("FILE.so"),
                              cl::desc("Load more summary families"));
cl::list<std::string> ruleFiles("rules", cl::value_desc("FILE.pdll"),
                                cl::desc("Load more rules"));
cl::list<std::string> disabled("disable-rule", cl::value_desc("NAME"),
                               cl::desc("Do not run a rule"));
} // namespace

std::unique_ptr<TestPlanner> TestPlanner::create() {
  auto families = loadFamilies(plugins);
  if (!families) {
    llvm::errs() << "error: " << families.error() << '\n';
    return nullptr;
  }
  auto made = std::make_unique<TestPlanner>();
  made->planner = Planner::create(
      std::move(*families), {shareFolder(), ruleFiles, disabled},
      [&hasWarned = made->hasWarned](Diagnostic &diagnostic) {
        hasWarned |= diagnostic.getSeverity() == DiagnosticSeverity::Warning;
        llvm::errs() << diagnostic.getLocation() << ": error: " << diagnostic
                     << '\n';
        for (Diagnostic &note : diagnostic.getNotes())
          llvm::errs() << "  note: " << note << '\n';
      });
  return made->planner ? std::move(made) : nullptr;
}

Module TestPlanner::lower(StringRef text, StringRef name) {
  Module module = planner->parse(text, name);
  PassManager passes(&getContext());
  passes.addPass(createFrontendPass());
  if (!module || failed(passes.run(*module)))
    return nullptr;
  return module;
}

Module TestPlanner::run(ModuleOp lowered,
                        function_ref<LogicalResult(ModuleOp)> stages) {
  Module module = lowered.clone();
  hasWarned = false;
  if (failed(planner->lower(*module)) || failed(stages(*module)) || hasWarned)
    return nullptr;
  return module;
}

Module TestPlanner::normalize(ModuleOp lowered) {
  return run(lowered, [](ModuleOp) { return success(); });
}

Module TestPlanner::memo(ModuleOp lowered) {
  return run(lowered, [&](ModuleOp module) {
    return buildMemo(module, planner->getRules());
  });
}

Module TestPlanner::plan(ModuleOp lowered) {
  return run(lowered, [&](ModuleOp module) {
    return failed(planner->plan(module)) ? failure() : verify(module);
  });
}

FailureOr<std::vector<Module>> TestPlanner::everyPlan(ModuleOp lowered) {
  std::vector<Module> plans;
  plans.push_back(plan(lowered));
  Module candidates = plans.front() ? memo(lowered) : nullptr;
  auto keep = [&](ModuleOp candidate) {
    plans.emplace_back(candidate.clone());
    return verify(candidate);
  };
  if (!candidates || failed(forEachCandidatePlan(*candidates, keep)))
    return failure();
  return plans;
}

} // namespace asap::test
