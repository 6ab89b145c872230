#include "passes/target/prometheus/GlobalView.h"

#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "passes/frontend/PromQLSpelling.h"
#include "passes/frontend/promql/Pattern.h"
#include "passes/target/prometheus/Printer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;

namespace asap::prometheus {

using pre::ExprAttr, pre::ExprKind;

/// Tells a mean's sum from its count, and the census from the values.
constexpr const char *partLabel = "asap_part";
constexpr const char *censusPart = "series";
/// The guard counts the series with a sample in the `guardWindow` that ended
/// `censusAge` ago. Any census since then has counted them, so neither a new
/// series nor a failed scrape fails a reader.
constexpr int64_t guardWindow = 2 * msPerMinute, censusAge = 2 * msPerMinute;

Selection Selection::asWritten(pre::ScanOp scan, pre::ReductionAttr grouping) {
  return {*spellSelector(scan), grouping};
}

/// A server stores these on every series that has them.
static bool isNeverExternal(StringRef label) {
  return llvm::is_contained<StringRef>({"job", "instance", "le", "quantile"},
                                       label);
}

namespace {
/// One matcher of a selector, as a pattern.
struct LabelTest {
  explicit LabelTest(ExprAttr term) {
    isNegated = term.getKind() == ExprKind::Not;
    ExprAttr test = isNegated ? term.getOperands()[0] : term;
    isNegated ^= test.getKind() == ExprKind::Binary &&
                 test.getOperator() == pre::BinaryOperator::Ne;
    label = test.getOperands()[0].asColumn();
    pattern = patternOf(test);
    if (!isNegated && test.getKind() != ExprKind::Matches)
      listedValues = test.getOperands().size() - 1;
  }

