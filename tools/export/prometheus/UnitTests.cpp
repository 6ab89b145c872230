#include "tools/export/prometheus/UnitTests.h"

#include "passes/frontend/PromQLSpelling.h"
#include "tools/export/prometheus/Files.h"
#include "tools/export/prometheus/TestData.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace asap::prometheus {

using llvm::formatv;

/// A rule alone with the recordings that it needs, so that the metrics of other
/// rules can be its input.
static std::string spellRules(const Plan &plan, const Rewrite &rewrite) {
  std::set<size_t> needed;
  for (std::vector<size_t> pending = rewrite.reads; !pending.empty();) {
    size_t index = pending.back();
    pending.pop_back();
    if (needed.insert(index).second)
      llvm::append_range(pending, plan.recordings[index].reads);
  }
  std::string text = "groups:\n- name: test\n  rules:\n";
  for (size_t index : needed)
    text += spellRule(plan.recordings[index].name,
                      plan.recordings[index].expr.warmUp, 2);
  return text + spellRule("asap_test:new", rewrite.expr.warmUp, 2) +
         spellRule("asap_test:old", *pre::QueryOp(rewrite.query).getText(), 2);
}

static std::string spellSeries(const TestData::Series &series, int64_t last) {
  StringRef metric;
  std::vector<std::string> labels;
  for (const auto &[name, value] : series.labels) {
    if (name == metricNameLabel)
      metric = value;
    else
      labels.push_back(spellLabel(name) + "=" + spellString(value));
  }
  return formatv("  - series: {0}\n    values: '{1}{2}{3}x{4}'\n",
                 spellYaml(spellSelector(metric, labels), 4),
                 spellNumber(series.first), series.slope < 0 ? "-" : "+",
                 spellNumber(std::abs(series.slope)), last);
}

static std::string spellTest(StringRef rulesFile, const TestData &data) {
  // promtool runs the rules at 0 and at each interval, so just once more.
  std::string time = spellDuration(data.time);
  std::string text = formatv("rule_files: [{0}]\nevaluation_interval: {1}\n"
                             "tests:\n- interval: {2}\n  input_series:\n",
                             rulesFile, time, spellDuration(data.interval));
  for (const TestData::Series &series : data.series)
    text += spellSeries(series, data.last);
  text += "  promql_expr_test:\n";
  auto expect = [&](StringRef why, StringRef expr, StringRef samples) {
    text += formatv("  # {0}\n  - expr: {1}\n    eval_time: {2}\n"
                    "    exp_samples: {3}\n",
                    why, expr, time, samples);
  };
  if (data.givesResult)
    expect("The rule as written has a result.", "group(asap_test:old)",
           "[{labels: '{}', value: 1}]");
  expect("The new one has no other series.",
         "asap_test:new unless asap_test:old", "[]");
  expect("Each value is the same, but for the order of a sum, or both are NaN.",
         "asap_test:old unless (asap_test:old == asap_test:new"
         " or abs(asap_test:new / asap_test:old - 1) < 1e-9"
         " or (asap_test:old != asap_test:old"
         " and asap_test:new != asap_test:new))",
         "[]");
  return text;
}

UnitTests UnitTests::of(const Plan &plan) {
  UnitTests tests;
  Paths paths;
  for (const Rewrite &rewrite : plan.rewrites) {
    pre::QueryOp query = rewrite.query;
    if (!query.getGroup())
      continue;
    std::string rules =
        paths.take("tests/rules/", query.getQueryName(), ".yml");
    StringRef name = llvm::sys::path::filename(rules);
    TestData data = TestData::findFor(query);
    tests.files[rules] = spellRules(plan, rewrite);
    tests.files["tests/" + name.str()] = spellTest("rules/" + name.str(), data);
    ++tests.count;
    if (!data.givesResult)
      tests.onlyEmpty.push_back(query);
  }
  return tests;
}

} // namespace asap::prometheus
