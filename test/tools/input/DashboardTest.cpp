#include "test/tools/input/Fixture.h"

#include "dialects/pre/Duration.h"

namespace asap::input {
namespace {
using testing::HasSubstr;
using testing::Not;

/// JSON, written with single quotes and with backquotes for escaped quotes.
std::string json(std::string_view text) {
  std::string result;
  for (char c : text)
    result += c == '\'' ? "\"" : c == '`' ? "\\\"" : std::string(1, c);
  return result;
}

class DashboardTest : public InputTest {
protected:
  Workload readBoard(const std::string &keys, Inputs inputs = {}) {
    write("d.json", json("{" + keys + "}"));
    inputs.paths = {"d.json"};
    return read(inputs);
  }

  static std::string panel(const std::string &expr,
                           const std::string &keys = "",
                           const std::string &targetKeys = "") {
    return "{" + keys + "'title': 'p', 'targets': [{" + targetKeys +
           "'expr': '" + expr + "'}]}";
  }

  static std::string filled(const Query &query) {
    if (!query.rejected.empty())
      return query.rejected;
    auto text = promql::Interpolation::of(query.text, query.variables);
    return text ? text->getText() : text.error().message;
  }

  std::string textsOf(const std::string &keys, const Inputs &inputs = {}) {
    std::string texts;
    for (const Query &query : readBoard(keys, inputs).queries)
      texts += (texts.empty() ? "" : " ") + filled(query);
    return texts;
  }

  /// `expr` on a dashboard whose variable `v` has these keys.
  std::string withVariable(const std::string &keys, const std::string &expr,
                           const Inputs &inputs = {}) {
    return textsOf("'templating': {'list': [{'name': 'v', " + keys +
                       "}]}, 'panels': [" + panel(expr) + "]",
                   inputs);
  }
};

TEST_F(DashboardTest, FindsPanelsWhereverTheyAre) {
  EXPECT_EQ(textsOf("'title': 't', 'rows': [{'panels': [" + panel("a") + "]}]"),
            "a");
  EXPECT_EQ(textsOf("'meta': {}, 'dashboard': {'panels': [" + panel("a") +
                    ", {'type': 'row', 'panels': [" + panel("b") + "]}]}"),
            "a b");
  EXPECT_EQ(
      textsOf("'kind': 'Dashboard', 'spec': {'panels': [" + panel("a") + "]}"),
      "a");
  EXPECT_EQ(textsOf("'__elements': {'u': {'model': " + panel("a") +
                    "}}, 'panels': [{'libraryPanel': {'uid': 'u'}}, "
                    "{'libraryPanel': {'uid': 'other'}}]"),
            "a");
  EXPECT_THAT(log, HasSubstr("1 library panel that the file does not hold"));
  expectErrors({{json("{'panels': 3}"), "'panels': expected a list"},
                {json("{'panels': [], 'refresh': 'often'}"), "'refresh'"}});
}

TEST_F(DashboardTest, SkipsAndCountsWhatDoesNotRun) {
  Workload workload = readBoard(R"('panels': [{'title': ' a\n b', 'targets': [
      {'refId': 'A', 'expr': 'a'}, {'refId': 'B', 'expr': 'b', 'hide': true},
      {'refId': 'C', 'expr': ' '}, {'refId': 'D'},
      {'refId': 'E', 'expr': 'e', 'hide': true},
      {'refId': 'F', 'datasource': {'type': '__expr__'}, 'expression': '$E*2'},
      {'refId': 'G', 'expr': 'g', 'instant': true, 'range': true}]}])");
  EXPECT_EQ(namesOf(workload), "d/a b/A d/a b/E d/a b/G d/a b/G/instant");
  EXPECT_TRUE(workload.queries[2].settings.range);
  EXPECT_FALSE(workload.queries[3].settings.range);
  EXPECT_THAT(log,
              HasSubstr("d.json: note: skipped 1 hidden target, 2 empty "
                        "targets, 1 target of the data source '__expr__'"));
}

