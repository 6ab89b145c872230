// The window summaries other than tumbling panes.

#include "dialects/asap/OpSupport.h"
#include "dialects/asap/Windows.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Estimator.h"
#include "dialects/pre/Expr.h"

using namespace mlir;

namespace asap {

/// Each sample updates this many sliding windows at most.
constexpr int64_t maxActiveWindows = 1000;

LogicalResult expectTumbling(Operation *op, Value input) {
  if (!panesOf(input))
    return op->emitOpError("needs panes as its input");
  if (formOf(input) != WindowForm::Tumbling)
    return op->emitOpError("needs tumbling panes as its input");
  return success();
}

static LogicalResult expectSeries(Operation *op) {
  if (pre::schemaOf(op->getResult(0)).isSeries())
    return success();
  return op->emitOpError("can give a table only tumbling panes");
}

LogicalResult verifySliding(PanesOp op) {
  int64_t length = *op.getLength(), slide = op.getWidth();
  if (length <= slide || length % slide != 0 ||
      length / slide > maxActiveWindows)
    return op.emitOpError("needs a length of 2 to ")
           << maxActiveWindows << " times its width, found "
           << formatDuration(length) << " and " << formatDuration(slide);
  return expectSeries(op);
}

static LogicalResult verifyOmissions(WindowMergeOp op) {
  if (double share = omittedShareOf(op); !(share > 0 && share < 1))
    return op.emitOpError(
        "needs the share that it omits to be between 0 and 1");
  if (formOf(op.getLevels()[0]) != WindowForm::Exponential)
    return op.emitOpError("can omit samples only of an Exponential Histogram");
  for (Operation *user : op->getUsers())
    if (auto estimate = dyn_cast<SummaryEstimateOp>(user);
        !estimate || !absorbsOmissions(estimate))
      return op.emitOpError("omits samples, so only a quantile with a rank "
                            "error may be estimated from it");
  return success();
}

LogicalResult verifyWindowForm(WindowMergeOp op) {
  if (op.getOmitsAttr() && failed(verifyOmissions(op)))
    return failure();
  for (Value level : op.getLevels())
    if (formOf(level) != WindowForm::Tumbling && op.getLevels().size() > 1)
      return op.emitOpError("takes several levels only of tumbling panes");
  Value level = op.getLevels()[0];
  if (formOf(level) != WindowForm::Sliding || readsWholeWindow(op))
    return success();
  if (op.getLength() % paneLengthOf(level) != 0)
    return op.emitOpError("needs a range that is a multiple of its sliding "
                          "windows' length, found ")
           << formatDuration(op.getLength()) << " and "
           << formatDuration(paneLengthOf(level));
  return expectMergeable(op, familyOf(level));
}

LogicalResult RunningTotalsOp::verify() {
  if (failed(expectTumbling(*this, getInput())) || failed(expectSeries(*this)))
    return failure();
  const Family &family = familyOf(getInput()).getFamily();
  if (!family.subtracts() || family.mergeRule() != MergeRule::Disjoint)
    return emitOpError("needs a family that subtracts and merges in any order, "
                       "and ")
           << StringRef(family.name()) << " does not";
  if (family.takesItems())
    return emitOpError("cannot take items: rounding in the total of all past "
                       "weights could outweigh a window's");
  return success();
}

LogicalResult ExponentialHistogramOp::verify() {
  if (getPerSize() > maxBucketsPerSize)
    return emitOpError("can keep at most ")
           << maxBucketsPerSize << " buckets of each size";
  return failure(failed(expectTumbling(*this, getInput())) ||
                 failed(expectSeries(*this)));
}

pre::SchemaType CounterWindowOp::deriveSchema(MLIRContext *context,
                                              Adaptor op) {
  return pre::reduceSchema(
      pre::schemaOf(op.getInput()),
      pre::ReductionAttr::get(context, pre::ReductionKind::PerEntity));
}

LogicalResult CounterWindowOp::verify() {
  auto scan = getInput().getDefiningOp<pre::ScanOp>();
  if (!scan || scan.getTable())
    return emitOpError("needs a scan of series as its input");
  const catalog::Measure &row = catalog::measure(getMeasure().getName());
  if (!row.is(catalog::Measure::FromEnds))
    return emitOpError("cannot compute '")
           << getMeasure().getName() << "' from a window's ends and resets";
  ArrayRef<pre::ExprAttr> arguments = getMeasure().getArguments();
  if (arguments.size() != row.signature.size() ||
      arguments[0].asColumn() != pre::ColumnAttr::getValue(getContext()))
    return emitOpError("needs 'value' and ")
           << row.signature.size() - 1 << " more arguments for '"
           << getMeasure().getName() << "'";
  for (pre::ExprAttr argument : arguments.drop_front())
    if (failed(pre::expectType(argument, 'n', {{}, 0},
                               [&] { return emitOpError(); })))
      return failure();
  return success();
}

void CounterWindowOp::estimate(Estimate &out, Estimator &) { out.rowsEach = 1; }

std::string CounterWindowOp::describe() {
  return getMeasure().getName().str() + " from the ends of last " +
         formatDuration(getLength()) + pre::offsetSuffix(getOffset());
}

} // namespace asap
