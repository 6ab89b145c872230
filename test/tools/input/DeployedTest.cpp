// Inputs as they are deployed: in manifests, in a server's configuration, in
// its replies and in its log.

#include "test/tools/input/Fixture.h"

namespace asap::input {
namespace {

using DeployedTest = InputTest;
using testing::HasSubstr;
using testing::Not;

std::string rules(const std::string &name, const std::string &group = "") {
  return "groups: [{name: " + name + group + ", rules: [{record: " + name +
         ", expr: up}]}]";
}

TEST_F(DeployedTest, AConfigMapsFaultyFileDoesNotStopItsOthers) {
  Workload workload = readText(R"(
kind: ConfigMapList
items:
- metadata: {name: alerts, namespace: shop}
  data:
    nginx.conf: "server { listen 80; }"
    bad.yml: "groups: [{name: g, rules: [{expr: up}]}]"
    good.yml: |
      )" + rules("a") + R"(
    board.json: '{"panels": [{"title": "p", "targets": [{"expr": "up"}]}]}'
- metadata: {name: other}
  data: {a: b}
)");
  EXPECT_EQ(namesOf(workload), "a board/p");
  EXPECT_EQ(workload.queries[0].position.str(),
            "w.yaml/shop/alerts/good.yml:1:46");
  EXPECT_THAT(log, HasSubstr("w.yaml/shop/alerts/bad.yml:1:28: warning: "
                             "skipped: a rule needs exactly one of"));
  EXPECT_THAT(log, HasSubstr("note: skipped a ConfigMap with no rules"));
}

TEST_F(DeployedTest, ASkippedObjectIsAWarningOnlyIfItHoldsQueries) {
  for (const char *object :
       {"{kind: ClusterRules, spec: {groups: [{rules: [{expr: up}]}]}}",
        "{kind: PrometheusServiceLevel, spec: {errorQuery: 'sum(m)'}}",
        "{kind: Secret, stringData: {a.yml: '- expr: up'}}",
        "{kind: GrafanaDashboard, spec: {gzipJson: H4sI}}",
        "{kind: ConfigMap, binaryData: {d.json.gz: H4sI}}",
        "{kind: ConfigMap, data: {a: '{kind: ConfigMap, b: {expr: up}}'}}"}) {
    readText(object);
    EXPECT_THAT(log, HasSubstr("warning: skipped")) << object;
  }
  for (const char *object : {"{kind: Service, spec: {query: all}}",
                             "{kind: GrafanaDashboard, spec: {url: x}}"}) {
    readText(object);
    EXPECT_THAT(log, HasSubstr("note: skipped")) << object;
  }
}

TEST_F(DeployedTest, MimirtoolListsEachNamespacesGroups) {
  EXPECT_EQ(namesOf(readText(R"(
rules: [{name: g, rules: [{record: a, expr: up}]}]
empty: []
shop: [{name: g, rules: [{record: b, expr: up}]}])")),
            "a b");
  expectErrors({{"\x1b[33mshop\x1b[0m: []", "--disable-color"}});
}

TEST_F(DeployedTest, AServersConfigurationGivesItsRulesAndTheirTimes) {
  write("etc[1]/prometheus.yml", R"(
global: {evaluation_interval: 15s, rule_query_offset: 5s, external_labels: {site: x}}
rule_files: [rules/*.yml, "*.yml", /nowhere/*.yml])");
  write("etc[1]/rules/a.yml", rules("a"));
  write("etc[1]/rules/b.yml",
        rules("b", ", interval: 1m, query_offset: 0s, "
                   "labels: {s: '{{ $externalLabels.site }}'}"));
  Workload workload =
      read({.paths = {"etc[1]/prometheus.yml"}, .defaults = {.every = 1000}});
  ASSERT_EQ(namesOf(workload), "a b");
  EXPECT_EQ(workload.queries[0].settings.every, 15'000);
  EXPECT_EQ(workload.queries[0].settings.phase, 10'000);
  EXPECT_EQ(workload.queries[1].settings.every, 60'000);
  EXPECT_EQ(workload.queries[1].rule->queryOffset, 0);
  EXPECT_EQ(workload.queries[1].rule->externalLabels->at("site"), "x");
  EXPECT_EQ(workload.deployment.subqueryStep, 15'000);
  EXPECT_THAT(log, HasSubstr("warning: skipped '/nowhere/*.yml'"));

  // The folder reaches each file a second time.
  write("c.yml", rules("c"));
  workload = read({{"etc[1]", "c.yml"}});
  ASSERT_EQ(namesOf(workload), "a b c");
  EXPECT_EQ(workload.queries[2].settings.every, 15'000);
}

TEST_F(DeployedTest, NothingIsGuessedWhereTwoServersDisagree) {
  for (std::string site : {"1", "2"})
    write("d/" + site + ".yml", "{global: {evaluation_interval: " + site +
                                    "m, external_labels: {site: " + site +
                                    "}}, rule_files: [r.yml]}");
  write("d/r.yml", R"(groups: [{name: g, rules: [
    {alert: a, expr: up, labels: {s: "{{ $externalLabels.site }}"}},
    {record: b, expr: 'max_over_time(up[1h:])'}]}])");
  Workload workload = read({{"d"}});
  EXPECT_FALSE(workload.queries[0].rule->externalLabels);
  EXPECT_THAT(workload.queries[1].rejected, HasSubstr("has no step"));
}

TEST_F(DeployedTest, AReplyGivesRulesWithTheirMeasuredTimes) {
  Workload workload = readText(R"({"status": "success", "data": {"groups": [
    {"name": "g", "file": "r.yml", "interval": 0.5, "limit": 3, "rules": [
      {"name": "a:b", "query": "up", "evaluationTime": 0.25, "type": "recording"},
      {"name": "Down", "query": "up == 0", "duration": 600, "keepFiringFor": 30,
       "labels": {"a": "b"}, "alerts": [], "evaluationTime": 0, "type": "alerting"}
    ]}]}})");
  ASSERT_EQ(namesOf(workload), "a:b Down");
  const Query &record = workload.queries[0], &alert = workload.queries[1];
  EXPECT_EQ(record.rule->records, "a:b");
  EXPECT_EQ(record.settings.every, 500);
  EXPECT_EQ(record.measuredSeconds, 0.25);
  EXPECT_EQ(alert.rule->pendingFor, 600'000);
  EXPECT_EQ(alert.rule->keepFiringFor, 30'000);
  EXPECT_EQ(alert.rule->labels.at("a"), "b");
  EXPECT_EQ(alert.rule->limit, 3);
  EXPECT_FALSE(alert.measuredSeconds);
}

TEST_F(DeployedTest, GrafanasAlertsGiveTheQueriesThatTheySend) {
  Workload workload = readText(R"(
apiVersion: 1
groups:
- name: g
  interval: 2m
  rules:
  - title: Slow
    data:
    - {refId: A, datasourceUid: p, relativeTimeRange: {from: 630, to: 30},
       model: {expr: 'rate(m[$__rate_interval])', intervalMs: 15000}}
    - {refId: B, datasourceUid: p, relativeTimeRange: {from: 600, to: 0},
       model: {expr: up, instant: True}}
    - {refId: C, datasourceUid: __expr__, model: {expression: A}}
    - {refId: D, datasourceUid: x1, queryType: instant, model: {expr: 'rate({a="b"}[5m])'}}
  - {title: Paused, isPaused: true, data: [{model: {expr: up}}]}
)");
  ASSERT_EQ(namesOf(workload), "Slow/A Slow/B");
  const Query &graph = workload.queries[0];
  EXPECT_EQ(graph.settings.every, 120'000);
  EXPECT_EQ(graph.settings.phase, 90'000);
  EXPECT_EQ(graph.settings.range, (Range{600'000, 15'000}));
  EXPECT_EQ(graph.variables.at("$__rate_interval"), "1m");
  EXPECT_FALSE(workload.queries[1].settings.range);
  EXPECT_THAT(log, HasSubstr("skipped 1 paused alert"));
  EXPECT_THAT(log, HasSubstr("skipped 1 query of another data source"));
}

/// As Prometheus 2 writes it with the key `ts`, and 3 with `time`.
std::string entry(const std::string &key, int minute, const std::string &query,
                  const std::string &rest = "") {
  std::string time = "\"2024-05-01T12:" + std::to_string(minute) + ":05.000Z\"";
  return "{\"" + key + "\":" + time + R"(,"params":{"end":)" + time +
         R"(,"query":")" + query + R"(","start":)" + time +
         R"(,"step":0},"stats":{"timings":{"evalTotalTime":0.5}})" + rest + "}";
}

TEST_F(DeployedTest, RotatedLogsAreOneStreamOfTraffic) {
  std::string older = "\xEF\xBB\xBF", newer = "level=info msg=ready\n";
  for (int minute = 10; minute < 30; ++minute) {
    std::string &file = minute < 20 ? older : newer;
    std::string key = minute < 20 ? "ts" : "time";
    file += entry(key, minute, "up{pod='" + std::to_string(minute) + "'}") +
            "\r\n\r\n" +
            entry(key, minute, "sum(m)", R"(,"ruleGroup":{"name":"g"})") + "\n";
  }
  write("d/query.log", newer + entry("time", 30, "up").substr(0, 90));
  write("d/other.log", "not a query log");
  write("query.log.1", older);
  Workload workload = read({{"d", "query.log.1"}});
  ASSERT_EQ(namesOf(workload), "query/up g/m");
  const Query &folded = workload.queries[0];
  EXPECT_EQ(folded.text, "up{pod='${pod}'}");
  EXPECT_EQ(folded.position.str(), "d/query.log:2:1");
  EXPECT_EQ(folded.settings.every, 60'000);
  EXPECT_EQ(folded.settings.phase, 5000);
  EXPECT_EQ(folded.measuredSeconds, 0.5);
  EXPECT_THAT(log, HasSubstr("1 line that is cut short"));
  EXPECT_THAT(log, Not(HasSubstr("warning")));

  write("r.yml", rules("g"));
  EXPECT_EQ(namesOf(read({{"d", "r.yml"}})), "g query/up");
  write("bad.log", older + entry("ts", 99, "up") + "\n");
  read({{"bad.log"}});
  EXPECT_THAT(log, HasSubstr("bad.log:31:1: warning: skipped 1 line whose"));
}

} // namespace
} // namespace asap::input
