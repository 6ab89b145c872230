#include "test/tools/input/Fixture.h"

namespace asap::input {
namespace {
using WorkloadFileTest = InputTest;

TEST_F(WorkloadFileTest, AQueryBeatsTheDefaultsKeyByKey) {
  Workload workload =
      readText(R"(queries:
- {promql: a}
- {promql: b, every: 5s, accuracy: {error: 0.2}}
- {sql: c, accuracy: exact}
- {promql: d, accuracy: {metric: l2}})",
               {.every = 1000, .error = 0.1, .metric = Metric::Rank});
  EXPECT_EQ(workload.queries[0].settings.every, 1000);
  EXPECT_EQ(workload.queries[1].settings,
            (Settings{.language = Language::PromQL,
                      .every = 5000,
                      .error = 0.2,
                      .metric = Metric::Rank}));
  EXPECT_TRUE(workload.queries[2].settings.isExact());
  EXPECT_EQ(workload.queries[2].settings.language, Language::SQL);
  EXPECT_EQ(workload.queries[3].settings.error, 0.1);
  EXPECT_EQ(workload.queries[3].settings.metric, Metric::L2);
}

TEST_F(WorkloadFileTest, ReadsNumbersAsTheyAreTyped) {
  for (std::string number :
       {"1000000", "1_000_000", "1e6", "1.0E+6", "'1000000'"})
    EXPECT_EQ(readText("sources: {m: {series: " + number + "}}")
                  .sources.at("m")
                  .series,
              1'000'000);
  for (std::string number :
       {"1,000", "1.000", "1M", "1.5", "-1", "1e30", ".nan"})
    EXPECT_THAT(
        errorsOf("sources:\n m:\n  series: " + number),
        testing::HasSubstr("w.yaml:3:11: error: 'series': expected a whole"));
}

TEST_F(WorkloadFileTest, RefusesBadQueries) {
  auto query = [](const std::string &keys) {
    return "queries: [{promql: a, " + keys + "}]";
  };
  expectErrors({
      {query("evrey: 1m"), "w.yaml:1:23: error: unknown key 'evrey' in a "
                           "query; did you mean 'every'?"},
      {"querys: []", "did you mean 'queries'?"},
      {query("sql: b"), "exactly one of"},
      {"queries: [{name: a}]", "exactly one of"},
      {"queries: [up]", "expected a mapping, found 'up'"},
      {"queries: [{promql: ' '}]", "'promql': must not be empty"},
      {query("every: 60"), "'60' is not a duration"},
      {query("every: 0s"), "expected a duration above 0"},
      {query("phase: 1s"), "'phase' needs 'every'"},
      {query("phase: 1m, every: 1m"), "must be less than 'every' (1m)"},
      {query("range: {span: 1h}"), "'range' needs 'step'"},
      {"queries: [{sql: a, range: {span: 1h, step: 1m}}]", "has no 'range'"},
      {query("predictable: maybe"), "expected true or false"},
      {query("accuracy: 0.01"), "as in {error: 0.01}"},
      {query("accuracy: {metric: rank}"), "'accuracy' needs 'error'"},
      {query("accuracy: {error: 1}"), "1% is 0.01"},
      {query("accuracy: {error: 1%}"), "expected a number"},
      {query("accuracy: {error: -0.1}"), "at least 0"},
      {query("accuracy: {error: 0.1, failure: 1}"), "less than 1"},
      {query("accuracy: {error: 0.1, metric: relativ}"), "mean 'relative'?"},
      {"queries:\n- {name: a, promql: a}\n- {name: a, promql: b}",
       "w.yaml:3:3: error: duplicate query name 'a', first on line 2"},
  });
}

TEST_F(WorkloadFileTest, RefusesBadSources) {
  expectErrors({
      {"sources: {m: {range: {value: [2, 1]}}}", "must be [least, greatest]"},
      {"sources: {m: {range: {value: [1]}}}", "must be [least, greatest]"},
      {"sources: {m: {range: {job: [1, 2]}}}", "unknown key 'job'"},
      {"sources: {m: {series: 1, rows: 1}}", "both a metric's 'series'"},
      {"sources: {t: {columns: a int, time: b}}", "'t' has no column 'b'"},
      {"sources: {t: {columns: 'a int, b'}}", "needs a name and a type"},
      {"sources: {t: {columns: 'a int, A int'}}", "'A' is declared twice"},
      {"sources: {t: {columns: a int, time: a}}", "'a' must be a timestamp"},
      {"sources: {t: {columns: a int, range: {b: [0, 1]}}}", "no column 'b'"},
      {"sources: {t: {rows: 5}}", "needs 'columns' or a CREATE TABLE"},
  });
}

TEST_F(WorkloadFileTest, NeverIgnoresWhatIsNotSupported) {
  expectErrors({
      {"version: 2", "'2' is not supported"},
      {"deployment: {cost: {model: cluster, cpu_second: 1}}", "'cpu_second'"},
      {"deployment: {calibration: c.yaml}", "cannot read"},
      {"deployment: {windows: [hopping]}", "one of tumbling, sliding"},
      {"deployment: {families: kll}", "expected a list, found 'kll'"},
  });
}

} // namespace
} // namespace asap::input