  pre::ColumnAttr label;
  std::string pattern;
  bool isNegated;
  /// How many values it accepts, if it lists them.
  std::optional<double> listedValues;
};
} // namespace

Selection Selection::forGlobalView(pre::ScanOp scan,
                                   pre::ReductionAttr grouping,
                                   SymbolTable &sources) {
  auto source = sources.lookup<pre::SourceOp>(*scan.getSource());
  bool isBy = grouping.getKind() == pre::ReductionKind::By;
  llvm::SetVector<pre::ColumnAttr> keys(llvm::from_range, grouping.getKeys());
  Selection selection;
  selection.scan = scan;
  selection.interval = source.getInterval().value_or(pre::defaultInterval);
  std::vector<std::string> &recorded = selection.matchers;
  for (ExprAttr term : pre::conjunctsOf(scan.getPredicateAttr())) {
    std::string matcher = spellMatchers(term)->front();
    LabelTest test(term);
    StringRef label = test.label.getName();
    if (isNeverExternal(label)) {
      recorded.push_back(matcher);
      continue;
    }
    selection.readMatchers.push_back(matcher);
    // The recording must also take the series that lack the label.
    if (promql::patternMatches(test.pattern, "") != test.isNegated)
      recorded.push_back(matcher);
    else if (!test.isNegated)
      recorded.push_back(spellMatcher(label, "=~", "|" + test.pattern));
    if (isBy ? keys.insert(test.label) : keys.remove(test.label))
      selection.fanOut *= test.listedValues.value_or(
          pre::declaredDistinct(source, label).value_or(pre::defaultDistinct));
  }
  selection.selector = spellSelector(*scan.getSource(), recorded);
  selection.grouping = pre::ReductionAttr::get(
      scan.getContext(), grouping.getKind(), keys.getArrayRef());
  return selection;
}

std::string Selection::withCensus(const std::string &recording) const {
  if (!scan)
    return recording;
  std::string seen = llvm::formatv("last_over_time({0}[{1}])", selector,
                                   spellDuration(guardWindow + censusAge));
  return recording + "\nor " +
         spellWithLabel(spellAggregation("count", grouping, seen), partLabel,
                        censusPart);
}

std::string Selection::skipCensus() { return spellMatcher(partLabel, "=", ""); }

std::string Selection::spellGuard(StringRef name,
                                  std::vector<std::string> slice,
                                  bool isGraph) const {
  llvm::append_range(slice, readMatchers);
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      all(llvm::from_range, matchers);
  all.insert_range(slice);
  std::string raw =
      spellSelector(*pre::ScanOp(scan).getSource(), all.getArrayRef());
  slice.push_back(spellMatcher(partLabel, "=", censusPart));
  auto holds = [&](StringRef at) -> std::string {
    return llvm::formatv("(count(last_over_time({0}[{1}]{2} offset {3})) or "
                         "vector(0)) <= (sum({4}{2}) or vector(0))",
                         raw, spellDuration(guardWindow), at,
                         spellDuration(censusAge), spellSelector(name, slice));
  };
  return isGraph ? holds(" @ start()") + " and " + holds(" @ end()")
                 : holds("");
}

double Selection::samplesOfCensus() const {
  return scan ? double(guardWindow + censusAge) / interval : 0;
}

double Selection::samplesOfGuard(bool isGraph) const {
  return scan ? (isGraph ? 2.0 : 1.0) * guardWindow / interval : 0;
}

/// Whether each series of the op's result comes from one series of its input,
/// keeps its labels, and needs no sample later than the evaluation.
static bool isPerSeries(Operation *op) {
  if (op->getNumOperands() != 1)
    return false;
  if (auto aggregate = dyn_cast<pre::AggregateOp>(op))
    return aggregate.getReduction().getKind() == pre::ReductionKind::PerEntity;
  if (auto shift = dyn_cast<pre::TimeShiftOp>(op))
    return !shift.getAtAttr() && int64_t(shift.getOffset().value_or(0)) >= 0;
  return isa<pre::TimeRangeOp, pre::SubqueryOp, pre::FilterOp, pre::ProjectOp>(
      op);
}

std::optional<PartialAggregate> PartialAggregate::of(Value value,
                                                     SymbolTable &sources) {
  auto aggregate = value.getDefiningOp<pre::AggregateOp>();
  if (!aggregate || isPerSeries(aggregate) ||
      !llvm::is_contained<StringRef>(
          {"sum", "count", "min", "max", "group", "avg"},
          aggregate.getMeasure().getName()))
    return std::nullopt;
  SmallVector<Operation *> steps;
  Operation *op = firstInputOf(aggregate);
  for (; isPerSeries(op); op = firstInputOf(op))
    steps.push_back(op);
  auto scan = dyn_cast<pre::ScanOp>(op);
  if (!scan)
    return std::nullopt;

  PartialAggregate partial;
  partial.measure = aggregate.getMeasure().getName();
  partial.grouping = aggregate.getReduction();
  partial.selection = Selection::forGlobalView(scan, partial.grouping, sources);
  Printed input = {partial.selection.selector};
  for (Operation *step : llvm::reverse(steps))
    input = *printOp(step, input);
  partial.input = std::move(input.text);
  return partial;
}

std::string PartialAggregate::spellRecording() const {
  if (countParts() == 1)
    return selection.withCensus(
        spellAggregation(measure, selection.grouping, input));
  auto part = [&](StringRef name) {
    return spellWithLabel(spellAggregation(name, selection.grouping, input),
                          partLabel, name);
  };
  return selection.withCensus(part("sum") + "\nor " + part("count"));
}

std::string PartialAggregate::selectPart(StringRef name,
                                         std::vector<std::string> slice,
                                         StringRef part) const {
  llvm::append_range(slice, selection.readMatchers);
  slice.push_back(spellMatcher(partLabel, "=", part));
  return spellSelector(name, slice);
}

std::string PartialAggregate::spellPartials(
    StringRef name, const std::vector<std::string> &slice, bool isGraph) const {
  return spellFailingUnless(
      selectPart(name, slice, countParts() == 1 ? "" : "sum"),
      selection.spellGuard(name, slice, isGraph),
      "a server lacks the new rules or their backfill");
}

std::string PartialAggregate::spellMerge(StringRef name,
                                         const std::vector<std::string> &slice,
                                         bool isGraph) const {
  std::string partials = spellPartials(name, slice, isGraph);
  if (countParts() == 1)
    return spellAggregation(mergingMeasure(), grouping, partials);
  MLIRContext *context = grouping.getContext();
  SmallVector<pre::ColumnAttr> keys(grouping.getKeys());
  if (grouping.getKind() == pre::ReductionKind::Without)
    keys.push_back(pre::ColumnAttr::getLabel(context, partLabel));
  auto total = [&](StringRef parts) {
    return spellAggregation(
        "sum", pre::ReductionAttr::get(context, grouping.getKind(), keys),
        parts);
  };
  return "(" + total(partials) + " / " +
         total(selectPart(name, slice, "count")) + ")";
}

bool PartialAggregate::isMergedBy(pre::AggregateOp reader) const {
  pre::ReductionAttr outer = reader.getReduction();
  return countParts() == 1 &&
         reader.getMeasure().getName() == mergingMeasure() &&
         outer.getKind() == pre::ReductionKind::By &&
         grouping.getKind() == pre::ReductionKind::By &&
         llvm::all_of(outer.getKeys(), [&](pre::ColumnAttr key) {
           return llvm::is_contained(grouping.getKeys(), key);
         });
}

} // namespace asap::prometheus
