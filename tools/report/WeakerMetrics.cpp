#include "tools/report/WeakerMetrics.h"

#include "passes/pass1/Budgets.h"

#include <map>

using namespace mlir;

namespace asap {

using pre::AccuracyAttr;

static constexpr llvm::StringLiteral attrName = "asap.weaker_plans";

/// Null if the queries called `names` gain no estimate by stating `metric`.
static DictionaryAttr planWith(ErrorMetric metric,
                               const DenseSet<StringAttr> &names,
                               ModuleOp workload, const Planner &planner) {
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

  SmallVector<Attribute> estimated;
  for (auto query : copy->getOps<pre::QueryOp>())
    if (names.contains(query.getQueryNameAttr()) && query.getGuarantee() &&
        query.getGuarantee()->getMetric() == metric)
      estimated.push_back(query.getQueryNameAttr());
  if (estimated.empty())
    return {};
  Builder builder(workload);
  return builder.getDictionaryAttr(
      {{"metric", builder.getStringAttr(nameOf(metric))},
       {"cost", (*copy->getOps<PlanOp>().begin()).getCostAttr()},
       {"queries", builder.getArrayAttr(estimated)}});
}

void tryWeakerMetrics(ModuleOp workload, const Planner &planner) {
  GuaranteeAnalysis accuracy(workload);
  std::map<ErrorMetric, DenseSet<StringAttr>> queriesByMetric;
  for (auto query : workload.getOps<pre::QueryOp>())
    for (ErrorMetric metric : weakerMetricsFor(query, accuracy))
      queriesByMetric[metric].insert(query.getQueryNameAttr());

  SmallVector<Attribute> outcomes;
  for (const auto &[metric, names] : queriesByMetric)
    if (DictionaryAttr outcome = planWith(metric, names, workload, planner))
      outcomes.push_back(outcome);
  workload->setAttr(attrName, Builder(workload).getArrayAttr(outcomes));
}

SmallVector<WeakerPlan> weakerPlansOf(ModuleOp plan) {
  SmallVector<WeakerPlan> plans;
  if (auto outcomes = plan->getAttrOfType<ArrayAttr>(attrName))
    for (auto outcome : outcomes.getAsRange<DictionaryAttr>())
      plans.push_back(
          {*parseErrorMetric(outcome.getAs<StringAttr>("metric").getValue()),
           outcome.getAs<FloatAttr>("cost").getValueAsDouble(),
           outcome.getAs<ArrayAttr>("queries")});
  llvm::sort(plans, [](const WeakerPlan &a, const WeakerPlan &b) {
    return std::pair(a.cost, a.metric) < std::pair(b.cost, b.metric);
  });
  return plans;
}

} // namespace asap
