#include "tools/export/prometheus/Report.h"

#include "passes/frontend/PromQLSpelling.h"
#include "tools/export/prometheus/NewRules.h"
#include "tools/report/Terminal.h"
#include "tools/report/WhyReport.h"
#include "tools/report/Words.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace asap::prometheus {
namespace {

using llvm::formatv;

constexpr const char *coverageFile = "coverage.promql";
constexpr const char *assumptionsFile = "assumptions.txt";
constexpr size_t lineWidth = 80;
/// How many reasons the summary shows. The page has them all.
constexpr size_t fewReasons = 3;
constexpr size_t fewQueries = 10;

/// A paragraph. A long word stays whole.
std::string wrap(StringRef text, size_t indent = 0) {
  std::string lines, line;
  for (StringRef word : llvm::split(text, ' ')) {
    if (!line.empty() && indent + line.size() + word.size() >= lineWidth)
      lines += std::string(indent, ' ') + std::exchange(line, "") + "\n";
    line += (line.empty() ? "" : " ") + word.str();
  }
  return lines + std::string(indent, ' ') + line + "\n";
}

/// The user's text, on one line.
std::string oneLine(StringRef text) {
  std::string line = text.str();
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  return line;
}

std::string inMinutes(int64_t ms) {
  int64_t seconds = ms % msPerMinute;
  return formatDuration(ms - seconds) +
         (seconds ? formatDuration(seconds) : "");
}

std::string saving(const Totals &plan) {
  double ratio = plan.writtenSamples / plan.samples;
  if (!(ratio > 1))
    return "as many samples";
  return ratio >= 2 ? words::number(ratio) + " times fewer samples"
                    : words::number(100 - 100 / ratio) + "% fewer samples";
}

size_t countRewrites(const Plan &plan, function_ref<bool(const Rewrite &)> is) {
  return llvm::count_if(plan.rewrites, is);
}

std::string headline(const Plan &plan, StringRef verb) {
  size_t total = plan.queries.size();
  if (plan.rewrites.empty())
    return formatv("{0} 0 of {1}.", verb,
                   words::count(total, "query", "queries"));
  return formatv("{0} {1} of {2}. Prometheus is predicted to read {3}{4}.",
                 verb, plan.rewrites.size(),
                 words::count(total, "query", "queries"), saving(plan),
                 plan.panes.empty() ? "" : ", once the panes are complete");
}

std::string table(const Plan &plan, StringRef margin) {
  auto row = [&](StringRef name, StringRef written, StringRef exported) {
    return formatv("{0}{1,-24}{2,16}{3,16}\n", margin, name, written, exported)
        .str();
  };
  return row("Predicted", "as written", "exported") +
         row("Samples read a minute", words::number(plan.writtenSamples),
             words::number(plan.samples)) +
         row("Recording rules added", "-",
             std::to_string(plan.recordings.size() + plan.panes.size())) +
         row("Series added", "-", words::number(std::round(plan.series)));
}

std::string observedGuarantee(const Plan &plan, size_t count) {
  int64_t delay = 0, width = 0, step = 0;
  for (const Rewrite &rewrite : plan.rewrites)
    delay = std::max(delay, rewrite.delay);
  for (const PaneRule &rule : plan.panes) {
    width = std::max(width, rule.width);
    step = std::max(step, rule.step);
  }
  return formatv(
      "Observed increments, for {0}: a long summed rate or increase counts "
      "what its counters were seen to add, without extrapolation, over a "
      "window of the same length that ends up to one pane ({1}) ago, plus {2} "
      "for samples and panes to arrive. This is neither exact nor an error "
      "bound. It holds through resets, bursts and new or vanished series, "
      "provided that a series' samples are {3} to {4} apart, arrive within a "
      "minute and are floats other than NaN. Once the files in {5} are "
      "applied, a query fails while its window lacks a pane, as after a "
      "restart, and {6} fires.",
      words::count(count, "query", "queries"), formatDuration(width),
      inMinutes(delay - width), formatDuration(step),
      formatDuration(longestGap), steadyFolder, missingPanesAlert);
}

std::vector<std::string> guarantees(const Plan &plan) {
  std::vector<std::string> said;
  if (size_t count = countRewrites(plan, [](const Rewrite &rewrite) {
        return rewrite.kind != Scope::Panels && rewrite.delay == 0;
      }))
    said.push_back(formatv(
        "Exact, for {0}: each reads only what its own group has just recorded. "
        "If such a recording fails, its readers fail too.",
        words::count(count, "rule", "rules")));
  if (size_t count = countRewrites(
          plan, [](const Rewrite &rewrite) { return rewrite.delay > 0; }))
    said.push_back(observedGuarantee(plan, count));
  if (size_t count = countRewrites(plan, [](const Rewrite &rewrite) {
        return rewrite.kind == Scope::Panels;
      }))
    said.push_back(formatv(
        "Recorded, for {0}: each point is up to {1} stale, or up to the "
        "server's lookback (5m by default) if its rule fails. Points from "
        "before the rule was loaded come from the backfill.",
        words::count(count, "dashboard expression", "dashboard expressions"),
        formatDuration(panelRecordingInterval)));
  return said;
}

std::string guaranteeOf(const Rewrite &rewrite) {
  if (rewrite.kind == Scope::Panels)
    return "up to " + formatDuration(panelRecordingInterval) + " stale";
  if (rewrite.delay > 0)
    return "observed increments, ending up to " + inMinutes(rewrite.delay) +
           " ago";
  return "exact";
}

std::vector<std::string> offers(const Outcome &outcome) {
  std::vector<std::string> said;
  auto add = [&](std::optional<Totals> plan, StringRef flag, StringRef price) {
    if (plan && plan->samples < outcome.plan.samples)
      said.push_back(formatv(
          "With {0}, Prometheus would read {1} than as written, for {2} added. "
          "{3}",
          flag, saving(*plan), words::count(plan->series, "series", "series"),
          price));
  };
  add(outcome.withPanes, "--observed-increments",
      "Long rates would then count observed increments, a few minutes late.");
  add(outcome.withDashboards, "--rewrite-dashboards",
      "Panels would then be up to a minute stale, and need a backfill.");
  return said;
}

/// What stands in the way of each query, as a sentence.
Reasons obstacles(const Outcome &outcome) {
  Reasons all;
  auto add = [&](StringRef effect, const Reasons &reasons) {
    for (const auto &[query, why] : reasons)
      all.emplace_back(query, effect.str() + oneLine(why));
  };
  add("nothing is recorded: ", outcome.inventory.limits);
  add("not all is recorded: ", outcome.plan.unrecorded);
  add("no panes: ", outcome.plan.withoutPanes);
  return all;
}

/// A line for each reason, which names its first query. `onlyEmpty` are the
/// rules whose tests have no result.
std::vector<std::string> byReason(const Outcome &outcome,
                                  ArrayRef<pre::QueryOp> onlyEmpty,
                                  function_ref<std::string(StringRef)> name) {
  llvm::MapVector<std::string, std::vector<pre::QueryOp>,
                  std::map<std::string, unsigned>>
      queries;
  for (const auto &[query, why] : obstacles(outcome))
    queries[why].push_back(query);
  for (pre::QueryOp query : onlyEmpty)
    queries["its test compares empty results: no data was found that gives one"]
        .push_back(query);

  std::vector<std::string> lines;
  for (auto &[why, each] : queries)
    lines.push_back(name(each[0].getQueryName()) +
                    (each.size() > 1
                         ? formatv(" and {0} more", each.size() - 1).str()
                         : "") +
                    ": " + why);
  return lines;
}

std::string onAssumptions(const Plan &plan) {
  return plan.assumptions.empty()
             ? ""
             : formatv(" The predictions rest on the default facts in {0}.",
                       assumptionsFile)
                   .str();
}

class Steps {
public:
  explicit Steps(std::string &page) : page(page) {}

