#include "tools/report/WeakerMetrics.h"

#include "passes/pass1/Budgets.h"

#include <map>

using namespace mlir;

namespace asap {

using pre::AccuracyAttr;

/// Lists no query if those called `names` gain no estimate by stating `metric`.
static WeakerPlan planWith(ErrorMetric metric,
                           const DenseSet<StringAttr> &names, ModuleOp workload,
                           const Planner &planner) {
  OwningOpRef<ModuleOp> copy = workload.clone();
  for (auto query : copy->getOps<pre::QueryOp>()) {
    if (!names.contains(query.getQueryNameAttr()))
      continue;
    AccuracyAttr target = query.getTarget();
    query.setAccuracyAttr(AccuracyAttr::get(
        query.getContext(), metric, target.getError(), target.getFailure(),
        target.getScope(), target.getEvidence(), target.getTolerant()));
  }
  // What goes wrong in a plan that nobody asked for is not the user's concern.
  ScopedDiagnosticHandler silence(workload.getContext(), [](Diagnostic &) {});
  if (failed(planner.plan(*copy)))
    return {};

  WeakerPlan plan = {
      metric, (*copy->getOps<PlanOp>().begin()).getCost().convertToDouble()};
  for (auto query : copy->getOps<pre::QueryOp>())
    if (names.contains(query.getQueryNameAttr()) && query.getGuarantee() &&
        query.getGuarantee()->getMetric() == metric)
      plan.queries.push_back(query.getQueryName());
  return plan;
}

std::vector<WeakerPlan> tryWeakerMetrics(ModuleOp workload,
                                         const Planner &planner) {
  GuaranteeAnalysis accuracy(workload);
  std::map<ErrorMetric, DenseSet<StringAttr>> queriesByMetric;
  for (auto query : workload.getOps<pre::QueryOp>())
    for (ErrorMetric metric : weakerMetricsFor(query, accuracy))
      queriesByMetric[metric].insert(query.getQueryNameAttr());

  std::vector<WeakerPlan> plans;
  for (const auto &[metric, names] : queriesByMetric)
    if (WeakerPlan plan = planWith(metric, names, workload, planner);
        !plan.queries.empty())
      plans.push_back(std::move(plan));
  llvm::sort(plans, [](const WeakerPlan &a, const WeakerPlan &b) {
    return std::pair(a.cost, a.metric) < std::pair(b.cost, b.metric);
  });
  return plans;
}

} // namespace asap
