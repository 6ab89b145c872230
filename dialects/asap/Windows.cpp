#include "dialects/asap/Windows.h"

#include "dialects/pre/Served.h"

using namespace mlir;

namespace asap {

WindowForm formOf(Value panes) {
  Operation *op = asWritten(panes).getDefiningOp();
  if (isa<RunningTotalsOp>(op))
    return WindowForm::Running;
  if (isa<ExponentialHistogramOp>(op))
    return WindowForm::Exponential;
  auto build = dyn_cast<PanesOp>(op);
  return build && build.getLength() ? WindowForm::Sliding
                                    : WindowForm::Tumbling;
}

int64_t paneLengthOf(Value panes) {
  PanesOp build = finestPanesOf(panes);
  return build.getLength().value_or(build.getWidth());
}

bool buildsPanes(Operation *op) {
  auto computed = dyn_cast<OperatorOpInterface>(op);
  return computed && computed.getWorkKind() == WorkKind::BuildingPanes;
}

bool readsWholeWindow(Operation *op) {
  auto window = dyn_cast<WindowMergeOp>(op);
  return window && formOf(window.getLevels()[0]) == WindowForm::Sliding &&
         paneLengthOf(window.getLevels()[0]) == window.getLength();
}

double narrowestShare(int64_t length, int64_t width, int64_t interval) {
  // A bucket may hold one sample more than its width allows for.
  return 2 * (double(width) + double(interval)) / double(length);
}

double widenedShare(int64_t length, int64_t offset, int64_t perSize) {
  // A bucket that holds an instant of age a is at most 2a / perSize wide.
  return 2 * (2 * double(offset) + double(length)) /
         (double(perSize) * double(length));
}

double omittedShareOf(Value state) {
  auto window = state.getDefiningOp<WindowMergeOp>();
  return window && window.getOmitsAttr()
             ? window.getOmitsAttr().getValueAsDouble()
             : 0;
}

bool absorbsOmissions(SummaryEstimateOp estimate) {
  FamilyAttr family = familyOf(estimate.getInput());
  StringRef name = estimate.getStatistic().getName();
  const auto *statistic =
      family ? family.getFamily().findStatistic(name) : nullptr;
  return name == "quantile" && statistic &&
         statistic->metric == ErrorMetric::Rank &&
         !family.getFamily().takesItems();
}

StringRef materializationOf(MaterializeOp stored) {
  return stored.getKept() ? "kept" : stringifyEnum(stored.getTiming());
}

static bool anyExpression(Operation *op,
                          function_ref<bool(pre::ExprAttr)> test) {
  Attribute properties = op->getPropertiesAsAttribute();
  return properties && properties
                           .walk([&](pre::ExprAttr part) {
                             return test(part) ? WalkResult::interrupt()
                                               : WalkResult::advance();
                           })
                           .wasInterrupted();
}

bool readsQueryRange(Operation *op) {
  if (auto shift = dyn_cast<pre::TimeShiftOp>(op))
    return shift.getAnchor().has_value();
  return anyExpression(op, [](pre::ExprAttr part) {
    return part.getKind() == pre::ExprKind::Call &&
           part.getOperands().empty() &&
           llvm::is_contained({"start", "end", "range", "step"},
                              part.getFunction());
  });
}

std::optional<StringRef> whyStepsChange(Value value) {
  std::optional<StringRef> why;
  llvm::SmallPtrSet<Operation *, 16> seen;
  // Every candidate of a choice reads what its first operand does.
  SmallVector<Operation *> waiting = {value.getDefiningOp()};
  while (!waiting.empty() && !why) {
    Operation *op =
        asWritten(waiting.pop_back_val()->getResult(0)).getDefiningOp();
    if (!seen.insert(op).second)
      continue;
    auto shift = dyn_cast<pre::TimeShiftOp>(op);
    if (readsQueryRange(op))
      why = "it reads the range of a query";
    else if (shift && (shift.isPinned() || shift.getOffset().value_or(0) < 0))
      why = "it may read samples that have not arrived";
    // The server keeps steps apart for each value of a variable.
    else if (anyExpression(op, pre::isParameter) &&
             !pre::isServed(
                 pre::Deployment::of(op->getParentOfType<ModuleOp>())))
      why = "it depends on a dashboard variable";
    for (Value input : op->getOperands())
      waiting.push_back(input.getDefiningOp());
  }
  return why;
}

} // namespace asap
