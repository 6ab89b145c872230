#include "dialects/asap/accuracy/ReadChecks.h"

#include "dialects/catalog/Measures.h"
#include "dialects/pre/Facts.h"

using namespace mlir;

namespace asap {

/// Sums of the squares of smaller values cannot overflow.
constexpr double maxOrdinaryValue = 1e100;

static bool isRange(Value rows) {
  return pre::schemaOf(rows).getKind() == pre::ResultKind::Range;
}

SmallVector<Operation *, 1> windowsBeneath(Value state) {
  if (!pre::schemaOf(state).isSeries())
    return {};
  Operation *op = asWritten(state).getDefiningOp();
  if (isa<WindowMergeOp>(op) ||
      (isa<SummaryAggOp>(op) && isRange(op->getOperand(0))))
    return {op};
  SmallVector<Operation *, 1> all;
  if (isa<SummaryMergeOp, SummarySliceOp>(op))
    for (Value input : op->getOperands()) {
      SmallVector<Operation *, 1> part = windowsBeneath(input);
      if (part.empty())
        return {};
      llvm::append_range(all, part);
    }
  return all;
}

bool isRolledUp(Value state) {
  Operation *op = asWritten(state).getDefiningOp();
  auto merge = dyn_cast<SummaryMergeOp>(op);
  return (merge && merge.getRollup()) ||
         (isa<SummaryMergeOp, SummarySliceOp>(op) &&
          llvm::any_of(op->getOperands(), isRolledUp));
}

static bool isRelativeQuantileOfWindows(SummaryEstimateOp estimate) {
  Value state = estimate.getInput();
  const Family &family = familyOf(state).getFamily();
  return estimate.getStatistic().getName() == "quantile" &&
         !family.takesItems() &&
         family.findStatistic("quantile")->metric == ErrorMetric::Relative &&
         !windowsBeneath(state).empty() && !isRolledUp(state);
}

static bool isOrdinary(const Promises &promised) {
  return promised.minValue >= -maxOrdinaryValue &&
         promised.maxValue <= maxOrdinaryValue;
}

bool checksWeights(Value state, const GuaranteeAnalysis &accuracy) {
  const Family &family = familyOf(state).getFamily();
  if (!family.answers("topk"))
    return false;
  // A count's weights are all 1, but panes leave native histograms out of it.
  Value rows = buildOf(state)->getOperand(0);
  Promises promised =
      accuracy.promisesOf(rows, pre::ColumnAttr::getValue(state.getContext()));
  bool mayRefuseSign =
      updateOf(state).getColumn() && family.needsNonNegativeWeights();
  return !isOrdinary(promised) || (mayRefuseSign && promised.minValue < 0);
}

ReadCheck checkOf(Operation *read, const GuaranteeAnalysis &accuracy) {
  StatisticAttr statistic = statisticOf(read);
  if (!statistic || windowsBeneath(read->getOperand(0)).empty())
    return ReadCheck::None;
  Value state = read->getOperand(0);
  if (statistic.isTopK())
    return checksWeights(state, accuracy) ? ReadCheck::Weights
                                          : ReadCheck::None;
  Promises promised = accuracy.promisesOf(state);
  auto estimate = dyn_cast<SummaryEstimateOp>(read);
  if (!estimate) {
    const catalog::Measure &measure = catalog::measure(statistic.getName());
    bool adds = measure.cost == catalog::Measure::Moments ||
                (measure.is(catalog::Measure::AddsFloats) &&
                 !measure.is(catalog::Measure::OfCounter));
    return adds && !isOrdinary(promised) ? ReadCheck::Magnitude
                                         : ReadCheck::None;
  }
  return promised.minValue < 0 && promised.maxValue > 0 &&
                 isRelativeQuantileOfWindows(estimate)
             ? ReadCheck::Sign
             : ReadCheck::None;
}

bool canCheckSign(Operation *op) {
  auto aggregate = dyn_cast<pre::AggregateOp>(op);
  auto estimate = dyn_cast<SummaryEstimateOp>(op);
  bool isQuantile = aggregate
                        ? isRange(aggregate.getInput()) &&
                              aggregate.getMeasure().getName() == "quantile"
                        : estimate && isRelativeQuantileOfWindows(estimate);
  return isQuantile &&
         pre::Deployment::of(op->getParentOfType<ModuleOp>()).rawData;
}

bool feedsAggregate(Value estimate) {
  return llvm::any_of(estimate.getUsers(), [](Operation *user) {
    return isa<MaterializeOp>(user) ? feedsAggregate(user->getResult(0))
                                    : isa<pre::AggregateOp, SummaryAggOp>(user);
  });
}

} // namespace asap
