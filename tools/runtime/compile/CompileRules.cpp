// Works out what each rule writes, and which selectors may read that.

#include "dialects/pre/AlertMetrics.h"
#include "dialects/pre/Expr.h"
#include "passes/frontend/Origin.h"
#include "tools/runtime/compile/Compiler.h"
#include "tools/runtime/compile/Expressions.h"
#include "tools/runtime/replay/Alerts.h"

namespace asap::runtime {

void Compiler::describeRule(pre::QueryOp op, Query &query) {
  if (op.getLabels())
    query.labels = labelsOf(op.getLabelsAttr());
  LabelSet fixed;
  for (const auto &[name, value] : query.labels)
    if (!op.getAlert() || LabelTemplate::isConstant(value))
      setLabel(fixed, name, value);
  auto addOutput = [&](std::string_view metric) {
    setLabel(fixed, metricNameLabel, metric);
    query.outputs.push_back({fixed});
  };
  if (op.getRecords()) {
    query.records = op.getRecords()->str();
    addOutput(query.records);
  } else if (op.getAlert()) {
    query.alert = {op.getAlertName().value_or(op.getQueryName()).str(),
                   op.getPendingFor().value_or(0),
                   op.getKeepFiringFor().value_or(0), queryOffsetOf(op),
                   externalLabelsOf(op)};
    setLabel(fixed, alertNameLabel, query.alert->name);
    setLabel(fixed, alertStateLabel, "");
    for (std::string_view metric : pre::alertMetrics)
      addOutput(metric);
  }
}

namespace {
/// One term of a selector's condition, and the labels that it tests.
struct Matcher {
  std::vector<llvm::StringRef> labels;
  LabelTest test;

  explicit Matcher(pre::ExprAttr term) : test(compileTest(term)) {
    pre::anyPart(term, [&](pre::ExprAttr part) {
      if (pre::ColumnAttr column = part.asColumn())
        labels.push_back(column.getName());
      return false;
    });
  }

  /// Whether it fails on every series that has at least these labels.
  bool rulesOut(const LabelSet &known) const {
    auto isKnown = [&](llvm::StringRef name) {
      return !labelValue(known, name).empty();
    };
    return llvm::all_of(labels, isKnown) && !test(known);
  }
};
} // namespace

void Compiler::linkRules() {
  // All outputs are also listed under no name, for selectors that give none.
  llvm::StringMap<std::vector<RuleOutput *>> outputs;
  for (Query &query : program.queries)
    for (RuleOutput &output : query.outputs) {
      outputs[labelValue(output.labels, metricNameLabel)].push_back(&output);
      outputs[""].push_back(&output);
    }
  for (const auto &[key, scan] : scans) {
    auto named = outputs.find(scan->metric.value_or(""));
    if (named == outputs.end())
      continue;
    std::vector<Matcher> matchers;
    for (pre::ExprAttr term :
         pre::conjunctsOf(llvm::cast_if_present<pre::ExprAttr>(key.second)))
      matchers.emplace_back(term);
    for (RuleOutput *output : named->second)
      if (llvm::none_of(matchers, [&](const Matcher &matcher) {
            return matcher.rulesOut(output->labels);
          }))
        output->readers.push_back(scan);
  }
}

} // namespace asap::runtime
