#include "tools/input/RuleFile.h"

#include "dialects/pre/Duration.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace asap::input {

/// An empty value is kept, because it removes the label from the result.
static Parsed<std::string> parseLabelValue(StringRef text) {
  return text.trim().empty() ? text.str() : parseText(text);
}

void readRuleLabels(const Field &labels, Rule &rule) {
  for (const auto &[name, value] : labels.getEntries()) {
    if (name == "__name__")
      value.error("'labels' may not set '__name__'");
    rule.labels[name] = value.get(parseLabelValue).value_or("");
  }
}

/// Why the group's rules mean something other than their text, if they do.
static std::string findRejection(const Field &group) {
  auto because = [](StringRef key, const Twine &effect) {
    return ("its group sets " + quote(key) + ", which " + effect +
            " and is not supported")
        .str();
  };
  if (group["type"].get(parseLabelValue).value_or("") != "" &&
      group["type"].getNode().text != "prometheus")
    return because("type", "chooses another query language");

  StringRef otherData = "changes the data that it reads";
  if (group["tenant"])
    return because("tenant", otherData);
  if (!group["source_tenants"].getItems("a tenant").empty())
    return because("source_tenants", otherData);
  if (!group["extra_filter_labels"].getEntries().empty())
    return because("extra_filter_labels", otherData);
  for (const auto &[name, value] : group["params"].getEntries())
    if (!is_contained<StringRef>({"nocache", "timeout", "deny_partial_response",
                                  "denyPartialResponse"},
                                 name))
      return because("params", "may change its result");
  return "";
}

/// `query` arrives with all that the group gives its rules.
static void readRule(const Field &rule, Query query, Builder &builder) {
  if (!rule.checkKeys({"record", "alert", "expr", "for", "keep_firing_for",
                       "labels", "annotations"},
                      {"debug", "update_entries_limit"}))
    return;

  // Generated files spell the one that does not apply as "".
  std::string record = rule["record"].get(parseLabelValue).value_or("");
  std::string alert = rule["alert"].get(parseLabelValue).value_or("");
  if (record.empty() == alert.empty())
    return rule.error("a rule needs exactly one of 'record' and 'alert'");
  if (record.find_first_of("{}") != std::string::npos)
    rule["record"].error("'record' is a metric name and takes no braces: "
                         "labels go under 'labels'");

  auto checkAlertOnly = [&](const Field &field, bool isSet) {
    if (isSet && alert.empty())
      field.error(field.getName() + " is for alerts, not recording rules");
  };
  auto readWait = [&](StringRef key) {
    int64_t wait = rule[key].get(parseOffset).value_or(0);
    checkAlertOnly(rule[key], wait != 0);
    return wait;
  };
  query.rule->pendingFor = readWait("for");
  query.rule->keepFiringFor = readWait("keep_firing_for");
  checkAlertOnly(rule["annotations"],
                 !rule["annotations"].getEntries().empty());

  Field expr = rule.require("expr");
  std::optional<std::string> text = expr.get(parseText);
  if (!text)
    return;
  query.name = alert.empty() ? record : alert;
  query.text = std::move(*text);
  query.position = expr.getNode().getTextPosition();
  query.rule->records = record;
  query.rule->alertName = alert;
  readRuleLabels(rule["labels"], *query.rule);
  builder.addQuery(std::move(query));
}

/// A group that runs on its grid, but looks back by an offset, evaluates and
/// records at times that are so much earlier.
static void readTimes(const Field &group, int64_t interval,
                      const ServerConfig &server, Query &common) {
  Settings &settings = common.settings;
  int64_t every =
      interval != 0
          ? interval
          : server.interval.value_or(settings.every.value_or(msPerMinute));
  settings.every = every;

  int64_t &offset = common.rule->queryOffset;
  for (StringRef key : {"query_offset", "evaluation_delay", "eval_delay"}) {
    int64_t stated = group[key].get(parseOffset).value_or(0);
    if (stated != 0 && offset != 0 && stated != offset)
      group[key].error(quote(key) + " differs from the group's other offset");
    offset = std::max(offset, stated);
  }
  if (offset == 0 && !group["query_offset"])
    offset = server.queryOffset.value_or(0);
  // vmalert's `eval_offset` fixes the times, and it then ignores its delay.
  if (std::optional<int64_t> phase = group["eval_offset"].get(parseOffset))
    settings.phase = *phase % every;
  else if (offset != 0 && settings.phase < every)
    settings.phase =
        (settings.phase.value_or(0) + every - offset % every) % every;
}

Query startGroup(const Field &group, StringRef name, int64_t interval,
                 const Settings &defaults, const ServerConfig &server,
                 Builder &builder) {
  Query common = {.settings = defaults,
                  .rule = Rule{.group = builder.nameGroup(name),
                               .externalLabels = server.externalLabels},
                  .rejected = findRejection(group)};
  readTimes(group, interval, server, common);
  common.rule->limit = group["limit"].get(parseWhole).value_or(0);
  readRuleLabels(group["labels"], *common.rule);
  return common;
}

void readRuleGroups(const Field &groups, const Settings &defaults,
                    const ServerConfig &server, Builder &builder) {
  static constexpr StringRef extensions[] = {
      // Thanos
      "partial_response_strategy",
      // Mimir
      "align_evaluation_time_on_interval", "evaluation_delay", "source_tenants",
      // vmalert
      "concurrency", "debug", "eval_alignment", "eval_delay", "eval_offset",
      "extra_filter_labels", "headers", "notifier_headers", "params", "tenant",
      "type"};

  StringMap<unsigned> lines;
  for (const Field &group : groups.getItems("a group")) {
    if (!group.checkKeys(
            {"name", "interval", "query_offset", "limit", "labels", "rules"},
            extensions))
      continue;
    std::optional<std::string> name = group.require("name").get(parseText);
    if (!name)
      continue;
    if (auto [first, isNew] = lines.try_emplace(*name, group.getNode().line);
        !isNew)
      group.error("duplicate group name " + quote(*name) + ", first on line " +
                  Twine(first->second));
    Query common =
        startGroup(group, *name, group["interval"].get(parseOffset).value_or(0),
                   defaults, server, builder);
    for (const Field &rule : group["rules"].getItems("a rule"))
      if (!builder.isFull())
        readRule(rule, common, builder);
  }
}

} // namespace asap::input