TEST_F(DashboardTest, KnowsEveryFormOfDatasource) {
  auto languageOf = [&](const std::string &shared, const std::string &own) {
    Workload workload = readBoard(
        "'__inputs': [{'name': 'DS_A', 'pluginId': 'loki'}, "
        "{'name': 'DS_B', 'pluginId': 'prometheus'}], 'templating': {'list': ["
        "{'name': 'logs', 'type': 'datasource', 'query': 'loki'}, "
        "{'name': 'ds', 'type': 'datasource', 'query': 'prometheus'}]}, "
        "'panels': [" +
        panel("a", "'datasource': " + shared + ",",
              "'datasource': " + own + ",") +
        "]");
    return workload.queries.empty()
               ? "skipped"
               : spell(*workload.queries[0].settings.language).str();
  };
  for (const char *source :
       {"null", "'Thanos'", "'$ds'", "'${DS_B}'", "{'uid': '${ds}'}",
        "{'type': 'prometheus', 'uid': 'loki-metrics'}", "{'uid': 'P180'}"}) {
    EXPECT_EQ(languageOf(source, "null"), "promql") << source;
    EXPECT_EQ(languageOf("'-- Mixed --'", source), "promql") << source;
  }
  for (const char *source :
       {"'Loki'", "'$logs'", "'${DS_A}'", "{'uid': '[[logs]]'}",
        "{'type': 'loki'}", "'-- Grafana --'",
        "{'type': 'datasource', 'uid': '-- Dashboard --'}",
        "{'type': 'camptocamp-prometheus-alertmanager-datasource'}",
        "{'type': 'victoriametrics-logs-datasource'}"}) {
    EXPECT_EQ(languageOf(source, "null"), "skipped") << source;
    EXPECT_THAT(log, HasSubstr("1 target of the data source"));
    EXPECT_EQ(
        languageOf("{'type': 'datasource', 'uid': '-- Mixed --'}", source),
        "skipped")
        << source;
  }
  EXPECT_EQ(
      languageOf("{'type': 'victoriametrics-metrics-datasource'}", "null"),
      "metricsql");
}

