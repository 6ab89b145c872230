#include "tools/input/WorkloadFile.h"

#include "dialects/catalog/Semantics.h"
#include "tools/input/AccuracyModelFile.h"
#include "tools/input/CalibrationFile.h"
#include "tools/input/Sources.h"

#include "llvm/ADT/STLExtras.h"

#include <filesystem>

using namespace llvm;

namespace asap::input {

ArrayRef<StringRef> getWorkloadKeys() {
  static constexpr StringRef keys[] = {"version", "include", "arrival",
                                       "sources", "queries", "deployment"};
  return keys;
}

Parsed<Language> parseRuleLanguage(StringRef text) {
  return parseChoice(text, {"promql", "metricsql"}).and_then([&](size_t) {
    return parseEnum<Language>(text);
  });
}

static Parsed<std::string> parseWindow(StringRef text) {
  return parseChoice(text, {"tumbling", "sliding", "exponential", "counter"})
      .map([&](size_t) { return text.str(); });
}

static void readAccuracy(const Field &accuracy, Settings &settings) {
  if (accuracy.is(Node::Kind::Scalar)) {
    if (accuracy.getNode().text != "exact")
      accuracy.error("'accuracy' is 'exact' or a mapping, as in {error: 0.01}");
    settings.error = 0;
    return;
  }
  accuracy.checkKeys(
      {"error", "failure", "metric", "scope", "evidence", "thresholds"});
  settings.error = accuracy["error"].get(parseNonNegative);
  settings.failure = accuracy["failure"].get(parseProbability);
  settings.metric = accuracy["metric"].get(parseEnum<Metric>);
  settings.scope = accuracy["scope"].get(parseEnum<Scope>);
  settings.evidence = accuracy["evidence"].get(parseEnum<Evidence>);
  settings.thresholds = accuracy["thresholds"].get(parseEnum<Thresholds>);
}

/// The keys that a query and an include have in common.
static Settings readSettings(const Field &owner) {
  Settings settings;
  settings.every = owner["every"].get(parsePeriod);
  settings.phase = owner["phase"].get(parseOffset);
  settings.predictable = owner["predictable"].get(parseBool);
  settings.latency = owner["latency"].get(parsePeriod);
  if (Field range = owner["range"]; range.checkKeys({"span", "step"})) {
    std::optional<int64_t> span = range.require("span").get(parsePeriod);
    std::optional<int64_t> step = range.require("step").get(parsePeriod);
    if (span && step)
      settings.range = {*span, *step};
  }
  readAccuracy(owner["accuracy"], settings);
  return settings;
}

std::vector<Include> readIncludes(const Field &document) {
  std::vector<Include> includes;
  for (const Field &entry : document["include"].getItems("an include")) {
    Field path = entry;
    Settings defaults;
    if (!entry.is(Node::Kind::Scalar)) {
      if (!entry.checkKeys({"path", "language", "every", "phase", "range",
                            "predictable", "accuracy", "latency"}))
        continue;
      path = entry.require("path");
      defaults = readSettings(entry);
      defaults.language = entry["language"].get(parseRuleLanguage);
    }
    if (std::optional<std::string> text = path.get(parseText))
      includes.push_back({*text, path.getPosition(), defaults});
  }
  return includes;
}

static std::optional<Query> readQuery(const Field &entry,
                                      const Settings &defaults) {
  if (!entry.checkKeys({"name", "promql", "metricsql", "sql", "every", "phase",
                        "range", "predictable", "accuracy", "latency",
                        "parameters"}))
    return std::nullopt;
  auto languages =
      to_vector(make_filter_range(getSpellings(Language{}), [&](StringRef key) {
        return bool(entry[key]);
      }));
  if (languages.size() != 1) {
    entry.error("a query needs exactly one of 'promql', 'metricsql' and 'sql'");
    return std::nullopt;
  }

  Field text = entry[languages.front()];
  Query query = {entry["name"].get(parseText).value_or(""),
                 text.get(parseText).value_or(""),
                 text.getNode().getTextPosition(),
                 readSettings(entry).over(defaults)};
  query.settings.language = *parseEnum<Language>(languages.front());
  for (const Field &value : entry["parameters"].getItems("a parameter"))
    query.parameters.push_back(value.is(Node::Kind::Scalar)
                                   ? value.getNode().text
                                   : value.get(parseText).value_or(""));
  if (entry["parameters"] && query.settings.language != Language::SQL)
    entry["parameters"].error("only a SQL query has 'parameters'");
  if (Field accuracy = entry["accuracy"];
      accuracy && !query.settings.error && !accuracy["error"])
    accuracy.require("error");
  return query;
}

static void readQueries(const Field &queries, const Settings &defaults,
                        Builder &builder) {
  StringMap<unsigned> lines;
  for (const Field &entry : queries.getItems("a query")) {
    std::optional<Query> query = readQuery(entry, defaults);
    if (!query)
      continue;
    auto [first, isNew] = lines.try_emplace(query->name, entry.getNode().line);
    if (!isNew && !query->name.empty())
      entry.error("duplicate query name " + quote(query->name) +
                  ", first on line " + Twine(first->second));
    builder.addWrittenQuery(std::move(*query));
  }
}

static std::optional<std::vector<std::string>>
readSet(const Field &list, Parsed<std::string> (*parse)(StringRef)) {
  if (!list)
    return std::nullopt;
  std::vector<std::string> names;
  for (const Field &item : list.getItems(list.getName()))
    if (std::optional<std::string> name = item.get(parse))
      names.push_back(*name);
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
  return names;
}

static void readCost(const Field &cost, Deployment &deployment,
                     Builder &builder) {
  auto state = [&](auto &slot, const Field &field, auto parse) {
    builder.state(slot, field.get(parse), field);
  };
  state(deployment.model, cost["model"], parseEnum<CostModelKind>);
  state(deployment.horizon, cost["horizon"], parsePeriod);
  // Another model has other keys, which would only bury its own error.
  if (cost["model"] && !deployment.model)
    return;
  if (deployment.model == CostModelKind::Cluster) {
    cost.checkKeys({"model", "limits", "objective", "horizon"});
    Field limits = cost["limits"];
    limits.checkKeys({"cores", "memory_gb", "disk_gb"});
    state(deployment.objective, cost["objective"], parseEnum<Objective>);
    state(deployment.maxCores, limits["cores"], parseNonNegative);
    state(deployment.maxMemoryGb, limits["memory_gb"], parseNonNegative);
    state(deployment.maxDiskGb, limits["disk_gb"], parseNonNegative);
    return;
  }
  cost.checkKeys({"model", "cpu_second", "ingest_cpu_second",
                  "memory_gb_second", "disk_gb_second", "scanned_gb",
                  "horizon"});
  state(deployment.cpuSecond, cost["cpu_second"], parseCost);
  state(deployment.ingestCpuSecond, cost["ingest_cpu_second"], parseCost);
  state(deployment.memoryGbSecond, cost["memory_gb_second"], parseCost);
  state(deployment.diskGbSecond, cost["disk_gb_second"], parseCost);
  state(deployment.scannedGb, cost["scanned_gb"], parseCost);
}

static std::optional<std::string> readTarget(const Field &field) {
  std::optional<std::string> target = field.get(parseText);
  if (target && target->find_first_of("./") != std::string::npos)
    return std::filesystem::path(field.getPosition().file).parent_path() /
           *target;
  return target;
}

Parsed<std::string> parsePrometheusVersion(llvm::StringRef text) {
  return Semantics::parse(text).map([&](Semantics) { return text.str(); });
}

static void readDeployment(const Field &section, Builder &builder) {
  if (!section.checkKeys({"target", "families", "windows", "raw_data",
                          "keeps_query_state", "lookback", "subquery_step",
                          "prometheus_version", "cost", "accuracy_model",
                          "calibration"}))
    return;

  Deployment &deployment = builder.getDeployment(section.getPosition());
  auto state = [&](auto &slot, const Field &field, auto parse) {
    builder.state(slot, field.get(parse), field);
  };
  Field target = section["target"];
  builder.state(deployment.target, readTarget(target), target);
  Field families = section["families"], windows = section["windows"];
  builder.state(deployment.families, readSet(families, parseText), families);
  builder.state(deployment.windows, readSet(windows, parseWindow), windows);
  state(deployment.rawData, section["raw_data"], parseBool);
  state(deployment.keepsQueryState, section["keeps_query_state"], parseBool);
  state(deployment.lookback, section["lookback"], parsePeriod);
  state(deployment.subqueryStep, section["subquery_step"], parsePeriod);
  state(deployment.prometheusVersion, section["prometheus_version"],
        parsePrometheusVersion);

  llvm::append_range(
      deployment.measurements,
      readAccuracyModel(section["accuracy_model"], builder.getMessages()));
  readCalibration(section["calibration"], deployment.calibration, builder);
  readCost(section["cost"], deployment, builder);
}

void readWorkloadFile(const Field &document, const Settings &defaults,
                      Builder &builder) {
  if (document["version"] && !document["version"].get(parseVersion))
    return;
  document.checkKeys(getWorkloadKeys());
  if (Field arrival = document["arrival"])
    builder.state(builder.getDeployment(arrival.getPosition()).arrival,
                  arrival.get(parseEnum<Arrival>), arrival);
  readSources(document["sources"], builder);
  readQueries(document["queries"], defaults, builder);
  readDeployment(document["deployment"], builder);
}

} // namespace asap::input
