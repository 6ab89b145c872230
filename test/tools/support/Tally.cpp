#include "test/tools/support/Tally.h"

#include "dialects/asap/Ops.h"

using namespace mlir;
using llvm::formatv;

namespace asap::test {

/// A plan that claimed a loose guarantee would pass any comparison.
static bool meetsTarget(const runtime::Guarantee &given,
                        pre::AccuracyAttr target) {
  return given.metric == ErrorMetric::Exact ||
         (target.getMetric().value_or(ErrorMetric::Relative) == given.metric &&
          given.error <= target.getError() &&
          given.failure <= target.getFailure());
}

MissCount &MissCount::operator+=(const MissCount &other) {
  values += other.values;
  misses += other.misses;
  expected += other.expected;
  variance += other.variance;
  return *this;
}

double MissCount::allowed() const { return expected + 3 * std::sqrt(variance); }

Status Tally::addQuery(pre::QueryOp query, const runtime::QueryCheck &check,
                       uint64_t evaluations) {
  const auto &[guarantee, found] = check;
  if (!meetsTarget(guarantee, query.getTarget()))
    return fail("has a guarantee that is weaker than its target");
  // Evaluations share panes, so at worst they all miss together.
  double expected = guarantee.failure * double(found.values);
  MissCount count{found.values, found.misses, expected,
                  expected * double(evaluations)};
  if (found.unmatched > 0 || double(count.misses) > count.allowed())
    return fail("is wrong in {0} of {1} values, first {2}", found.misses,
                found.values, found.firstMiss);
  if (guarantee.metric == ErrorMetric::Exact) {
    exactValues += found.values;
  } else {
    approximate += count;
    double &worst = worstShare[guarantee.metric];
    worst = std::max(worst, found.worstError / guarantee.error);
  }
  return {};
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
  out << formatv("{0} workloads, {1} plans, {2} panes merged\n", workloads,
                 plans, panesMerged)
      << formatv("{0} queries were rejected for needing raw data\n", rejected)
      << formatv("{0} exact values agree\n", exactValues)
      << formatv("{0} approximate values, {1} outside their guarantee where "
                 "{2:F0} may be\n",
                 approximate.values, approximate.misses,
                 std::floor(approximate.allowed()));
  for (auto [metric, share] : worstShare)
    out << formatv("the worst {0} error is {1:F2} of its bound\n",
                   nameOf(metric), share);
  if (double(approximate.misses) > approximate.allowed())
    return fail("too many values are outside their guarantee");
  if (exactValues + approximate.values == 0)
    return fail("no value was compared");
  return {};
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
