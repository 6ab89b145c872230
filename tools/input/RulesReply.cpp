#include "tools/input/RulesReply.h"

#include "dialects/pre/Duration.h"
#include "tools/input/RuleFile.h"

#include <cmath>

using namespace llvm;

namespace asap::input {

/// The reply has seconds where a file has durations.
static Parsed<int64_t> parseSeconds(StringRef text) {
  return parseNonNegative(text).and_then(
      [&](double seconds) -> Parsed<int64_t> {
        if (seconds * msPerSecond > double(maxDuration))
          return tl::unexpected(quote(text) +
                                " seconds is more than 292 years");
        return std::llround(seconds * msPerSecond);
      });
}

static void readRule(const Field &rule, Query query, Builder &builder) {
  std::optional<std::string> name = rule.require("name").get(parseText);
  std::optional<std::string> text = rule.require("query").get(parseText);
  std::optional<size_t> type = rule.require("type").get(+[](StringRef word) {
    return parseChoice(word, {"recording", "alerting"});
  });
  if (!name || !text || !type)
    return;
  query.name = *name;
  query.text = std::move(*text);
  query.position = rule["query"].getNode().getTextPosition();
  (*type == 0 ? query.rule->records : query.rule->alertName) = *name;
  query.rule->pendingFor = rule["duration"].get(parseSeconds).value_or(0);
  // The second spelling is vmalert's.
  for (StringRef key : {"keepFiringFor", "keep_firing_for"})
    query.rule->keepFiringFor += rule[key].get(parseSeconds).value_or(0);
  readRuleLabels(rule["labels"], *query.rule);
  // A rule that has not run yet has 0.
  if (auto seconds = rule["evaluationTime"].get(parseNonNegative); seconds > 0)
    query.measuredSeconds = seconds;
  builder.addQuery(std::move(query));
}

void readRulesReply(const Field &data, const Settings &defaults,
                    const ServerConfig &server, Builder &builder) {
  if (Field next = data["groupNextToken"]; next && !next.getNode().text.empty())
    builder.getMessages().add(Severity::Warning, next.getPosition(),
                              "skipped the reply's later pages: ask without "
                              "'group_limit'");
  for (const Field &group : data["groups"].getItems("a group")) {
    std::optional<std::string> name = group.require("name").get(parseText);
    if (!name)
      continue;
    Query common = startGroup(group, *name,
                              group["interval"].get(parseSeconds).value_or(0),
                              defaults, server, builder);
    for (const Field &rule : group["rules"].getItems("a rule"))
      if (!builder.isFull())
        readRule(rule, common, builder);
  }
}

} // namespace asap::input
