#include "tools/input/dashboard/GrafanaAlerts.h"

#include "dialects/pre/Duration.h"
#include "tools/input/dashboard/Datasources.h"
#include "tools/input/dashboard/Intervals.h"
#include "tools/input/dashboard/Saved.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace asap::input {
namespace {

/// What Grafana gives an alert's query that does not say.
constexpr int64_t defaultPoints = 43'200, defaultIntervalMs = 1000;

class AlertReader {
public:
  AlertReader(const Settings &defaults, Builder &builder)
      : defaults(defaults), builder(builder),
        variables(builder.getGivenValues()) {}

  void readRules(const Field &rules, const Field &interval) {
    int64_t every = interval.get(parseInterval).value_or(0);
    for (const Field &rule : rules.getItems("an alert"))
      readRule(rule, every != 0 ? every : defaults.every.value_or(msPerMinute));
  }

  void report(const Position &at) {
    auto note = [&](size_t count, StringRef one, StringRef many) {
      if (count > 0)
        builder.getMessages().add(Severity::Note, {at.file},
                                  "skipped " + Twine(count) + " " +
                                      (count == 1 ? one : many));
    };
    note(paused, "paused alert", "paused alerts");
    note(foreign, "query of another data source",
         "queries of other data sources");
  }

private:
  void readRule(const Field &rule, int64_t every) {
    if (isTrue(rule["isPaused"])) {
      ++paused;
      return;
    }
    std::vector<std::pair<Field, Datasource::Kind>> sent;
    for (const Field &step : rule.require("data").getItems("a query")) {
      Datasource source = findAlertDatasource(step, variables);
      if (source.kind != Datasource::Foreign)
        sent.emplace_back(step, source.kind);
      else if (!step["model"]["expression"] && !step["model"]["conditions"])
        ++foreign;
    }
    for (const auto &[step, kind] : sent) {
      Field expr = step["model"]["expr"];
      if (!expr.get(parseText))
        continue;
      std::string name = textOf(rule["title"]).str();
      if (sent.size() > 1)
        name += "/" + textOf(step["refId"]).str();
      Query query = {tidyName(name), expr.getNode().text,
                     expr.getNode().getTextPosition(), defaults};
      if (kind == Datasource::VictoriaMetrics)
        query.settings.language = Language::MetricsQL;
      query.settings.every = every;
      addQuery(step, std::move(query));
    }
  }

  void addQuery(const Field &step, Query query) {
    Field model = step["model"], range = step["relativeTimeRange"];
    int64_t from = range["from"].get(parseInterval).value_or(0);
    int64_t to = range["to"].get(parseInterval).value_or(0);
    // It asks about a time that is `to` before the alert runs.
    int64_t every = *query.settings.every;
    query.settings.phase = (every - to % every) % every;
    query.settings.range.reset();

    int64_t span = std::max<int64_t>(from - to, 1);
    Parsed<Intervals> intervals = computeIntervals(
        {span, countOf(model["maxDataPoints"], defaultPoints),
         formatDuration(countOf(model["intervalMs"], defaultIntervalMs)),
         textOf(model["interval"]).str(), countOf(model["intervalFactor"], 1)});
    Parsed<promql::Bindings> bindings =
        intervals.and_then([&](const Intervals &known) {
          LocalValues local;
          setBuiltInValues(local, span, known);
          return variables.bind(query.text, local);
        });
    if (bindings)
      query.variables = std::move(*bindings);
    else
      query.rejected = bindings.error();
    if (intervals && from > to &&
        (!isTrue(model["instant"]) || isTrue(model["range"])))
      query.settings.range = {span, intervals->step};
    builder.addQuery(std::move(query));
  }

  const Settings &defaults;
  Builder &builder;
  Variables variables;
  size_t paused = 0, foreign = 0;
};
} // namespace

bool hasGrafanaAlerts(const Node *rules) {
  return rules && any_of(rules->items, [](const Node *rule) {
           return rule->find("data") &&
                  (rule->find("title") || rule->find("condition"));
         });
}

void readGrafanaAlerts(const Field &document, const Settings &defaults,
                       Builder &builder) {
  AlertReader reader(defaults, builder);
  reader.readRules(document.is(Node::Kind::List) ? document : document["rules"],
                   document["interval"]);
  for (const Field &group : document["groups"].getItems("a group"))
    reader.readRules(group["rules"], group["interval"]);
  reader.report(document.getPosition());
}

} // namespace asap::input