  void add(const Twine &text) {
    page += std::to_string(++count) + ". " + text.str() + "\n";
  }
  /// Adds the step and lists the files that `is` picks, unless there are none.
  void add(const Twine &text, ArrayRef<OutputFile> files, StringRef folder,
           function_ref<bool(const OutputFile &)> is) {
    if (llvm::none_of(files, is))
      return;
    add(text);
    for (const OutputFile &file : llvm::make_filter_range(files, is))
      page += "   - " + asMarkdownCode(folder.str() + file.path) +
              (file.original ? ", for " + asMarkdownCode(file.original->path)
                             : "") +
              "\n";
  }

private:
  std::string &page;
  unsigned count = 0;
};

auto isChanged(OutputFile::Kind kind) {
  return [kind](const OutputFile &file) {
    return file.kind == kind && file.isChanged();
  };
}

int64_t longestWindow(const Plan &plan) {
  int64_t longest = 0;
  for (const PaneRule &rule : plan.panes)
    longest = std::max(longest, rule.longest);
  return longest;
}

void addBackfill(const Plan &plan, Steps &steps) {
  // A block that overlaps the server's memory would lose samples at a restart,
  // so promtool stops this long ago.
  constexpr int64_t unsafeToFill = 3 * msPerHour;
  int64_t span = longestWindow(plan);
  for (const Rewrite &rewrite : plan.rewrites)
    if (rewrite.kind == Scope::Panels)
      span = std::max<int64_t>(
          span, pre::QueryOp(rewrite.query).getRange().value_or(0));
  steps.add(formatv(
      "Backfill each server, once its new rules have run for {0} and {1}: "
      "promtool leaves out the last {0}. Give the server's own address, and an "
      "earlier start if you look back more than {2}. Then move the folders in "
      "`blocks` into the server's data folder.\n\n"
      "   ```sh\n"
      "   promtool tsdb create-blocks-from rules --url http://localhost:9090 "
      "--start $(($(date +%s) - {3})) --output-dir blocks {4}\n"
      "   ```\n",
      formatDuration(unsafeToFill), formatDuration(warmUpMargin),
      formatDuration(std::max(span, unsafeToFill)),
      (span + unsafeToFill + warmUpMargin) / msPerSecond, backfillFile));
}

void addWarmUp(const Report &report, Steps &steps) {
  steps.add("Check that the query in " + asMarkdownCode(coverageFile) +
            " gives 1: it is the share of each window that is recorded. With "
            "no backfill, that takes " +
            formatDuration(longestWindow(report.outcome.plan)) + " and " +
            formatDuration(warmUpMargin) +
            ". Until then a window is read from raw samples, as before.");
  steps.add("Apply these, which give the same values without the fallback. "
            "**The saving starts here**, because PromQL evaluates a fallback "
            "even when it is not needed. If " +
                asMarkdownCode(missingPanesAlert) +
                " fires, go back to the files above until the gap has left the "
                "window, or is old enough to backfill.",
            report.files, steadyFolder, [](const OutputFile &file) {
              return file.text.warmUp != file.text.steady;
            });
}

void addSteps(const Report &report, std::string &page) {
  page += "\n## Apply\n\n";
  Steps apply(page);
  if (report.tests.count > 0)
    apply.add("In this folder, run `promtool test rules tests/*.yml`.");
  apply.add("Load these new rules into each server that runs your others, or "
            "holds the panels' series:",
            report.files, "", isChanged(OutputFile::Added));
  apply.add("Keep a copy of your rule files, put these in their place, and "
            "reload Prometheus:",
            report.files, "", isChanged(OutputFile::Rules));
  if (llvm::any_of(report.files, isChanged(OutputFile::Backfill)))
    addBackfill(report.outcome.plan, apply);
  apply.add("Keep a copy of your dashboards, and import these:", report.files,
            "", isChanged(OutputFile::Dashboard));
  apply.add("Keep a copy of Grafana's alerts, and provision these:",
            report.files, "", isChanged(OutputFile::GrafanaAlerts));
  apply.add("Give your clients these queries:", report.files, "",
            isChanged(OutputFile::Queries));
  if (!report.outcome.plan.panes.empty())
    addWarmUp(report, apply);

  page += "\n## Undo\n\n";
  Steps undo(page);
  undo.add("Put back your own rule files, dashboards and queries.");
  undo.add("Remove these:", report.files, "", isChanged(OutputFile::Added));
  undo.add("Reload Prometheus. The added series expire with its retention.");
}

/// The guarantees, what each flag would save, and the notes.
std::string remarks(const Outcome &outcome, ArrayRef<pre::QueryOp> onlyEmpty,
                    bool listsAll) {
  std::string text;
  for (const std::string &guarantee : guarantees(outcome.plan))
    text += "\n" + wrap(guarantee);
  for (const std::string &offer : offers(outcome))
    text += "\n" + wrap(offer);
  std::vector<std::string> notes = byReason(outcome, onlyEmpty, oneLine);
  size_t shown = listsAll ? notes.size() : fewReasons;
  if (!notes.empty())
    text += "\nNotes\n";
  for (const std::string &note : ArrayRef(notes).take_front(shown))
    text += wrap(note, 2);
  if (notes.size() > shown)
    text += formatv("  and {0} more\n", notes.size() - shown);
  return text;
}

/// Null if the query stays as written.
const Rewrite *rewriteOf(const Plan &plan, pre::QueryOp query) {
  auto found = std::ranges::find(plan.rewrites, query, &Rewrite::query);
  return found == plan.rewrites.end() ? nullptr : &*found;
}

void printCostliest(const Plan &plan, bool listsAll, raw_ostream &os) {
  std::vector<QuerySamples> queries = plan.queries;
  llvm::sort(queries, [](QuerySamples a, QuerySamples b) {
    return a.written == b.written ? a.query->isBeforeInBlock(b.query)
                                  : a.written > b.written;
  });
  os << "\nQueries";
  if (!listsAll && queries.size() > fewQueries) {
    os << formatv(" (the costliest {0} of {1:N})", fewQueries, queries.size());
    queries.resize(fewQueries);
  }
  os << ", with the samples that each reads a minute\n";
  SmallVector<terminal::Row> rows = {{"", "as written", "share", "exported"}};
  for (auto [query, written, planned] : queries)
    rows.push_back(
        {terminal::shortened(query.getQueryName(), 56), words::number(written),
         words::number(100 * written / plan.writtenSamples) + "%",
         rewriteOf(plan, query) ? words::number(planned) : "the same"});
  terminal::table(os, rows, "lrrr");
  if (!plan.rewrites.empty())
    os << "  What the new rules read is only in the total.\n";
}

std::string summaryOf(const Outcome &outcome, pre::QueryOp query) {
  const Plan &plan = outcome.plan;
  auto samples = std::ranges::find(plan.queries, query, &QuerySamples::query);
  if (samples == plan.queries.end())
    return "It repeats the text of an earlier panel, which is planned for "
           "both.";
  const Rewrite *rewrite = rewriteOf(plan, query);
  if (!rewrite)
    return formatv("It stays as written, and reads {0} samples a minute.",
                   words::number(samples->written));
  return formatv("It reads {0} samples a minute, against {1} as written. The "
                 "answer is {2}.",
                 words::number(samples->planned),
                 words::number(samples->written), guaranteeOf(*rewrite));
}
} // namespace