TEST_F(DashboardTest, TheRefreshBeatsTheDefault) {
  auto every = [&](const std::string &refresh, const Settings &defaults) {
    return readBoard("'refresh': " + refresh + ", 'panels': [" + panel("a") +
                         "]",
                     {.defaults = defaults})
        .queries.at(0)
        .settings.every;
  };
  EXPECT_EQ(every("'30s'", {.every = 5000}), 30'000);
  EXPECT_THAT(log, Not(HasSubstr("does not refresh")));
  EXPECT_EQ(every("''", {.every = 5000}), 5000);
  EXPECT_EQ(every("'1s'", {}), 5000);
  EXPECT_EQ(every("'auto'", {}), 10'000);
  EXPECT_EQ(every("false", {}), std::nullopt);
  EXPECT_THAT(log, HasSubstr("does not refresh"));
}

TEST_F(DashboardTest, ComputesIntervalsAsGrafanaDoes) {
  auto intervals = [&](const std::string &from, const std::string &keys,
                       const std::string &targetKeys = "",
                       const std::string &to = "now") {
    Query query =
        readBoard(
            "'time': {'from': '" + from + "', 'to': '" + to +
            "'}, 'templating': {'list': [{'name': 'v', 'type': 'custom', "
            "'query': '30s,1m'}]}, 'panels': [" +
            panel("$__range $__interval ${__rate_interval}", keys, targetKeys) +
            "]")
            .queries.at(0);
    return filled(query) +
           (query.settings.range
                ? " step " + formatDuration(query.settings.range->step)
                : "");
  };
  EXPECT_EQ(intervals("now-15m", ""), "900s 15s 1m step 15s");
  EXPECT_EQ(intervals("now-24h", "'gridPos': {'w': 24},"),
            "86400s 1m 75s step 1m");
  EXPECT_EQ(intervals("now-24h", "'span': 3,"), "86400s 2m 135s step 2m");
  EXPECT_EQ(intervals("now-7d", "'maxDataPoints': 100,"),
            "604800s 2h 7215s step 2h");
  // A panel's minimum is not the scrape interval, and a target's is.
  EXPECT_EQ(intervals("now-1h", "'interval': '>2m',"), "3600s 2m 135s step 2m");
  EXPECT_EQ(intervals("now-1h", "", "'interval': '$v',"),
            "3600s 30s 2m step 30s");
  EXPECT_EQ(intervals("now-1h", "", "'interval': '45', 'intervalFactor': 2,"),
            "3600s 1m 3m step 90s");
  EXPECT_EQ(intervals("now-1h", "", "'interval': '$__rate_interval',"),
            "3600s 1m 1m step 1m");
  EXPECT_EQ(intervals("now-7d", "'timeFrom': '1h',"), "3600s 15s 1m step 15s");
  EXPECT_EQ(intervals("now-1h", "", "'interval': '$__rate_interval_ms',"),
            "3600s 15s 1m step 15s");
  // 45s is halfway between two round intervals.
  EXPECT_EQ(intervals("now-1h", "'maxDataPoints': 80,", "'interval': '15s',"),
            "3600s 30s 75s step 30s");
  EXPECT_THAT(intervals("now/d", ""), HasSubstr("86400s"));
  EXPECT_THAT(log, Not(HasSubstr("does not end now")));
  EXPECT_THAT(intervals("now-1d/d", "", "", "now-1d/d"), HasSubstr("86400s"));
  EXPECT_THAT(log, HasSubstr("does not end now"));
  EXPECT_THAT(
      intervals("2024-03-01T00:00:00.000Z", "", "", "2024-03-01 02:00:00"),
      HasSubstr("7200s"));
  EXPECT_THAT(intervals("1000000", "'timeFrom': '1h',", "", "8200000"),
              HasSubstr("7200s"));
  EXPECT_THAT(intervals("yesterday", ""),
              HasSubstr("'yesterday' is not a time"));
  EXPECT_THAT(intervals("now+1h", ""), HasSubstr("must last from 1ms"));
  EXPECT_THAT(intervals("now-1h", "'interval': 'soon',"),
              HasSubstr("its panel's 'interval'"));
}

TEST_F(DashboardTest, WritesVariablesInEverySyntax) {
  std::string two = "'multi': true, 'current': {'value': ['a.b', 'c']}";
  for (auto [written, value] :
       {std::pair{"$v", R"((a\\.b|c))"},
        {"${v}", R"((a\\.b|c))"},
        {"[[v]]", R"((a\\.b|c))"},
        {"${v:pipe}", "a.b|c"},
        {"[[v:csv]]", "a.b,c"},
        {"${v:regex}", R"((a\.b|c))"},
        {"$1|${1}|$^|[[:alpha:]]|$vv", "$1|${1}|$^|[[:alpha:]]|$vv"}})
    EXPECT_EQ(withVariable(two, "m{l=~`" + std::string(written) + "`}"),
              "m{l=~\"" + std::string(value) + "\"}");
  EXPECT_THAT(log, HasSubstr("no variable is declared for 'vv'"));
  EXPECT_EQ(withVariable("'current': {'value': 'a.`'}", "m{l=`$v`} # $w"),
            R"(m{l="a.\""} # $w)");
  EXPECT_EQ(withVariable("'current': {'value': '5m'}", "m[[[v]]]"), "m[5m]");
  EXPECT_EQ(withVariable("'current': {'value': 'l=`a`'}", "m{$v}"),
            "m{l=\"a\"}");
  EXPECT_THAT(withVariable(two, "${v:lucene}"), HasSubstr("format 'lucene'"));
}

TEST_F(DashboardTest, TakesTheValueThatGrafanaWould) {
  std::string all = "'includeAll': true, 'current': {'value': ['$__all']}";
  EXPECT_EQ(withVariable(all + ", 'allValue': '.*'", "$v"), ".*");
  auto allOf = [&](const std::string &other, const std::string &expr) {
    return withVariable(all + ", 'allValue': '$w-.*$'}, {'name': 'w', " + other,
                        expr);
  };
  EXPECT_EQ(allOf("'current': {'value': 'eu'}", "m{l=~`$v`}"),
            "m{l=~\"eu-.*$\"}");
  EXPECT_THAT(allOf("'current': {}", "$v"), HasSubstr("has no value"));
  EXPECT_EQ(withVariable(all + ", 'options': [{'value': '$__all'}, {'value': "
                               "'a'}, {'value': 'b'}]",
                         "$v"),
            "(a|b)");
  EXPECT_EQ(withVariable(all, "m{l=~`$v`}"), "m{l=~\".+\"}");
  EXPECT_THAT(log, HasSubstr("'All' is saved without its options for 'v'"));
  EXPECT_EQ(withVariable(R"('type': 'custom', 'query': 'A : a\\,b, c')", "$v"),
            "a,b");
  EXPECT_EQ(withVariable("'type': 'constant', 'query': '7'", "$v"), "7");
  EXPECT_EQ(withVariable("'type': 'interval', 'auto_count': 10, 'current': "
                         "{'value': '$__auto_interval_v'}",
                         "$v"),
            "30m");
  for (const char *expr : {"topk($v, m)", "{__name__=`$v`}", "f(`$v`)"})
    EXPECT_THAT(withVariable("'type': 'query', 'current': {}", expr),
                HasSubstr("the variable 'v' has no value"));
  EXPECT_THAT(withVariable("'type': 'adhoc', 'filters': [{'key': 'a'}]", "m"),
              HasSubstr("the ad hoc filter 'v'"));
  EXPECT_THAT(
      withVariable("'type': 'groupby', 'current': {'value': ['a']}", "m"),
      HasSubstr("the Group by variable 'v'"));
  EXPECT_EQ(withVariable("'type': 'groupby', 'current': {'value': []}", "m"),
            "m");
}

TEST_F(DashboardTest, GivenValuesBeatSavedOnes) {
  Inputs inputs;
  for (const char *binding : {"v=a=b", "w=1", "w=2", "__range=1d", "vv="})
    EXPECT_TRUE(inputs.addVariable(binding));
  EXPECT_EQ(withVariable("'current': {'value': 'x'}", "$v $w $__range", inputs),
            "a=b (1|2) 1d");
  EXPECT_THAT(log,
              HasSubstr("no input has a variable 'vv'; did you mean 'v'?"));
  for (const char *binding : {"v", "$v=1", "=1", "a b=1"})
    EXPECT_FALSE(inputs.addVariable(binding)) << binding;
}

TEST_F(DashboardTest, RepeatsPanelsAndRows) {
  EXPECT_EQ(
      textsOf(
          "'templating': {'list': [{'name': 'v', 'multi': true, 'current': "
          "{'value': ['a', 'b']}}, {'name': 'w', 'type': 'custom', 'query': "
          "'1,2', 'includeAll': true, 'allValue': '.*'}]}, 'panels': ["
          "{'type': 'row', 'repeat': 'v'}, " +
          panel("$v$w", "'repeat': 'w',") + ", " +
          panel("copy", "'repeatPanelId': 1,") + ", {'type': 'row'}, " +
          panel("$v") + "]"),
      "a1 a2 b1 b2 (a|b)");
}

TEST_F(DashboardTest, TheEndsOfTheRangeMoveWithEachRun) {
  auto textOf = [&](const std::string &expr) {
    return textsOf("'time': {'from': 'now-1h', 'to': 'now'}, 'panels': [" +
                   panel(expr) + "]");
  };
  EXPECT_EQ(textOf("$__from < m < $__to"),
            "(end() * 1000 - 3600000) < m < (end() * 1000)");
  EXPECT_EQ(textOf("m > ${__from:date:seconds}"), "m > (end() - 3600)");
  EXPECT_EQ(textOf("m @ ${__to:date:seconds} - m @ ${__from:date:seconds}"),
            "m @ end() - m @ end() offset 3600s");
}

TEST_F(DashboardTest, ReadsSchemaV2ThroughItsLayout) {
  auto query = [](const std::string &expr, const char *group, bool hidden) {
    return "{'spec': {'refId': 'A', 'hidden': " +
           std::string(hidden ? "true" : "false") +
           ", 'query': {'kind': 'DataQuery', 'group': '" + group +
           "', 'spec': {'expr': '" + expr + "'}}}}";
  };
  Workload workload = readBoard(R"('kind': 'Dashboard', 'spec': {
    'timeSettings': {'from': 'now-1h', 'to': 'now', 'autoRefresh': '30s'},
    'variables': [{'kind': 'CustomVariable', 'spec': {'name': 'zone',
      'query': 'x,y', 'multi': true, 'current': {'value': ['x', 'y']}}}],
    'layout': {'spec': {'tabs': [{'spec': {'repeat': {'value': 'zone'},
      'layout': {'spec': {'items': [{'spec': {'element': {'name': 'p'}}}]}}}},
      {'spec': {'layout': {'spec': {'items': [
        {'spec': {'width': 1, 'element': {'name': 'old'}}},
        {'spec': {'element': {'name': 'linked'}}}]}}}}]}},
    'elements': {
      'linked': {'spec': {'libraryPanel': {'uid': 'u'}}},
      'unused': {'spec': {'data': {'spec': {'queries': [)" +
                                query("never", "prometheus", false) + R"(]}}}},
      'old': {'spec': {'title': 'Old', 'data': {'spec': {'queries': [{'spec':
        {'query': {'kind': 'prometheus', 'spec': {'expr': 'alpha'}}}}]}}}},
      'p': {'spec': {'title': 'P', 'data': {'spec': {
        'queryOptions': {'timeFrom': '2h', 'interval': '5m'}, 'queries': [)" +
                                query("a", "prometheus", false) + "," +
                                query("b", "prometheus", true) + "," +
                                query("c", "loki", false) + "]}}}}}}");
  EXPECT_EQ(namesOf(workload), "d/P/A/x d/P/A/y d/Old");
  EXPECT_EQ(workload.queries[0].settings.every, 30'000);
  EXPECT_EQ(workload.queries[0].settings.range, (Range{7'200'000, 300'000}));
  EXPECT_EQ(workload.queries[2].settings.range, (Range{3'600'000, 60'000}));
  EXPECT_THAT(log, HasSubstr("skipped 1 hidden target, 1 target of the data "
                             "source 'loki', 1 library panel"));
}

} // namespace
} // namespace asap::input
