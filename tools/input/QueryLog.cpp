#include "tools/input/QueryLog.h"

#include "dialects/pre/Duration.h"
#include "dialects/support/Time.h"
#include "tools/input/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <simdjson.h>

using namespace llvm;

namespace asap::input {

/// It may be missing.
using Json = simdjson::simdjson_result<simdjson::dom::element>;

static std::string_view textOf(const Json &value) {
  std::string_view text;
  return value.get(text) == simdjson::SUCCESS ? text : "";
}

static std::optional<double> secondsOf(const Json &value) {
  double seconds = 0;
  if (value.get(seconds) != simdjson::SUCCESS || seconds < 0 ||
      seconds > double(maxDuration) / msPerSecond)
    return std::nullopt;
  return seconds;
}

/// The request's texts last until the next call.
static std::optional<traffic::Request> parseEntry(StringRef line) {
  // A container's log has a prefix, and a file may have a byte order mark.
  line = line.substr(line.find('{'));
  thread_local simdjson::dom::parser parser;
  Json entry = parser.parse(line.data(), line.size()), params = entry["params"];
  std::string_view query = textOf(params["query"]);
  if (StringRef(query).trim().empty())
    return std::nullopt;
  std::string_view from = textOf(params["start"]), to = textOf(params["end"]);
  auto end = parseTime(to), start = from == to ? end : parseTime(from);
  if (!start || !end)
    return std::nullopt;

  // Prometheus 2 says when it logged under `ts`, and 3 under `time`.
  std::string_view logged = textOf(entry["ts"]);
  if (logged.empty())
    logged = textOf(entry["time"]);
  // A step is logged in whole seconds, so a shorter one is 0.
  double step = std::max(secondsOf(params["step"]).value_or(0), 1.0);
  return traffic::Request{
      .query = query,
      .askedAt = logged.empty() ? *end : parseTime(logged).value_or(*end),
      .start = *start,
      .end = *end,
      .step = int64_t(step * msPerSecond),
      .seconds = secondsOf(entry["stats"]["timings"]["evalTotalTime"]),
      .ruleGroup = textOf(entry["ruleGroup"]["name"])};
}

static bool looksLikeEntry(StringRef line) {
  return line.contains("\"params\"") && line.contains("\"query\"");
}

bool QueryLogs::isLog(StringRef head) {
  return any_of(split(head, '\n'), [](StringRef line) {
    return looksLikeEntry(line) && parseEntry(line);
  });
}

void QueryLogs::open(const std::string &path) {
  paths.push_back(path);
  progress = {};
}

void QueryLogs::take(StringRef piece) {
  while (!piece.empty()) {
    StringRef part = piece.take_front(piece.find('\n'));
    // A longer line is cut, and then does not parse.
    progress.line += part.take_front(maxLogLineBytes - progress.line.size());
    if (part.size() < piece.size())
      endLine();
    piece = piece.substr(part.size() + 1);
  }
}

void QueryLogs::endLine() {
  ++progress.lineNumber;
  std::string &line = progress.line;
  if (!StringRef(line).trim().empty()) {
    std::optional<traffic::Request> request = parseEntry(line);
    if (request)
      request->origin = {paths.size() - 1, progress.lineNumber};
    if (!request || !learned.observe(*request)) {
      Skipped &skipped =
          looksLikeEntry(line) ? progress.broken : progress.foreign;
      if (skipped.count++ == 0)
        skipped.firstLine = progress.lineNumber;
    }
  }
  line.clear();
}

void QueryLogs::close(Messages &messages) {
  auto report = [&](Severity severity, Skipped skipped, StringRef what) {
    if (skipped.count > 0)
      messages.add(severity, {paths.back(), unsigned(skipped.firstLine), 1},
                   "skipped " + Twine(skipped.count) +
                       (skipped.count == 1 ? " line" : " lines") + what);
  };
  Skipped broken = progress.broken;
  endLine();
  report(Severity::Warning, broken, " whose query or times cannot be read");
  report(Severity::Note, progress.foreign, " with no query");
  // A live log may end in the middle of an entry.
  report(Severity::Note,
         {progress.broken.count - broken.count, progress.lineNumber},
         " that is cut short");
}

void QueryLogs::addQueries(
    function_ref<Settings(const std::string &)> defaultsOf,
    Builder &builder) const {
  size_t known = 0;
  for (traffic::LearnedQuery &seen : learned.queries()) {
    if (!seen.ruleGroup.empty() && builder.hasGroup(seen.ruleGroup)) {
      ++known;
      continue;
    }
    const std::string &path = paths[seen.origin.source];
    std::string owner =
        seen.ruleGroup.empty() ? sys::path::stem(path).str() : seen.ruleGroup;
    Query query = {
        .name = tidyName(owner + "/" +
                         (seen.metric.empty() ? "query" : seen.metric)),
        .text = std::move(seen.text),
        .position = {path, unsigned(seen.origin.line), 1},
        .settings = Settings{Language::PromQL}.over(defaultsOf(path)),
        .variables = std::move(seen.parameters),
        .measuredSeconds = seen.seconds};
    // The log knows better than any default when a query runs.
    Settings &settings = query.settings;
    settings.every = settings.phase = std::nullopt;
    settings.range.reset();
    if (seen.schedule) {
      settings.every = seen.schedule->every;
      settings.phase = seen.schedule->phase;
    }
    if (seen.span > 0)
      settings.range = {seen.span, seen.step};
    builder.addQuery(std::move(query));
  }

  Messages &messages = builder.getMessages();
  if (known > 0)
    messages.add(Severity::Note, {paths.front()},
                 "left out the entries of rule groups that are inputs too");
  if (uint64_t dropped = learned.droppedRequests())
    messages.add(Severity::Warning, {paths.front()},
                 "skipped " + Twine(dropped) +
                     " entries of the rarest queries: logs give at most " +
                     Twine(traffic::Traffic::Limits().queries) + " queries");
}

} // namespace asap::input