std::string asMarkdownCode(StringRef text) {
  std::string fence = "`";
  while (text.contains(fence))
    fence += '`';
  std::string pad = fence.size() > 1 ? " " : "";
  return fence + pad + oneLine(text) + pad + fence;
}

void printOverview(const Outcome &outcome, bool listsAll, raw_ostream &os) {
  const Plan &plan = outcome.plan;
  os << wrap(headline(plan, "An export would rewrite"));
  if (plan.queries.empty())
    return;
  os << '\n' << table(plan, "  ");
  printCostliest(plan, listsAll, os);
  os << remarks(outcome, {}, listsAll);
  ArrayRef<std::string> assumed = plan.assumptions;
  if (!assumed.empty())
    os << "\nAssumed, for cost only ('asap facts' measures the facts)\n";
  size_t shown = listsAll ? assumed.size() : fewReasons;
  for (const std::string &text : assumed.take_front(shown))
    terminal::paragraph(os, "  - ", text);
  if (assumed.size() > shown)
    os << "  and " << assumed.size() - shown << " more\n";
  os << "\nFor more: --all, or --why QUERY. 'asap export' writes the files.\n";
}

void printWhy(const Outcome &outcome, ModuleOp module,
              ArrayRef<pre::QueryOp> queries, raw_ostream &os) {
  for (auto [query, why] : obstacles(outcome))
    query.addNote(why);
  for (const Scope &scope : outcome.inventory.scopes)
    for (auto [query, isEditable] : scope.members)
      if (scope.kind == Scope::Panels && isEditable &&
          !outcome.options.rewritesDashboards)
        query.addNote("nothing is recorded: it needs --rewrite-dashboards");
  auto summarize = [&](pre::QueryOp query) {
    return summaryOf(outcome, query);
  };
  asap::printWhy(module, queries, os,
                 {.summarize = summarize, .showsLatency = false});
}

