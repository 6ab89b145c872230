#include "test/tools/support/Planner.h"

#include "dialects/asap/Dialect.h"
#include "passes/Pipeline.h"
#include "passes/frontend/Frontend.h"
#include "passes/select/CandidatePlans.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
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

std::unique_ptr<Planner> Planner::create() {
  auto families = Registry::load(plugins);
  if (!families) {
    llvm::errs() << "error: " << families.error() << '\n';
    return nullptr;
  }
  std::unique_ptr<Planner> planner(new Planner(std::move(*families)));
  DialectRegistry dialects;
  registerDialects(dialects, planner->families);
  planner->context.appendDialectRegistry(dialects);
  planner->context.loadAllAvailableDialects();
  planner->context.printOpOnDiagnostic(false);
  planner->context.getDiagEngine().registerHandler(
      [&hasWarned = planner->hasWarned](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() != DiagnosticSeverity::Warning)
          return failure();
        llvm::errs() << "error: " << diagnostic << '\n';
        hasWarned = true;
        return success();
      });
  FailureOr<RuleSet> rules =
      RuleSet::load(planner->context, {ruleFiles, disabled});
  if (failed(rules))
    return nullptr;
  planner->ruleSet = std::move(*rules);
  return planner;
}

Module Planner::lower(StringRef text, StringRef name) {
  Module module = parseSourceString<ModuleOp>(text, &context, name);
  PassManager passes(&context);
  passes.addPass(createFrontendPass());
  if (!module || failed(passes.run(*module)))
    return nullptr;
  return module;
}

Module Planner::run(ModuleOp lowered,
                    function_ref<LogicalResult(ModuleOp)> stages) {
  Module module = lowered.clone();
  hasWarned = false;
  if (failed(runFrontend(*module, ruleSet)) || failed(stages(*module)) ||
      hasWarned)
    return nullptr;
  return module;
}

Module Planner::normalize(ModuleOp lowered) {
  return run(lowered, [](ModuleOp) { return success(); });
}

Module Planner::memo(ModuleOp lowered) {
  return run(lowered,
             [&](ModuleOp module) { return buildMemo(module, ruleSet); });
}

Module Planner::plan(ModuleOp lowered) {
  return run(lowered, [&](ModuleOp module) {
    return failed(asap::plan(module, ruleSet)) ? failure() : verify(module);
  });
}

FailureOr<std::vector<Module>> Planner::everyPlan(ModuleOp lowered) {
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
