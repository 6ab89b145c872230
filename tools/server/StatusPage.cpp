#include "tools/server/StatusPage.h"

#include "dialects/pre/Duration.h"
#include "passes/select/explain/Quantities.h"
#include "tools/report/Html.h"
#include "tools/report/Terminal.h"
#include "tools/server/Metrics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace asap::html;
using llvm::StringRef;

namespace asap::server {

constexpr const char *style = R"(
.figures tr > :last-child, .reasons tr > :last-child { width: 84px; padding-right: 0; text-align: right; white-space: nowrap; }
.figures tr:first-child td { border-top: 0; }
.reasons tr > :first-child { width: 100px; }
.served tr > :nth-child(2) { width: 30%; }
:is(.served, .feeds) tr > :nth-child(n + 3) { width: 84px; text-align: right; }
.feeds tr > :nth-child(2) { width: 22%; }
.track { margin: 6px 0; border-radius: 2px; background: var(--line); }
.plan, .mixed { color: var(--good); }
section p { margin: 6px 0 0; }
@media (max-width: 700px) { :is(.served, .feeds) tr > :nth-child(n + 4) { display: none; } }
)";

constexpr size_t shownQueries = 25, maxQueryWidth = 240;

static Html whole(uint64_t count) { return words::fixed(count, 0); }

static Html duration(double seconds) {
  if (seconds >= 7200)
    return words::number(seconds / 3600) + " h";
  if (seconds >= 120)
    return words::number(seconds / 60) + " min";
  return seconds > 0 ? words::milliseconds(seconds * 1000) : "-";
}

static Html progress(double share) {
  return element("div", bar("after", std::min(share, 1.0)), "track");
}

static Html warning(const std::string &text) {
  return text.empty() ? "" : element("p", escaped(text), "warning");
}

/// A table of a name and a figure in each row.
static Html figures(llvm::ArrayRef<std::pair<const char *, Html>> entries) {
  Html rows;
  for (const auto &[name, figure] : entries)
    rows += row({name, figure});
  return element("table", rows, "figures");
}

static Html compared(double before, double after) {
  return before >= after ? words::number(before / after) + " times less"
                         : words::number(after / before) + " times more";
}

static Html header(const std::string &upstream, const Status &status,
                   const Traffic &traffic) {
  uint64_t answered =
      traffic.sources.at("plan").count + traffic.sources.at("mixed").count;
  uint64_t queries = answered;
  for (const auto &[reason, count] : traffic.reasons)
    queries += reason == "path" ? 0 : count;

  Html headline = "Nothing has been answered from the plan yet";
  if (!status.waitingFor.empty())
    headline = "Forwarding everything, until there is a plan";
  else if (status.asWrittenSeconds > 0 && status.spentSeconds > 0)
    headline =
        "Measured: " + compared(status.asWrittenSeconds, status.spentSeconds) +
        " work than the upstream alone";
  Html detail = whole(answered) + " of " +
                words::count(queries, "query", "queries") +
                " came from the plan.";
  if (status.predictedCores > 0 && status.predictedAsWrittenCores > 0)
    detail += " For the whole workload, the plan predicts " +
              compared(status.predictedAsWrittenCores, status.predictedCores) +
              " CPU.";
  std::string version = status.upstreamVersion.empty()
                            ? ""
                            : ", version " + status.upstreamVersion;
  return element("header", element("p", escaped("ASAP in front of " + upstream +
                                                version)) +
                               element("h1", headline) + element("p", detail) +
                               warning(status.waitingFor));
}

static Html saving(const Status &status) {
  double longest =
      std::max({status.asWrittenSeconds, status.spentSeconds, 1e-9});
  return section(
      "Time taken",
      figures({{"The plan's answers, had the upstream computed them",
                duration(status.asWrittenSeconds)},
               {"Answering, following and auditing, here and upstream",
                duration(status.spentSeconds)},
               {"Reading history, once", duration(status.fillingSeconds)}}) +
          bar("before", status.asWrittenSeconds / longest) +
          bar("after", status.spentSeconds / longest),
      "half");
}

static Html memory(const Status &status) {
  uint64_t used = status.sampleBytes + status.keptStepBytes;
  return section(
      "Memory: " + words::bytes(used) + " of " +
          words::bytes(status.memoryLimitBytes),
      figures({{"Samples", words::bytes(status.sampleBytes)},
               {"Kept steps of graphs", words::bytes(status.keptStepBytes)},
               {"The whole process", words::bytes(residentBytes())},
               {"On disk", words::bytes(status.diskBytes)}}) +
          progress(used / std::max<double>(status.memoryLimitBytes, 1)) +
          warning(status.diskProblem),
      "half");
}

