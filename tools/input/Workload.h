// A workload as its inputs state it, checked but with no query parsed yet.
// Durations are milliseconds. What is absent takes its default in the planner.

#ifndef ASAP_TOOLS_INPUT_WORKLOAD_H
#define ASAP_TOOLS_INPUT_WORKLOAD_H

#include "passes/frontend/promql/Variables.h"
#include "passes/frontend/sql/Table.h"
#include "tools/input/Messages.h"

#include <cstdint>
#include <map>
#include <optional>

namespace asap::input {

enum class Language { PromQL, MetricsQL, SQL };
enum class Metric { Relative, Absolute, Rank, L1, L2 };
enum class Scope { Value, Result };
enum class Evidence { Proven, Fitted, Measured };
enum class Thresholds { Strict, Tolerant };
enum class Arrival { Ingesting, AtRest, Mixed };
enum class CostModelKind { Usage, Provisioned, Cluster };
enum class Objective { Latency, Memory, Pareto };
enum class MetricType { Counter, Gauge };

/// How inputs spell an enumeration's cases, in their order.
using Spellings = llvm::SmallVector<llvm::StringRef, 5>;
inline Spellings getSpellings(Language) {
  return {"promql", "metricsql", "sql"};
}
inline Spellings getSpellings(Metric) {
  return {"relative", "absolute", "rank", "l1", "l2"};
}
inline Spellings getSpellings(Scope) { return {"value", "result"}; }
inline Spellings getSpellings(Evidence) {
  return {"proven", "fitted", "measured"};
}
inline Spellings getSpellings(Thresholds) { return {"strict", "tolerant"}; }
inline Spellings getSpellings(Arrival) {
  return {"ingesting", "at_rest", "mixed"};
}
inline Spellings getSpellings(CostModelKind) {
  return {"usage", "provisioned", "cluster"};
}
inline Spellings getSpellings(Objective) {
  return {"latency", "memory", "pareto"};
}
inline Spellings getSpellings(MetricType) { return {"counter", "gauge"}; }

template <typename Enum>
llvm::StringRef spell(Enum value) {
  return getSpellings(value)[static_cast<size_t>(value)];
}

struct Range {
  int64_t span;
  int64_t step;
  bool operator==(const Range &) const = default;
};

/// What a query may state itself, or take from an include or a flag.
struct Settings {
  std::optional<Language> language;
  std::optional<int64_t> every;
  std::optional<int64_t> phase;
  std::optional<Range> range;
  std::optional<bool> predictable;
  std::optional<int64_t> latency;
  /// Absent or 0 asks for an exact answer, and then the rest has no meaning.
  std::optional<double> error;
  std::optional<double> failure;
  std::optional<Metric> metric;
  std::optional<Scope> scope;
  std::optional<Evidence> evidence;
  std::optional<Thresholds> thresholds;

  bool isExact() const { return error.value_or(0) == 0; }
  /// These settings, with each that is absent taken from `defaults`.
  Settings over(const Settings &defaults) const {
    auto pick = [&](auto member) {
      return (this->*member).has_value() ? this->*member : defaults.*member;
    };
    return {pick(&Settings::language),    pick(&Settings::every),
            pick(&Settings::phase),       pick(&Settings::range),
            pick(&Settings::predictable), pick(&Settings::latency),
            pick(&Settings::error),       pick(&Settings::failure),
            pick(&Settings::metric),      pick(&Settings::scope),
            pick(&Settings::evidence),    pick(&Settings::thresholds)};
  }
  bool operator==(const Settings &) const = default;
};

struct Rule {
  /// Unique to the group across the workload: `name`, then `name#2`.
  std::string group;
  /// The metric that it records. Empty for an alert.
  std::string records;
  /// The group's and its own.
  std::map<std::string, std::string> labels;
  /// The most series that it may yield, or 0 for any number.
  int64_t limit = 0;
  /// How long its group waits after each evaluation time.
  int64_t queryOffset = 0;
  /// An alert's name, which need not be unique, and its `for` and
  /// `keep_firing_for`.
  std::string alertName;
  int64_t pendingFor = 0, keepFiringFor = 0;
  /// Those of its server, if they are known and a label's template reads them.
  std::optional<std::map<std::string, std::string>> externalLabels;
};

struct Query {
  /// Unique across the workload.
  std::string name;
  std::string text;
  /// Where the first character of `text` is.
  Position position;
  /// Always has a language.
  Settings settings;
  std::optional<Rule> rule;
  /// Why it cannot be planned whatever its text, or empty.
  std::string rejected;
  /// The values of the dashboard variables in `text`.
  promql::Bindings variables;
  /// The values of `$1`, `$2`... in SQL text.
  std::vector<std::string> parameters;
  /// The mean time that its server took for one run, if the input says.
  std::optional<double> measuredSeconds;
};

/// The facts of a metric or a table. Columns are spelled as they are declared.
struct Source {
  Position position;
  std::optional<sql::Table> table;
  std::optional<std::string> time;
  std::optional<int64_t> rows;
  std::optional<double> rowsPerSecond;
  std::optional<bool> appendOnly;
  std::optional<std::vector<std::string>> sortKey, partitionKey;
  /// The time in each partition, if `partitionKey` has a time.
  std::optional<int64_t> partitionWidth;
  std::optional<MetricType> type;
  std::optional<int64_t> series;
  std::optional<int64_t> interval;
  std::optional<bool> steady;
  std::map<std::string, int64_t> distinct;
  std::map<std::string, int64_t> maxDistinct;
  std::map<std::string, std::pair<double, double>> range;
};

/// A family's measured error: at most the share `failure` of the trials passed
/// it.
struct Measurement {
  std::string family;
  std::map<std::string, double> params;
  std::string statistic;
  Metric metric;
  double error, failure;
  Position position;
};

struct Deployment {
  /// Where an input first states a key of the deployment, if any does.
  std::optional<Position> position;
  std::optional<Arrival> arrival;
  /// A bundled target's name, or a profile's path.
  std::optional<std::string> target;
  /// Both are sorted.
  std::optional<std::vector<std::string>> families;
  std::optional<std::vector<std::string>> windows;
  std::optional<bool> rawData;
  std::optional<bool> keepsQueryState;
  std::optional<int64_t> lookback;
  std::optional<int64_t> subqueryStep;
  std::optional<std::string> prometheusVersion;
  std::optional<double> cpuSecond;
  std::optional<double> ingestCpuSecond;
  std::optional<double> memoryGbSecond;
  std::optional<double> diskGbSecond;
  std::optional<double> scannedGb;
  std::optional<int64_t> horizon;
  std::optional<CostModelKind> model;
  std::optional<Objective> objective;
  std::optional<double> maxCores, maxMemoryGb, maxDiskGb;
  std::map<std::string, double> calibration;
  /// From every accuracy model that an input names.
  std::vector<Measurement> measurements;
};

/// An input that is IR already, which the importer parses.
struct IRFile {
  std::string path;
  std::string text;
};

struct Workload {
  Deployment deployment;
  std::map<std::string, Source> sources;
  /// In the order of the inputs, a file's includes before its own.
  std::vector<Query> queries;
  std::vector<IRFile> irFiles;
};

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_WORKLOAD_H
