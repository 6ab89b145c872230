#include "tools/server/Recorded.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <map>

using llvm::StringRef;

namespace asap::server {

static std::string quoted(StringRef text) {
  std::string escaped =
      replaceAll(replaceAll(text, "\\", "\\\\"), "\"", "\\\"");
  return '"' + replaceAll(escaped, "\n", "\\n") + '"';
}

/// Any other name needs quotes, which only Prometheus 3 can have asked for.
static bool isPlainName(StringRef name, StringRef marks) {
  return !llvm::isDigit(name.front()) && llvm::all_of(name, [&](char c) {
    return llvm::isAlnum(c) || marks.contains(c);
  });
}

static std::string spellSeries(const RecordedRule &rule, const LabelSet &own) {
  std::map<StringRef, StringRef> labels(own.begin(), own.end());
  labels.erase(metricNameLabel);
  for (const auto &[name, value] : rule.labels)
    labels[name] = value;
  std::erase_if(labels, [](const auto &label) { return label.second.empty(); });
  // Under `honor_labels`, an empty one keeps out the target's own.
  labels.try_emplace("job");
  labels.try_emplace("instance");

  std::string text = isPlainName(rule.metric, "_:")
                         ? rule.metric + "{"
                         : "{" + quoted(rule.metric) + ",";
  for (auto [name, value] : labels)
    text += (isPlainName(name, "_") ? name.str() : quoted(name)) + "=" +
            quoted(value) + ",";
  text.back() = '}';
  return text;
}

tl::expected<std::string, std::string>
writeRecorded(llvm::ArrayRef<const RecordedRule *> rules, Evaluate evaluate) {
  std::string page;
  std::optional<int64_t> time;
  llvm::StringMap<const RecordedRule *> writers;
  for (const RecordedRule *rule : rules) {
    auto fail = [&](const std::string &why) {
      return tl::unexpected("the rule " + quote(rule->metric) + " of " +
                            quote(rule->group) + " failed: " + why);
    };
    tl::expected<upstream::Reply, std::string> reply =
        evaluate(rule->text, time);
    if (!reply)
      return fail(reply.error());
    if (reply->type != upstream::ResultType::Vector &&
        reply->type != upstream::ResultType::Scalar)
      return fail("it gives neither an instant vector nor a scalar");
    for (const upstream::Series &series : reply->series) {
      if (!series.histograms.empty())
        return fail("it gives native histograms, so it must run in Prometheus");
      time = series.times[0];
      std::string name = spellSeries(*rule, series.labels);
      // Of two rules that write one series, the first wins.
      auto [writer, isFirst] = writers.try_emplace(name, rule);
      if (isFirst)
        page += name + " " + formatShortest(series.values[0]) + "\n";
      else if (std::exchange(writer->second, rule) == rule)
        return fail("two of its series have the same labels");
    }
  }
  return page;
}

} // namespace asap::server