static Html queries(std::vector<QueryStatus> all) {
  // The greatest saving first, and then what the plan has not been asked yet.
  std::ranges::sort(all, {}, [](const QueryStatus &query) {
    return std::tuple(-query.asWrittenSeconds * query.answered,
                      query.source == "upstream", ~query.forwarded,
                      StringRef(query.name));
  });
  std::vector<Html> rows;
  rows.reserve(all.size());
  for (const QueryStatus &query : all)
    rows.push_back(row(
        {escaped(query.name) +
             element("small", element("code", escaped(terminal::shortened(
                                                  query.text, maxQueryWidth)))),
         element("b", escaped(query.source), escaped(query.source)) +
             element("small", escaped(query.why)),
         whole(query.answered), whole(query.forwarded),
         duration(query.asWrittenSeconds),
         duration(query.answeringSeconds /
                  std::max<double>(query.answered, 1))}));
  return section("Queries", table("served",
                                  {"", "answered by", "answers", "forwarded",
                                   "as written", "mean here"},
                                  rows, shownQueries));
}

static Html feeds(const Status &status) {
  std::vector<Html> rows;
  rows.reserve(status.feeds.size());
  for (const FeedStatus &feed : status.feeds)
    rows.push_back(
        row({element("code", escaped(feed.selector)) + warning(feed.problem),
             progress(feed.filled), whole(std::floor(100 * feed.filled)) + '%',
             duration(static_cast<double>(feed.span) / msPerSecond),
             whole(feed.series), words::bytes(feed.memoryBytes)}));
  return section(
      "Followed samples",
      rows.empty()
          ? element("p", "None.")
          : table("feeds", {"", "backfill", "", "history", "series", "memory"},
                  rows) +
                element("small", "The last " + formatDuration(status.lateness) +
                                     " are read again, for late samples."));
}

static Html audit(const AuditStatus &audit) {
  return section(
      "Audit",
      figures({{"Answers checked against the upstream",
                whole(audit.answersChecked)},
               {"Slices of state checked", whole(audit.slicesChecked)},
               {"Time to check all state once, at this pace",
                duration(audit.sweepSeconds.value_or(0))},
               {"Mismatches", whole(audit.mismatches)}}) +
          warning(audit.lastMismatch),
      "half");
}

static Html explain(StringRef reason, const Traffic &traffic) {
  if (reason == "header")
    return "It has a header that may change the answer, such as " +
           element("code", escaped(traffic.unknownHeader)) +
           ": see <code>--ignore-header</code>";
  return llvm::StringSwitch<const char *>(reason)
      .Case("path", "It asks for labels, rules or the like")
      .Case("credentials", "Its credentials or tenant are not ours")
      .Case("parameters", "A parameter is unknown or wrong")
      .Case("starting", "There was no plan yet")
      .Case("unplanned", "The workload has no such query")
      .Case("cheaper", "The upstream answers it for less")
      .Case("filling", "History was still being read")
      .Case("uncovered", "It reads times or series that are not held")
      .Case("histograms", "It reads native histograms")
      .Case("memory", "Its state or its answer is too large")
      .Case("audit", "It was being checked, or failed a check")
      .Case("warnings", "The upstream has warnings to give")
      .Case("failed", "It fails, and the upstream words the error")
      .Case("upstream", "The newest samples could not be read")
      .Default("");
}

static Html forwarded(const Traffic &traffic) {
  std::vector<Html> rows;
  rows.reserve(traffic.reasons.size());
  for (const auto &[reason, count] : traffic.reasons)
    rows.push_back(row({element("code", escaped(reason)),
                        explain(reason, traffic), whole(count)}));
  return section(
      "Why requests were forwarded",
      (rows.empty()
           ? element("p", "None was.")
           : table("reasons", {"reason", "", "requests"}, rows, rows.size())) +
          warning(traffic.failedForwards == 0
                      ? ""
                      : whole(traffic.failedForwards) +
                            " got no whole reply from the upstream."),
      "half");
}

std::string writeStatusPage(const std::string &upstream, const Status &status,
                            const Traffic &traffic) {
  return opening("ASAP status", style) + "<main>\n" +
         header(upstream, status, traffic) + '\n' + saving(status) +
         memory(status) + queries(status.queries) + feeds(status) +
         audit(status.audit) + forwarded(traffic) + "</main>\n</html>\n";
}

} // namespace asap::server
