#include "test/tools/input/Fixture.h"
#include "tools/input/Limits.h"

#include <random>

namespace asap::input {
namespace {
using YamlTest = InputTest;

std::string repeat(const std::string &text, size_t times) {
  std::string result;
  for (size_t i = 0; i < times; ++i)
    result += text;
  return result;
}

TEST_F(YamlTest, PositionIsOfTheFirstCharacterOfTheText) {
  struct Case {
    std::string value, position, text;
  };
  for (const Case &c :
       std::vector<Case>{{"up", "2:11", "up"},
                         {"'up'", "2:12", "up"},
                         {"&a !!str \"up\"", "2:21", "up"},
                         {"\n    up", "3:5", "up"},
                         {"|\n    a\n     + b\n", "3:5", "a\n + b"},
                         {"|- # why\n\n\n      a\n", "5:7", "a"},
                         {"|2\n      a\n    + b", "3:5", "  a\n+ b"},
                         {"&a >\n    a\n    + b\n", "3:5", "a + b"}}) {
    std::string clean = "queries:\n- promql: " + c.value, windows = "\uFEFF";
    for (char letter : clean)
      windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    for (const std::string &file : {clean, windows}) {
      Query query = readText(file).queries.at(0);
      EXPECT_EQ(query.position.str(), "w.yaml:" + c.position) << file;
      EXPECT_EQ(query.text, c.text) << file;
    }
  }
}

TEST_F(YamlTest, OwnKeysBeatMergedOnesAndEarlierMergesLaterOnes) {
  Workload workload = readText(R"(queries:
- &a {promql: a, every: 1s}
- &b {promql: b, every: 2s, latency: 3s}
- {promql: c, <<: [*a, *b]}
- {<<: *b, every: 4s})");
  EXPECT_EQ(workload.queries[2].text, "c");
  EXPECT_EQ(workload.queries[2].settings.every, 1000);
  EXPECT_EQ(workload.queries[2].settings.latency, 3000);
  EXPECT_EQ(workload.queries[3].text, "b");
  EXPECT_EQ(workload.queries[3].settings.every, 4000);
}

TEST_F(YamlTest, AQuotedMergeKeyIsAnOrdinaryKey) {
  using Labels = std::map<std::string, std::string>;
  auto labelsOf = [&](const std::string &labels) {
    return readText("groups: [{name: g, rules: [{record: r, expr: a, labels: " +
                    labels + "}]}]")
        .queries.at(0)
        .rule->labels;
  };
  EXPECT_EQ(labelsOf(R"({"<<": x})"), (Labels{{"<<", "x"}}));
  EXPECT_EQ(labelsOf("{!!str <<: x}"), (Labels{{"<<", "x"}}));
  EXPECT_EQ(labelsOf("{'<<': x, <<: {a: y}}"),
            (Labels{{"<<", "x"}, {"a", "y"}}));
  EXPECT_EQ(labelsOf("{!!merge <<: {a: y}}"), (Labels{{"a", "y"}}));
  expectErrors(
      {{R"({"queries": [{"<<": {"promql": "a"}}]})", "unknown key '<<'"}});
}

TEST_F(YamlTest, ACarriageReturnAloneEndsALineAndItsComment) {
  Workload workload =
      readText("# ours\rqueries:\r- promql: a # first\r- promql: b\r\n");
  ASSERT_EQ(workload.queries.size(), 2);
  EXPECT_EQ(workload.queries[1].position.str(), "w.yaml:4:11");
}

TEST_F(YamlTest, ReadsJson) {
  Query query =
      readText(
          "{\n\t\"queries\":[{\"promql\":\"a{b=\\\"c\\\"}\",\"every\":null}]}")
          .queries.at(0);
  EXPECT_EQ(query.text, "a{b=\"c\"}");
  EXPECT_EQ(query.settings.every, std::nullopt);
}

TEST_F(YamlTest, ReadsJsonSurrogatePairs) {
  EXPECT_EQ(readText(R"({"queries": [{"sql": "\ud83d\uDE00 \\ud83d \u00e9"}]})")
                .queries.at(0)
                .text,
            "\U0001F600 \\ud83d \u00e9");
}

TEST_F(YamlTest, JsonKeepsItsPositionsAndItsOwnErrors) {
  EXPECT_EQ(readText(R"({"queries": [{"name": "\ud83d\ude00", "every": "1m"
    , "promql" : "a"},]})")
                .queries.at(0)
                .position.str(),
            "w.yaml:2:19");
  write("w.json", "{\"queries\": [\n  {\"promql\": \"a\" \"name\": \"b\"}]}");
  EXPECT_FALSE(tryRead({{"w.json"}}));
  EXPECT_THAT(log,
              testing::StartsWith(
                  "w.json:2:18: error: this is not JSON: missing a comma"));
  expectErrors(
      {{"{\"a\": 1,\n \"a\": 2}", "w.yaml:2:2: error: duplicate key"}});
}

