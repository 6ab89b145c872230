#include "passes/target/prometheus/GlobalView.h"

#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "passes/frontend/PromQLSpelling.h"
#include "passes/frontend/promql/Pattern.h"
#include "passes/target/prometheus/Printer.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace asap::prometheus {

using pre::ExprAttr, pre::ExprKind;

/// Tells a mean's sum from its count.
constexpr const char *partLabel = "asap_part";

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
  std::vector<std::string> recorded;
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
    return spellAggregation(measure, selection.grouping, input);
  auto part = [&](StringRef name) {
    return spellWithLabel(spellAggregation(name, selection.grouping, input),
                          partLabel, name);
  };
  return part("sum") + "\nor " + part("count");
}

std::string
PartialAggregate::spellPartials(StringRef name,
                                std::vector<std::string> slice) const {
  llvm::append_range(slice, selection.readMatchers);
  return spellSelector(name, slice);
}

std::string
PartialAggregate::spellMerge(StringRef name,
                             const std::vector<std::string> &slice) const {
  if (countParts() == 1)
    return spellAggregation(mergingMeasure(), grouping,
                            spellPartials(name, slice));
  MLIRContext *context = grouping.getContext();
  SmallVector<pre::ColumnAttr> keys(grouping.getKeys());
  if (grouping.getKind() == pre::ReductionKind::Without)
    keys.push_back(pre::ColumnAttr::getLabel(context, partLabel));
  auto total = [&](StringRef part) {
    std::vector<std::string> matchers = slice;
    matchers.push_back(spellMatcher(partLabel, "=", part));
    return spellAggregation(
        "sum", pre::ReductionAttr::get(context, grouping.getKind(), keys),
        spellPartials(name, std::move(matchers)));
  };
  return "(" + total("sum") + " / " + total("count") + ")";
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
