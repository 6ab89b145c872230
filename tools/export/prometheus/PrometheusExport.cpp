#include "tools/export/prometheus/PrometheusExport.h"

#include "passes/select/Select.h"
#include "passes/select/explain/Explanation.h"
#include "passes/target/prometheus/PrometheusTarget.h"
#include "tools/check/AsWritten.h"
#include "tools/export/prometheus/SelectorSurvey.h"

using namespace mlir;

namespace asap::prometheus {

/// What the plan would read with `option` too, unless it has that already.
static std::optional<Totals> tryWith(bool Options::*option, ModuleOp memo) {
  // An explanation does not say what a flag would save.
  if (llvm::any_of(memo.getOps<pre::QueryOp>(), wantsExplanation))
    return std::nullopt;
  OwningOpRef<ModuleOp> copy = memo.clone();
  Workload workload = *Workload::of(*copy);
  if (std::exchange(workload.options.*option, true))
    return std::nullopt;
  workload.storeIn(*copy);
  PrometheusTarget target;
  if (failed(runSelect(*copy, target, solver::Search::Optimal)))
    return std::nullopt;
  return Totals(target.takePlan());
}

FailureOr<Outcome> planRules(ModuleOp lowered,
                             ArrayRef<std::unique_ptr<input::YamlFile>> files,
                             const Planner &planner, Options options,
                             solver::Search search) {
  if (run::holdsPlan(lowered))
    return emitError(lowered.getLoc(),
                     "cannot export a finished plan to Prometheus: give the "
                     "rule files and dashboards themselves");
  rejectOtherLanguages(lowered);
  Outcome outcome = {Inventory(lowered, files)};
  Workload{outcome.inventory.scopes, surveySelectors(lowered, files), options}
      .storeIn(lowered);

  PrometheusTarget target;
  if (failed(target.offerCandidates(lowered, planner.getRules())))
    return failure();
  outcome.withPanes = tryWith(&Options::observedIncrements, lowered);
  outcome.withDashboards = tryWith(&Options::rewritesDashboards, lowered);
  if (failed(runSelect(lowered, target, search)))
    return failure();
  outcome.plan = target.takePlan();
  outcome.options = options;
  return outcome;
}

FailureOr<Export> makeExport(const Outcome &outcome) {
  FailureOr<std::vector<OutputFile>> files =
      makeFiles(outcome.inventory, outcome.plan);
  if (failed(files))
    return failure();
  UnitTests tests = UnitTests::of(outcome.plan);
  Report report = {outcome, *files, tests};
  Export made = {tests.files, report.summary()};
  made.files.merge(report.pages());
  for (const OutputFile &file : *files) {
    made.files[file.path] = file.text.warmUp;
    if (file.text.steady != file.text.warmUp)
      made.files[steadyFolder.str() + file.path] = file.text.steady;
  }
  return made;
}

} // namespace asap::prometheus
