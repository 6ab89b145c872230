#include "tools/input/dashboard/Datasources.h"

#include "tools/input/dashboard/Saved.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace asap::input {

static bool mentions(StringRef text, ArrayRef<StringRef> words) {
  return any_of(
      words, [&](StringRef word) { return text.contains_insensitive(word); });
}

static Datasource ofType(StringRef type) {
  if (mentions(type, {"alertmanager", "logs", "traces"}))
    return {Datasource::Foreign, type.str()};
  if (mentions(type, {"victoriametrics"}))
    return {Datasource::VictoriaMetrics, type.str()};
  return {mentions(type, {"prometheus"}) ? Datasource::Prometheus
                                         : Datasource::Foreign,
          type.str()};
}

/// It is a name, a variable, or a mapping with a `type`, a `uid` or both.
static Datasource classify(const Field &saved, const Variables &variables) {
  StringRef name =
      saved.is(Node::Kind::Mapping) ? textOf(saved["uid"]) : textOf(saved);
  StringRef type = textOf(saved["type"]);
  // A variable's type is kept up to date, and the one beside it may be stale.
  if (std::optional<promql::Reference> reference = promql::readReference(name))
    if (StringRef picked = variables.getDatasourceType(reference->name);
        !picked.empty())
      type = picked;
  if (name == "-- Mixed --")
    return {};
  if (!type.empty() && type != "datasource" && !promql::readReference(type))
    return ofType(type);

  // A name is the user's own. These are built in, or use `expr` for another
  // language, or are plainly something else.
  if (name.starts_with("-- ") || name == "grafana" || name == "__expr__" ||
      name == "-100" ||
      mentions(name, {"loki", "victorialogs", "alertmanager", "influx",
                      "graphite", "elasticsearch", "cloudwatch"}))
    return {mentions(name, {"prom"}) ? Datasource::Unknown
                                     : Datasource::Foreign,
            name.str()};
  return {Datasource::Unknown, name.str()};
}

bool isForeignDatasource(const Node &saved) {
  Messages ignored;
  GivenValues none;
  return classify(Field(&saved, "", ignored), Variables(none)).kind ==
         Datasource::Foreign;
}

Datasource findAlertDatasource(const Field &step, const Variables &variables) {
  Field model = step["model"];
  Datasource source = classify(model["datasource"], variables);
  if (source.kind == Datasource::Unknown)
    source = classify(step["datasourceUid"], variables);
  // Loki has an `expr` too, but only it has these types of query.
  bool isLoki = is_contained({"range", "instant"}, textOf(step["queryType"]));
  if (!model["expr"] || (source.kind == Datasource::Unknown && isLoki))
    source.kind = Datasource::Foreign;
  return source;
}

Datasource findDatasource(const Field &panel, const Field &target,
                          const Variables &variables) {
  Datasource shared = classify(panel["datasource"], variables);
  Datasource own = classify(target["datasource"], variables);
  if (own.kind == Datasource::Foreign)
    return own;
  // Unless it is a mixture, the panel's overrides those of its targets.
  if (shared.kind != Datasource::Unknown)
    return shared;
  if (own.name.empty())
    own.name = shared.name.empty() ? "default" : shared.name;
  // Other sources keep their query under another key.
  if (own.kind == Datasource::Unknown && !target["expr"] &&
      any_of(ArrayRef<StringRef>{"target", "query", "rawSql", "measurement",
                                 "metricName", "expression"},
             [&](StringRef key) { return !textOf(target[key]).empty(); }))
    own.kind = Datasource::Foreign;
  return own;
}

} // namespace asap::input
