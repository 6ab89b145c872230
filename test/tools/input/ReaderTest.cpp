#include "test/tools/input/Fixture.h"

namespace asap::input {
namespace {
using ReaderTest = InputTest;
using testing::HasSubstr;

std::string rules(const std::string &record) {
  return "groups: [{name: g, rules: [{record: " + record + ", expr: a}]}]";
}

TEST_F(ReaderTest, IncludesAreRelativeAndPassDefaultsDown) {
  write("a/top.yaml",
        "include: [{path: ../b/mid.yaml, every: 5s, latency: 1s}]\n"
        "queries: [{name: top, promql: a}]");
  write("b/mid.yaml",
        "include: [{path: rules, every: 9s, language: metricsql}]");
  write("b/rules/r.yml", rules("r"));
  Workload workload = read({{"a/top.yaml"}, {}, {.every = 1000, .error = 0.1}});
  EXPECT_EQ(namesOf(workload), "r top");
  EXPECT_EQ(workload.queries[0].position.file, "b/rules/r.yml");
  EXPECT_EQ(workload.queries[0].settings,
            (Settings{.language = Language::MetricsQL,
                      .every = 9000,
                      .latency = 1000,
                      .error = 0.1}));
  EXPECT_EQ(workload.queries[1].settings.every, 1000);
}

TEST_F(ReaderTest, AFileReachedTwiceIsReadOnceWithItsIncludesDefaults) {
  write("a.yml", rules("r"));
  std::filesystem::create_symlink("a.yml", "link.yml");
  write("z.yaml", "include: [., {path: a.yml, every: 5s}]");
  Workload workload = read({{".", "a.yml"}});
  EXPECT_EQ(namesOf(workload), "r");
  EXPECT_EQ(workload.queries[0].settings.every, 5000);
}

TEST_F(ReaderTest, RefusesBadIncludes) {
  write("r.yml", rules("r"));
  write("back.yaml", "include: [w.yaml]");
  write("ir.mlir", "");
  for (int i = 0; i < 70; ++i)
    write(std::to_string(i), "include: ['" + std::to_string(i + 1) + "']");
  expectErrors({
      {"include: [back.yaml]", "back.yaml:1:11: error: includes form a cycle: "
                               "w.yaml -> back.yaml -> w.yaml"},
      {"include: [gone.yml]", "w.yaml:1:11: error: cannot read 'gone.yml'"},
      {"include: [{every: 1m}]", "an include needs 'path'"},
      {"include: ['0']", "includes nest more than 64 deep"},
      {"include:\n- {path: r.yml, every: 1s}\n- {path: r.yml, every: 2s}",
       "w.yaml:3:10: error: the defaults for 'r.yml' conflict with those at "
       "w.yaml:2:10"},
      {"include: [{path: r.yml, range: {span: 1h, step: 1m}}]", "one instant"},
      {"include: [{path: ir.mlir, every: 1m}]", "do not apply to the IR"},
  });
}

TEST_F(ReaderTest, AFolderIsReadInOrderAndSaysWhatItSkips) {
  write("d/b.yml", rules("b"));
  write("d/a/deep.YAML", rules("a"));
  write("d/c.rules", rules("c"));
  write("d/.hidden/x.yml", rules("x"));
  write("d/README.md", "{");
  write("d/prometheus.yml", "scrape_configs: []");
  write("d/board.json", R"({"panels": 3})");
  write("d/q.sql", "SELECT 1");
  std::filesystem::create_directory_symlink("..", "d/a/loop");
  EXPECT_EQ(namesOf(read({{"d"}})), "a b c q");
  EXPECT_EQ(log,
            "d/prometheus.yml:1:1: note: skipped a document that is "
            "neither a workload nor rules\n"
            "d/board.json:1:12: warning: skipped: 'panels': expected a list, "
            "found '3'\n");
  for (const char *named : {"d/board.json", "d/prometheus.yml"})
    EXPECT_FALSE(tryRead({{named}})) << named;
}

TEST_F(ReaderTest, AMadeUpNameNeverDisplacesAWrittenOne) {
  write("a.yaml", "queries: [{promql: a}, {name: r, promql: a}]");
  write("b.yml", rules("r"));
  write("c.yaml", "queries: [{name: q1, promql: a}, {name: 'r#2', promql: a}]");
  EXPECT_EQ(namesOf(read({{"."}, {{Language::PromQL, "up"}}})),
            "q1#2 r r#3 q1 r#2 q6");
}

TEST_F(ReaderTest, FactsAddUpAndMustAgree) {
  write("a.yaml", "sources: {m: {series: 5, distinct: {job: 2}}}\n"
                  "deployment: {families: [a, b], raw_data: false}");
  write("b.yaml", "sources: {m: {series: 5, interval: 1s}}\n"
                  "deployment: {families: [b, a]}");
  Source source = read({{"."}}).sources.at("m");
  EXPECT_EQ(source.distinct.at("job"), 2);
  EXPECT_EQ(source.interval, 1000);

  write("c.yaml", "sources: {m: {distinct: {job: 3}}}\n"
                  "deployment: {raw_data: true}");
  EXPECT_FALSE(tryRead({{"a.yaml", "c.yaml"}}));
  EXPECT_THAT(log, HasSubstr("c.yaml:1:31: error: 'job' conflicts with the "
                             "value at a.yaml:1:42"));
  EXPECT_THAT(log, HasSubstr("c.yaml:2:24: error: 'raw_data' conflicts with "
                             "the value at a.yaml:2:42"));
}

} // namespace
} // namespace asap::input
