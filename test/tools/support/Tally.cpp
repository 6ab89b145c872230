#include "test/tools/support/Tally.h"

#include "dialects/asap/Ops.h"

using namespace mlir;
using llvm::formatv;

namespace asap::test {

Status Tally::addQuery(const runtime::QueryCheck &check) {
  if (check.guarantee.metric != ErrorMetric::Exact) {
    double &worst = worstShare[check.guarantee.metric];
    worst =
        std::max(worst, check.comparison.worstError / check.guarantee.error);
  }
  return verdict.add(check);
}

void Tally::addWorkload(ArrayRef<Module> candidates) {
  ++workloads;
  plans += candidates.size();
  for (const Module &plan : candidates) {
    std::set<std::string> used;
    for (Operation &op : plan.get())
      if (auto rule = op.getAttrOfType<StringAttr>(ruleAttrName))
        used.insert(rule.str());
    for (const std::string &rule : used)
      ++plansByRule[rule];
  }
  for (const Rule &rule : planner.rules())
    if (rule.replaces &&
        std::exchange(firings[rule.name], rule.firings) < rule.firings)
      plansByRule[rule.name] += candidates.size();
}

Status Tally::finish(llvm::raw_ostream &out) const {
  const runtime::MissCount &approximate = verdict.approximate;
  out << formatv("{0} workloads, {1} plans, {2} panes merged\n", workloads,
                 plans, panesMerged)
      << formatv("{0} queries were rejected for needing raw data\n", rejected)
      << formatv("{0} exact values agree\n", verdict.exactValues)
      << formatv("{0} approximate values, {1} outside their guarantee where "
                 "{2:F0} may be\n",
                 approximate.values, approximate.misses,
                 std::floor(approximate.allowed()));
  for (auto [metric, share] : worstShare)
    out << formatv("the worst {0} error is {1:F2} of its bound\n",
                   nameOf(metric), share);
  return verdict.finish();
}

std::vector<std::string> Tally::listRules(llvm::raw_ostream &out) const {
  std::vector<std::string> unused;
  for (const Rule &rule : planner.rules()) {
    if (rule.stage == Stage::Export)
      continue;
    auto count = plansByRule.find(rule.name);
    if (count == plansByRule.end())
      unused.push_back(rule.name);
    out << formatv("{0,8} plans use {1}, which fired {2} times\n",
                   count == plansByRule.end() ? 0 : count->second, rule.name,
                   rule.firings);
  }
  return unused;
}

} // namespace asap::test
