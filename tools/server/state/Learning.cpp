#include "tools/server/state/Learning.h"

#include "dialects/pre/Duration.h"
#include "tools/support/Files.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <bit>

namespace asap::server {

namespace json = llvm::json;

constexpr size_t maxWatched = 4000, maxPlanned = 500;
/// A query is forgotten if it is not asked for this many times `replanEvery`.
constexpr int64_t replansRemembered = 360;
/// State reaches only a little further back than its queries, so it is of no
/// use to a request about an earlier time.
constexpr int64_t maxAge = 15 * msPerMinute;

Learning::Learning(Link &link)
    : link(link),
      traffic({.queries = maxWatched,
               .bytes = link.options.memoryBytes / 64,
               .memory = replansRemembered *
                         std::min(*link.options.replanEvery, msPerYear)}) {
  load();
}

void Learning::observe(const QueryRequest &request) {
  std::optional<Link::Present> present = link.lastPresent();
  int64_t start = request.start.value_or(present ? present->estimated : 0);
  int64_t end = request.step ? request.end : start;
  if ((present && end < present->estimated - std::max(maxAge, request.step)) ||
      !json::isUTF8(request.text))
    return;
  std::lock_guard lock(mutex);
  traffic.observe({request.text, link.steadyNow(), start, end, request.step});
}

/// The nearest power of two times a second, or times a quarter of a graph's
/// step. The planner then sees that a refresh repeats the steps of the last.
static int64_t roundedCadence(int64_t every, int64_t step) {
  int64_t unit = !step ? msPerSecond : step % 4 == 0 ? step / 4 : step;
  return unit * int64_t(std::bit_floor(
                    uint64_t(std::max<int64_t>(every / 2 * 3 / unit, 1))));
}

std::vector<LearnedQuery> Learning::workload() {
  std::unique_lock lock(mutex);
  traffic.advanceTo(link.steadyNow());
  std::vector<traffic::LearnedQuery> seen = traffic.queries();
  lock.unlock();
  std::erase_if(seen, [](const auto &query) { return !query.schedule; });
  std::ranges::sort(seen, {}, [](const traffic::LearnedQuery &query) {
    return std::tuple(-int64_t(query.requests), std::string_view(query.text),
                      query.step);
  });
  seen.erase(seen.begin() + std::min(seen.size(), maxPlanned), seen.end());

  std::vector<LearnedQuery> queries;
  for (traffic::LearnedQuery &query : seen) {
    uint64_t hash = llvm::xxh3_64bits(query.text + std::to_string(query.step));
    queries.push_back(
        {llvm::formatv("learned/{0}-{1:x-12}",
                       query.metric.empty() ? "query" : query.metric,
                       hash >> 16),
         std::move(query.text), std::move(query.parameters),
         roundedCadence(query.schedule->every, query.step), query.span,
         query.step});
  }
  std::ranges::sort(queries, {}, &LearnedQuery::name);
  return queries;
}

std::string Learning::filePath() const {
  return link.options.stateFolder + "/learned.yaml";
}

void Learning::save(const std::vector<LearnedQuery> &queries) {
  if (link.options.stateFolder.empty())
    return;
  json::Array entries;
  for (const LearnedQuery &query : queries) {
    json::Object entry{{"name", query.name},
                       {"promql", query.text},
                       {"every", formatDuration(query.every)}};
    if (query.step)
      entry["range"] = json::Object{{"span", formatDuration(query.span)},
                                    {"step", formatDuration(query.step)}};
    entries.push_back(std::move(entry));
  }
  // JSON is YAML too.
  json::Value file = json::Object{{"queries", std::move(entries)}};
  if (std::error_code error = writeFile(filePath(), [&](llvm::raw_ostream &os) {
        os << llvm::formatv("{0:2}\n", file);
        return true;
      }))
    link.warn("cannot save the learned workload: " + error.message());
}

void Learning::recall(const LearnedQuery &query) {
  int64_t requests = std::clamp<int64_t>(
      replansRemembered / 2 * std::min(*link.options.replanEvery, msPerYear) /
          query.every,
      2, 32);
  for (int64_t ago = requests - 1; ago >= 0; --ago) {
    promql::Bindings values;
    for (const promql::Reference &found : promql::findReferences(query.text))
      if (found.isParameter() && found.written.starts_with("${"))
        values[std::string(found.written)] = "v" + std::to_string(ago);
    int64_t time = link.steadyNow() - ago * query.every;
    if (auto filled = promql::Interpolation::of(query.text, values))
      traffic.observe(
          {filled->getText(), time, time - query.span, time, query.step});
  }
}

void Learning::load() {
  if (link.options.stateFolder.empty())
    return;
  auto file = llvm::MemoryBuffer::getFile(filePath());
  if (!file)
    return;
  auto parsed = llvm::expectedToOptional(json::parse((*file)->getBuffer()));
  const json::Array *entries = parsed && parsed->getAsObject()
                                   ? parsed->getAsObject()->getArray("queries")
                                   : nullptr;
  if (!entries)
    return link.warn(filePath() +
                     " is damaged, so the workload is learned anew");
  auto duration = [](const json::Object *owner, llvm::StringRef key) {
    return parseDuration(owner ? owner->getString(key).value_or("") : "")
        .value_or(0);
  };
  for (const json::Value &entry : *entries)
    if (const json::Object *query = entry.getAsObject();
        duration(query, "every") > 0)
      recall({.text = query->getString("promql").value_or("").str(),
              .every = duration(query, "every"),
              .span = duration(query->getObject("range"), "span"),
              .step = duration(query->getObject("range"), "step")});
}

} // namespace asap::server