TEST_F(YamlTest, RefusesMalformedText) {
  expectErrors({
      {"```yaml\nqueries: []\n```", "remove the Markdown fence"},
      {"{\n// ours\n\"queries\": []}", "has '//' comments"},
      {"queries: [{promql: a, <<: {}, <<: {}}]", "duplicate key '<<'"},
      {"version: 1\nqueries:\u00A0[]\narrival: mixed", "no-break space"},
      {"queries:\n\t- promql: a", "indented with a tab"},
      {"queries: []\nqueries: []",
       "w.yaml:2:1: error: duplicate key 'queries', first on line 1"},
      {"queries:\n- promql: \"a\n- promql: b\n", "w.yaml:2:3: error: a quote"},
      {", a", "unexpected character"},
      {"queries: &a [*a]", "inside its own anchor"},
      {"queries: [{<<: 1}]", "'<<' merges a mapping"},
      {"queries: [{promql: !env Q}]", "the tag '!env' is not supported"},
      {"queries:\n- promql: {{ x }}",
       "w.yaml:2:11: error: a value that starts"},
      {"queries: [{promql: rate(a[5m])}]", "must be in quotes"},
      {"queries:\n- promql: {job=\"a\"}", "must be in quotes"},
      {"queries:\n- promql: caf\xE9 + 1", "is not UTF-8"},
  });
}

TEST_F(YamlTest, RefusesWhatPassesALimit) {
  std::string bomb = "a0: &a0 [x, x]\n", chain = "a0: &a0 x\n";
  for (int i = 1; i < 70; ++i) {
    std::string name = "a" + std::to_string(i);
    std::string alias = "*a" + std::to_string(i - 1);
    bomb += name + ": &" + name + " [" + alias + ", " + alias + "]\n";
    chain += name + ": &" + name + " [" + alias + "]\n";
  }
  expectErrors({
      {bomb, "more than 2000000 values"},
      {"[" + repeat("1,", maxValues),
       "w.yaml:1:4000001: error: the file has more than"},
      {chain, "nest more than 64 deep"},
      {"a: &a " + repeat("x", 100'000) + "\nb: [" + repeat("*a, ", 700) + "]",
       "64 MiB of text"},
      {repeat("[", 65) + repeat("]", 65), "nest more than 64 deep"},
      {repeat("[", 1'000'000), "nest more than 64 deep"},
      {std::string(maxTextBytes + 1, '#'), "larger than the limit of 16 MiB"},
      {"queries: [&q {promql: a}" + repeat(", *q", maxQueries) + "]",
       "at most 100000 queries"},
  });
}

TEST_F(YamlTest, ADamagedFileIsReadOrGetsAnErrorThatNamesIt) {
  const std::string sample =
      R"(sources: {m: {series: 5, range: {value: [0, 1]}}}
queries:
- &q {promql: "m", every: 1m, range: {span: 1h, step: 1m}}
- <<: *q
  accuracy: {error: 0.1}
---
kind: PrometheusRule
spec:
  groups:
  - name: g
    rules:
    - record: r
      expr: |
        m
)";
  const std::string letters = "{}[]:,-&*!|>'\"#?\n \t~";
  std::seed_seq seed = {1};
  std::mt19937 random(seed);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = sample;
    for (int edit = 0; edit < 2; ++edit) {
      size_t at = random() % text.size(), length = random() % 4;
      text.replace(at, length, 1, letters[random() % letters.size()]);
    }
    EXPECT_THAT(
        errorsOf(text),
        testing::AnyOf("no error",
                       testing::ContainsRegex("w.yaml:[0-9]+:[0-9]+: error: ")))
        << text;
  }
}

} // namespace
} // namespace asap::input
