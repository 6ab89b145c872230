#include "passes/Planner.h"

#include "dialects/asap/Dialect.h"
#include "mlir/Parser/Parser.h"
#include "passes/Pipeline.h"
#include "passes/select/Select.h"
#include "passes/select/explain/Obstacles.h"
#include "passes/target/Target.h"

using namespace mlir;

namespace asap {

std::unique_ptr<Planner> Planner::create(Registry families,
                                         const RuleOptions &rules,
                                         const DiagnosticSink &sink) {
  return start(
      std::unique_ptr<Planner>(new Planner(
          std::make_shared<const Registry>(std::move(families)), rules)),
      sink);
}

std::unique_ptr<Planner> Planner::fork(const DiagnosticSink &sink) const {
  return start(std::unique_ptr<Planner>(new Planner(families, ruleOptions)),
               sink);
}

std::unique_ptr<Planner> Planner::start(std::unique_ptr<Planner> planner,
                                        const DiagnosticSink &sink) {
  MLIRContext &context = planner->context;
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler(sink);
  DialectRegistry dialects;
  registerDialects(dialects, *planner->families);
  context.appendDialectRegistry(dialects);
  context.loadAllAvailableDialects();
  FailureOr<RuleSet> loaded = RuleSet::load(context, planner->ruleOptions);
  if (failed(loaded))
    return nullptr;
  planner->rules = std::move(*loaded);
  return planner;
}

OwningOpRef<ModuleOp> Planner::parse(StringRef text, StringRef name) {
  return parseSourceString<ModuleOp>(text, &context, name);
}

LogicalResult Planner::lower(ModuleOp workload) const {
  return runFrontend(workload, rules);
}

LogicalResult Planner::plan(ModuleOp lowered, solver::Search search) const {
  std::unique_ptr<Target> target = Target::of(lowered);
  noteObstacles(lowered);
  if (failed(target->offerCandidates(lowered, rules)) ||
      failed(runSelect(lowered, *target, search)))
    return failure();
  clearPassedObstacles(lowered);
  return success();
}

} // namespace asap