std::string Report::summary() const {
  const Plan &plan = outcome.plan;
  return wrap(headline(plan, "Rewrote")) + "\n" + table(plan, "  ") +
         remarks(outcome, tests.onlyEmpty, /*listsAll=*/false) + "\n" +
         wrap("README.md has the steps." + onAssumptions(plan));
}

static std::string pageOf(const Report &report) {
  const Plan &plan = report.outcome.plan;
  std::string text = "# Deploying on Prometheus\n\n" +
                     wrap(headline(plan, "Rewrote") + onAssumptions(plan)) +
                     "\n" + table(plan, "    ");
  for (const std::string &offer : offers(report.outcome))
    text += "\n" + wrap(offer);
  auto addList = [&](StringRef title, ArrayRef<std::string> items) {
    if (!items.empty())
      text +=
          "\n## " + title.str() + "\n\n- " + llvm::join(items, "\n- ") + "\n";
  };
  if (!plan.rewrites.empty())
    addSteps(report, text);
  addList("Guarantees", guarantees(plan));
  addList("Notes",
          byReason(report.outcome, report.tests.onlyEmpty, asMarkdownCode));
  addList("Rewritten",
          llvm::map_to_vector(plan.rewrites, [&](const Rewrite &rewrite) {
            return asMarkdownCode(pre::QueryOp(rewrite.query).getQueryName()) +
                   ": " + guaranteeOf(rewrite);
          }));
  return text;
}

std::map<std::string, std::string> Report::pages() const {
  const Plan &plan = outcome.plan;
  std::map<std::string, std::string> made = {{"README.md", pageOf(*this)}};
  for (const std::string &assumption : plan.assumptions)
    made[assumptionsFile] += oneLine(assumption) + "\n";
  for (const PaneRule &rule : plan.panes) {
    if (rule.longest == 0)
      continue;
    std::string &query = made[coverageFile];
    query += (query.empty() ? "" : "or ") +
             spellWithLabel(rule.coverage, "panes", rule.name) + "\n";
  }
  return made;
}

} // namespace asap::prometheus
