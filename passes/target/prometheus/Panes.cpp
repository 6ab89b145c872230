#include "passes/target/prometheus/Panes.h"

#include "passes/frontend/PromQLSpelling.h"
#include "passes/frontend/promql/AST.h"
#include "passes/target/prometheus/Printer.h"
#include "rules/engine/RecordedPanes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace asap::prometheus {

using llvm::formatv;

/// A pane is read once its rule has had this long to finish.
constexpr int64_t ruleTime = 15 * msPerSecond;
/// One series of each pane has this label, and counts the pane's minutes.
constexpr const char *marker = "asap_marker";

std::optional<SummedWindow> SummedWindow::of(Value candidate,
                                             SymbolTable &sources) {
  auto sum = candidate.getDefiningOp<pre::AggregateOp>();
  auto each = cast<pre::AggregateOp>(firstInputOf(sum));
  auto range = cast<pre::TimeRangeOp>(firstInputOf(each));
  auto scan = cast<pre::ScanOp>(firstInputOf(range));
  if (!spellSelector(scan))
    return std::nullopt;
  SummedWindow window = {
      scan,
      sum.getReduction(),
      range.getLength(),
      sum->getAttrOfType<IntegerAttr>(recordedPanesAttrName).getInt(),
      each.getMeasure().getName() == "rate",
      sources.lookup<pre::SourceOp>(*scan.getSource())
          .getInterval()
          .value_or(pre::defaultInterval),
      Selection::asWritten(scan, sum.getReduction())};
  bool hasClashingKey =
      llvm::any_of(window.grouping.getKeys(), [](pre::ColumnAttr key) {
        return key.getName() == marker ||
               key.getName() == StringRef(promql::nameLabel);
      });
  if (hasClashingKey || 2 * window.interval > longestGap)
    return std::nullopt;
  return window;
}

bool isCounter(StringRef metric, SymbolTable &sources) {
  if (auto type = sources.lookup<pre::SourceOp>(metric).getMetricType())
    return type == pre::MetricType::Counter;
  return metric.ends_with("_total") || metric.ends_with("_count") ||
         metric.ends_with("_sum") || metric.ends_with("_bucket");
}

bool SummedWindow::isOfCounter(SymbolTable &sources) const {
  return isCounter(*pre::ScanOp(scan).getSource(), sources);
}

int64_t SummedWindow::delay() const {
  int levels = paneWidth == finestPane ? 1 : 2;
  return paneWidth + scrapeTime + levels * finestPane + ruleTime;
}

int64_t SummedWindow::step() const {
  for (int64_t seconds : {10, 5, 2})
    if (seconds * msPerSecond < interval)
      return seconds * msPerSecond;
  return msPerSecond;
}

double SummedWindow::samplesToWrite() const {
  return double(finestPane) / step() * (longestGap + 4 * step()) / interval;
}

/// A subquery with one point for each step in `length`. Prometheus 2 would add
/// a point at the very start of a whole range.
static std::string stepsIn(int64_t length, int64_t step) {
  return "[" + spellDuration(length - 1) + ":" + spellDuration(step) + "]";
}

/// The sum of the panes in `length`. Each is what its rule wrote in the minute
/// before a step, which all have the same latest whole pane.
static std::string sumOfPanes(StringRef selector, int64_t length, int64_t width,
                              int64_t offset) {
  return formatv("sum_over_time(last_over_time({0}[{1}] offset 1ms){2}{3})",
                 selector, spellDuration(finestPane), stepsIn(length, width),
                 offset ? " offset " + spellDuration(offset) : "");
}

/// The increments of the minute that ends at the evaluation, and the marker, as
/// the body of a subquery.
static std::string spellMinute(const SummedWindow &window) {
  StringRef series = window.selection.selector;
  int64_t step = window.step();
  std::string now =
      formatv("last_over_time({0}[{1}])", series, spellDuration(step));
  std::string before = formatv("last_over_time({0}[{1}] offset {2})", series,
                               spellDuration(longestGap), spellDuration(step));
  // A new series starts from its own first value, and one that was reset from
  // 0. The product drops the name, as the difference does.
  std::string increments = formatv("sum_over_time((\n"
                                   "    {0} - (\n"
                                   "      {1}\n"
                                   "      or {0}\n"
                                   "    ) >= 0\n"
                                   "    or {0} * 1 >= 0\n"
                                   "  ){2})",
                                   now, before, stepsIn(finestPane, step));
  return formatv("(\n  {0}\n  or {1}\n)",
                 spellAggregation("sum", window.selection.grouping, increments),
                 spellWithLabel("vector(1)", marker, "minutes"));
}

std::string SummedWindow::spellFinest() const {
  std::string pane =
      formatv("last_over_time({0}{1} offset {2})", spellMinute(*this),
              stepsIn(finestPane, finestPane), spellDuration(scrapeTime));
  // Only the panes that a window reads need a census, so others stay shared.
  return paneWidth == finestPane ? selection.withCensus(pane) : pane;
}

static std::string markerOf(StringRef panes) {
  return spellSelector(panes, spellMatcher(marker, "!=", ""));
}

std::string SummedWindow::spellWider(StringRef finest) const {
  // Part of a pane is not written, since it could hide a backfilled whole.
  return selection.withCensus(formatv(
      "{0}\nand on () {1} == {2}", sumOfPanes(finest, paneWidth, finestPane, 0),
      sumOfPanes(markerOf(finest), paneWidth, finestPane, 0),
      paneWidth / finestPane));
}

std::string SummedWindow::spellBackfill(int64_t width) const {
  if (width == finestPane)
    return spellFinest();
  // A wider pane reads the finest a minute after they are written.
  return selection.withCensus(formatv(
      "sum_over_time({0}{1} offset {2})", spellMinute(*this),
      stepsIn(width, finestPane), spellDuration(scrapeTime + finestPane)));
}

/// Under a global view each server has a marker, and all must be complete.
static std::string minutesIn(const SummedWindow &window, StringRef panes) {
  return "min(" +
         sumOfPanes(markerOf(panes), window.length, window.paneWidth,
                    ruleTime) +
         ")";
}

std::string SummedWindow::spellRead(StringRef panes, bool isGraph,
                                    StringRef fallback) const {
  std::vector<std::string> matchers = selection.readMatchers;
  matchers.push_back(spellMatcher(marker, "=", ""));
  if (selection.scan)
    matchers.push_back(Selection::skipCensus());
  std::string total =
      sumOfPanes(spellSelector(panes, matchers), length, paneWidth, ruleTime);
  if (isRate)
    total += " / " + std::to_string(length / msPerSecond);
  std::string isComplete =
      formatv("{0} == {1}", minutesIn(*this, panes), length / finestPane);
  if (selection.scan)
    isComplete = "(" + isComplete + " and " +
                 selection.spellGuard(panes, {}, isGraph) + ")";
  return spellAggregation(
      "sum", grouping,
      fallback.empty()
          ? spellFailingUnless(total, isComplete, "panes are missing")
          : formatv("{0} and on () {1} or {2} unless on () {1}", total,
                    isComplete, fallback)
                .str());
}

std::string SummedWindow::spellCoverage(StringRef panes) const {
  return formatv("({0} or vector(0)) / {1}", minutesIn(*this, panes),
                 length / finestPane);
}

std::string SummedWindow::spellWarmedUp(StringRef panes) const {
  return formatv("last_over_time({0}[1h] offset {1})", markerOf(panes),
                 spellDuration(length + warmUpMargin));
}

} // namespace asap::prometheus
