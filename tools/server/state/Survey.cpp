#include "tools/server/state/Survey.h"

#include "dialects/catalog/Semantics.h"
#include "passes/frontend/PromQLSpelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/VersionTuple.h"

#include <yaml-cpp/yaml.h>

namespace asap::server {
namespace {

namespace json = llvm::json;
using llvm::StringRef;
using upstream::ResultType;

constexpr int64_t surveyedSpan = 10 * msPerMinute;
/// For a scrape's samples to be committed once it has ended.
constexpr int64_t commitMargin = 10 * msPerSecond;

Fetched<json::Value> fetchData(Link &link, const std::string &path,
                               const upstream::Parameters &parameters) {
  auto document = link.api.get(path, parameters);
  if (!document)
    return tl::unexpected(document.error());
  auto parsed = llvm::expectedToOptional(json::parse(document->json));
  json::Object *reply = parsed ? parsed->getAsObject() : nullptr;
  if (!reply || !reply->get("data"))
    return malformed("the reply of " + path + " has no data");
  return std::move(*reply->get("data"));
}

/// Empty if the upstream has no such page, as Mimir and Thanos may not.
tl::expected<json::Object, std::string> fetchStatus(Link &link,
                                                    const std::string &page) {
  auto data = fetchData(link, "status/" + page, {});
  if (data)
    return data->getAsObject() ? *data->getAsObject() : json::Object();
  int status = data.error().status;
  if (status == 0 || (status >= 500 && status != 501))
    return tl::unexpected(data.error().message);
  return json::Object();
}

int64_t durationOr(StringRef text, int64_t fallback) {
  int64_t ms = parseDuration(text).value_or(0);
  return ms > 0 ? ms : fallback;
}

void readFlags(const json::Object &flags, Setup &setup) {
  auto flag = [&](StringRef name) {
    return flags.getString(name).value_or("");
  };
  setup.lookback = durationOr(flag("query.lookback-delta"), setup.lookback);
  // Only a Prometheus that stores its own samples has this flag.
  if (!flags.get("storage.tsdb.path"))
    return;
  setup.takesPushes = flag("web.enable-remote-write-receiver") != "false" ||
                      flag("web.enable-otlp-receiver") == "true" ||
                      flag("enable-feature").contains("-receiver");
  if (llvm::is_contained({"", "0B"}, flag("storage.tsdb.retention.size")))
    setup.retention =
        durationOr(flag("storage.tsdb.retention.time"),
                   durationOr(flag("storage.tsdb.retention"), 15 * msPerDay));
}

YAML::Node nodeAt(const YAML::Node &node, llvm::ArrayRef<const char *> path) {
  if (path.empty())
    return node;
  return node.IsMap() && node[path[0]] ? nodeAt(node[path[0]], path.slice(1))
                                       : YAML::Node(YAML::NodeType::Undefined);
}

/// Returns how far back samples may be inserted among a series' others.
int64_t readConfig(const YAML::Node &config, Setup &setup) {
  auto duration = [](const YAML::Node &node, llvm::ArrayRef<const char *> path,
                     int64_t fallback = 0) {
    return durationOr(nodeAt(node, path).as<std::string>(""), fallback);
  };
  setup.subqueryStep =
      duration(config, {"global", "evaluation_interval"}, setup.subqueryStep);
  for (const YAML::Node &job : nodeAt(config, {"scrape_configs"}))
    setup.lateness = std::max(setup.lateness,
                              duration(job, {"scrape_timeout"}) + commitMargin);
  setup.lateness += duration(config, {"global", "rule_query_offset"});

  YAML::Node tsdb = nodeAt(config, {"storage", "tsdb"});
  setup.retention = std::min(
      setup.retention, duration(tsdb, {"retention", "time"}, setup.retention));
  if (nodeAt(tsdb, {"retention", "size"}).as<std::string>("0B") != "0B" ||
      nodeAt(tsdb, {"retention", "percentage"}).as<double>(0) > 0)
    setup.retention = 0;
  int64_t outOfOrder = duration(tsdb, {"out_of_order_time_window"});
  // What it reads from another store may change as pushed samples do.
  setup.takesPushes |= outOfOrder > 0 || !config.IsMap() ||
                       nodeAt(config, {"remote_read"}).size() > 0;
  return outOfOrder;
}

} // namespace

tl::expected<Setup, std::string> surveySetup(Link &link) try {
  auto present = link.present(/*maxAge=*/0);
  if (!present)
    return tl::unexpected(present.error().message);
  auto build = fetchStatus(link, "buildinfo");
  auto flags =
      build.and_then([&](auto &) { return fetchStatus(link, "flags"); });
  auto config =
      flags.and_then([&](auto &) { return fetchStatus(link, "config"); });
  if (!config)
    return tl::unexpected(config.error());

  Setup setup{.version = build->getString("version").value_or("").str(),
              .hasClosedRanges = present->hasClosedRanges,
              .clockSetbacks = present->setbacks};
  llvm::VersionTuple release;
  // Mimir and Thanos count their own releases.
  bool isPrometheus =
      !build->get("application") &&
      !release.tryParse(StringRef(setup.version).take_while([](char c) {
        return llvm::isDigit(c) || c == '.';
      })) &&
      release.getMajor() >= 2;
  if (isPrometheus && release < llvm::VersionTuple(2, 42))
    setup.obstacle = "the upstream gives its version as " +
                     release.getAsString() +
                     ", and only the answers of Prometheus 2.42 and later "
                     "can be reproduced";
  else if (isPrometheus && !Semantics::parse(release.getAsString()))
    setup.obstacle = "the upstream's version, " + release.getAsString() +
                     ", is newer than any that this server knows";
  setup.dialect = isPrometheus            ? release.getAsString()
                  : setup.hasClosedRanges ? "2.55"
                                          : "";

  readFlags(*flags, setup);
  int64_t outOfOrder = readConfig(
      YAML::Load(config->getString("yaml").value_or("").str()), setup);
  setup.lateness = link.options.lateness.value_or(setup.lateness) + outOfOrder;
  return setup;
} catch (const YAML::Exception &error) {
  return tl::unexpected("the upstream's configuration cannot be read: " +
                        error.msg);
}

Fetched<SelectorSize> surveySelector(Link &link, const std::string &selector) {
  auto reply =
      link.query("count_values(\"samples\", count_over_time(" + selector + "[" +
                     formatDuration(surveyedSpan) + "]))",
                 std::nullopt, ResultType::Vector);
  if (!reply)
    return tl::unexpected(reply.error());
  SelectorSize size;
  double commonest = 0;
  for (const upstream::Series &group : reply->series) {
    double samples = 0;
    if (group.labels.size() != 1 || group.values.size() != 1 ||
        !llvm::to_float(group.labels[0].second, samples) || !(samples >= 1) ||
        !(group.values[0] >= 1))
      return malformed("a count of series is no number");
    size.series += group.values[0];
    // Series that began or ended lately have fewer samples than their interval
    // would give, so they weigh less.
    if (samples * group.values[0] > commonest) {
      commonest = samples * group.values[0];
      size.interval = std::max(1.0, double(surveyedSpan) / samples);
    }
  }
  return size;
}

Fetched<int64_t> surveyLabel(Link &link, const std::string &selector,
                             const std::string &label) {
  return link
      .query("count(count by (" + prometheus::spellLabel(label) + ") (" +
                 selector + "))",
             std::nullopt, ResultType::Vector)
      .map([](const upstream::Reply &reply) {
        return reply.series.empty()
                   ? int64_t(0)
                   : int64_t(std::fmin(reply.series[0].values[0], 1e15));
      });
}

Fetched<std::vector<std::string>>
fetchList(Link &link, const std::string &path,
          const upstream::Parameters &parameters) {
  return fetchData(link, path, parameters).map([](const json::Value &data) {
    std::vector<std::string> list;
    if (const json::Array *entries = data.getAsArray())
      for (const json::Value &entry : *entries)
        list.push_back(entry.getAsString().value_or("").str());
    return list;
  });
}

} // namespace asap::server
