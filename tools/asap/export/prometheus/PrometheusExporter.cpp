// Writes recording rules, and the user's rule files and dashboards rewritten to
// read them.

#include "rules/engine/Driver.h"
#include "tools/asap/export/Exporter.h"
#include "tools/asap/export/prometheus/Report.h"
#include "tools/asap/export/prometheus/SelectorSurvey.h"
#include "tools/check/AsWritten.h"

using namespace mlir;

namespace asap {
namespace prometheus {
namespace {

void rejectOtherLanguages(ModuleOp module) {
  for (auto query : module.getOps<pre::QueryOp>()) {
    if (!query.getInput())
      continue;
    if (pre::isRelation(query.getInput()))
      query.reject("Prometheus cannot run SQL");
    else if (query.getLanguage() == pre::QueryLanguage::MetricsQL)
      query.reject("Prometheus cannot run MetricsQL");
  }
}

class PrometheusExporter : public Exporter {
public:
  void addFlags(Flags &flags) override {
    flags.addSwitch("--observed-increments",
                    "Prometheus: read long rates from recorded panes",
                    options.observedIncrements);
    flags.addSwitch("--rewrite-dashboards",
                    "Prometheus: make panels read recording rules",
                    options.rewritesDashboards);
  }

  FailureOr<Export> run(Session &session) override {
    ModuleOp module = session.getModule();
    if (run::holdsPlan(module))
      return emitError(module.getLoc(),
                       "cannot export a finished plan to Prometheus: give the "
                       "rule files and dashboards themselves");
    rejectOtherLanguages(module);
    session.reportRejections();
    if (session.finish() != ExitStatus::Success)
      return failure();

    Inventory inventory(module, session.getFiles());
    OpenSelectors openSelectors =
        surveySelectors(module, session.getFiles(), inventory.ruleFiles);
    // Prometheus holds no summaries, so Pass 1 has nothing to offer it.
    OwningOpRef<ModuleOp> memo = module.clone();
    if (failed(applyRules(*memo, session.getPlanner().getRules(),
                          {Stage::Pass2, Stage::Export})))
      return failure();
    Workload workload = {module, *memo, inventory.scopes, openSelectors};
    FailureOr<Plan> chosen = Plan::choose(workload, options);
    if (failed(chosen))
      return failure();
    const Plan &plan = *chosen;
    FailureOr<std::vector<OutputFile>> files = makeFiles(inventory, plan);
    if (failed(files))
      return failure();

    UnitTests tests = UnitTests::of(plan);
    Report report = {inventory,
                     plan,
                     *files,
                     tests,
                     offer(workload, plan, &Options::observedIncrements),
                     offer(workload, plan, &Options::rewritesDashboards)};
    Export made = {tests.files, report.summary()};
    made.files.merge(report.pages());
    for (const OutputFile &file : *files) {
      made.files[file.path] = file.text.warmUp;
      if (file.text.steady != file.text.warmUp)
        made.files[steadyFolder.str() + file.path] = file.text.steady;
    }
    return made;
  }

private:
  /// The plan with `option` too, if that reads fewer samples than `plan`.
  std::optional<Plan> offer(const Workload &workload, const Plan &plan,
                            bool Options::*option) const {
    Options more = options;
    if (std::exchange(more.*option, true))
      return std::nullopt;
    FailureOr<Plan> offered = Plan::choose(workload, more);
    if (failed(offered) || offered->samples >= plan.samples)
      return std::nullopt;
    return offered;
  }

  Options options;
};
} // namespace
} // namespace prometheus

std::unique_ptr<Exporter> createPrometheusExporter() {
  return std::make_unique<prometheus::PrometheusExporter>();
}

} // namespace asap
