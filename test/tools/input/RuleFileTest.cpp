#include "test/tools/input/Fixture.h"

namespace asap::input {
namespace {
using RuleFileTest = InputTest;
using testing::HasSubstr;

std::string group(const std::string &keys) {
  return "groups: [{name: g, rules: [{record: r, expr: a}], " + keys + "}]";
}

std::string manifest(const std::string &record) {
  return "{kind: PrometheusRule, spec: {groups: [{name: g, rules: [{record: " +
         record + ", expr: a}]}]}}";
}

TEST_F(RuleFileTest, KeepsWhatARuleMeans) {
  Workload workload = readText(R"(groups:
- name: g
  limit: 7
  labels: {a: group, b: group}
  rules:
  - {record: r, expr: 0.999, labels: {a: 1.0, c: }}
  - {alert: A, expr: r > 1, for: 5m, annotations: {summary: '{{ $value }}'}})");
  const Query &record = workload.queries.at(0), &alert = workload.queries.at(1);
  EXPECT_EQ(record.text, "0.999");
  EXPECT_EQ(record.rule->records, "r");
  EXPECT_EQ(record.rule->limit, 7);
  EXPECT_EQ(record.rule->labels, (std::map<std::string, std::string>{
                                     {"a", "1.0"}, {"b", "group"}, {"c", ""}}));
  EXPECT_EQ(alert.name, "A");
  EXPECT_EQ(alert.rule->records, "");
  EXPECT_EQ(alert.rule->labels.at("a"), "group");
}

TEST_F(RuleFileTest, TheIntervalBeatsTheDefault) {
  auto every = [&](const std::string &keys, const Settings &defaults) {
    return readText(group(keys), defaults).queries.at(0).settings.every;
  };
  EXPECT_EQ(every("", {}), 60'000);
  EXPECT_EQ(every("", {.every = 5000}), 5000);
  EXPECT_EQ(every("interval: 0s", {.every = 5000}), 5000);
  EXPECT_EQ(every("interval: 30s", {.every = 5000}), 30'000);
}

TEST_F(RuleFileTest, ReadsManifestsInEveryWrapping) {
  Workload workload = readText(
      manifest("a") + "\n---\n---\nkind: Service\n---\nkind: List\nitems: [" +
      manifest("b") + "]\n---\n- " + manifest("a"));
  EXPECT_EQ(namesOf(workload), "a b a#2");
  EXPECT_EQ(workload.queries[2].rule->records, "a");
  EXPECT_EQ(workload.queries[2].rule->group, "g#3");
  EXPECT_THAT(log, HasSubstr("note: skipped an empty document"));
  EXPECT_THAT(log,
              HasSubstr("4:1: note: skipped a manifest of kind 'Service'"));
}

TEST_F(RuleFileTest, RejectsRulesOnlyWhereTheGroupChangesTheirMeaning) {
  for (std::string keys :
       {"type: graphite", "tenant: '1'", "source_tenants: [a, b]",
        "extra_filter_labels: {a: b}", "params: {extra_label: [a=b]}"})
    EXPECT_THAT(readText(group(keys)).queries.at(0).rejected,
                HasSubstr("'" + keys.substr(0, keys.find(':')) + "'"));
  for (std::string keys :
       {"query_offset: 0s", "type: prometheus", "concurrency: 2",
        "partial_response_strategy: warn", "params: {nocache: ['1']}"})
    EXPECT_EQ(readText(group(keys)).queries.at(0).rejected, "") << keys;
}

TEST_F(RuleFileTest, AnOffsetMovesTheTimesOfEvaluation) {
  auto phase = [&](const std::string &keys, const Settings &defaults = {}) {
    return readText(group(keys), defaults).queries.at(0).settings.phase;
  };
  for (std::string key : {"query_offset", "evaluation_delay", "eval_delay"})
    EXPECT_EQ(phase(key + ": 10s"), 50'000);
  EXPECT_EQ(phase("query_offset: 2m"), 0);
  EXPECT_EQ(phase("query_offset: 70s, interval: 30s", {.phase = 5000}), 25'000);
  EXPECT_EQ(phase("eval_offset: 5s, eval_delay: 10s"), 5000);
  EXPECT_EQ(readText(group("query_offset: 2m")).queries.at(0).rule->queryOffset,
            120'000);
  expectErrors({{group("query_offset: 1m, evaluation_delay: 2m"), "differs"},
                {group("query_offset: -1m"), "'query_offset'"}});
}

TEST_F(RuleFileTest, AVMRuleIsInMetricsQL) {
  Workload workload =
      readText("kind: VMRuleList\nitems: [{kind: VMRule, spec: {" +
               group("limit: 0") + "}}]");
  EXPECT_EQ(workload.queries.at(0).settings.language, Language::MetricsQL);
}

TEST_F(RuleFileTest, RefusesMalformedRules) {
  auto rule = [](const std::string &keys) {
    return "groups: [{name: g, rules: [{" + keys + "}]}]";
  };
  expectErrors({
      {rule("record: r, exp: a"), "did you mean 'expr'?"},
      {group("intervall: 1m"), "did you mean 'interval'?"},
      {"group: []", "did you mean 'groups'?"},
      {rule("record: r"), "a rule needs 'expr'"},
      {rule("expr: a"), "exactly one of 'record' and 'alert'"},
      {rule("record: r, alert: A, expr: a"), "exactly one of"},
      {rule("record: 'r{a=1}', expr: a"), "takes no braces"},
      {rule("record: r, expr: a, for: 1m"), "'for' is for alerts"},
      {rule("record: r, expr: a, labels: {__name__: b}"), "may not set"},
      {"groups: [{rules: []}]", "a group needs 'name'"},
      {"groups: [{name: g}, {name: g}]", "duplicate group name 'g'"},
      {"name: g\nrules: []", "under 'groups'"},
  });
}

TEST_F(RuleFileTest, NamesAHelmTemplateWhetherOrNotItParses) {
  expectErrors({
      {"groups:\n{{- if .Values.on }}\n- name: g\n{{- end }}",
       "w.yaml:2:1: error: this is an unrendered Helm template"},
      {"groups:\n- name: g\n  rules:\n  - record: r\n"
       "    expr: up{job=\"{{ .Release.Name }}\"}",
       "w.yaml:5:11: error: this is an unrendered Helm template"},
  });
}

} // namespace
} // namespace asap::input
