// The ops for panes and for planning.

#include "dialects/asap/Ops.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/KeptWindow.h"
#include "dialects/asap/OpSupport.h"
#include "dialects/asap/TimeRange.h"
#include "dialects/asap/Windows.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "dialects/pre/SqlTypes.h"

using namespace mlir;
using namespace asap;
using pre::ResultKind, pre::schemaOf, pre::SchemaType;

static LogicalResult expectCoarser(Operation *op, int64_t width,
                                   int64_t finer) {
  if (width > finer && width % finer == 0)
    return success();
  return op->emitOpError("needs each level to be a greater multiple of the one "
                         "before, found ")
         << formatDuration(width) << " after " << formatDuration(finer);
}

SchemaType PanesOp::deriveSchema(MLIRContext *context, Adaptor op) {
  SchemaType input = schemaOf(op.getInput());
  return statesOf(
      reduceSchema(input, op.getReduction()),
      PanesType::get(context, op.getFamily(),
                     elementOf(op.getInput(), op.getUpdate()), op.getWidth(),
                     input.isRelation() ? ClosedEnd::Left : ClosedEnd::Right));
}

LogicalResult PanesOp::verify() {
  pre::ScanOp scan = scanOf(*this);
  if (!scan)
    return emitOpError("needs a scan as its input");
  if (scan.getTable()) {
    if (auto project = getInput().getDefiningOp<pre::ProjectOp>();
        project && llvm::any_of(project.getExprs().getAsRange<pre::ExprAttr>(),
                                pre::readsClock))
      return emitOpError("needs a projection that does not read now()");
    if (pre::readsClock(scan.getPredicateAttr()) ||
        pre::readsClock(getUpdate().getFilter()))
      return emitOpError("needs a condition that does not read now()");
    if (failed(expectReducible(*this, getInput(), getReduction())))
      return failure();
  } else if (getReduction().getKind() != pre::ReductionKind::PerEntity &&
             !getUpdate().hasItem()) {
    return emitOpError("groups series only if its update has an item");
  } else if (getReduction().getKind() != pre::ReductionKind::PerEntity &&
             failed(expectGrouping(*this, getReduction()))) {
    return failure();
  } else if (pre::ExprAttr filter = getUpdate().getFilter();
             filter && pre::anyPart(filter, [](pre::ExprAttr part) {
               return part.getKind() == pre::ExprKind::Call &&
                      part.getOperands().empty();
             })) {
    return emitOpError("needs a condition that does not depend on when a query "
                       "runs");
  }
  return failure(
      failed(getLength() ? verifySliding(*this)
                         : expectMergeable(*this, getFamily())) ||
      failed(verifyUpdate(*this, getFamily(), getReduction(), getUpdate())));
}

/// The states that hold `span` of a scan, grouped as `panes` are.
static Estimate estimateStates(Estimator &estimator, Value panes,
                               int64_t span) {
  PanesOp build = finestPanesOf(panes);
  Estimate out = estimator.of(build.getInput());
  double rows = std::max(1.0, span * out.rowsPerMs);
  if (pre::isRelation(build.getInput()))
    out.count = rows;
  out.count = estimator.groups(out, build.getReduction());
  out.rowsEach = std::max(1.0, rows / out.count);
  return out;
}

void PanesOp::estimate(Estimate &out, Estimator &estimator) {
  out = estimateStates(estimator, *this, paneLengthOf(*this));
}

std::string PanesOp::describe() {
  std::string width = formatDuration(getWidth());
  return (getLength() ? formatDuration(*getLength()) + " windows each " + width
                      : width + " panes") +
         " of " + toString(getFamily()) + groupingSuffix(getReduction());
}

SchemaType CoarsenOp::deriveSchema(MLIRContext *context, Adaptor op) {
  SchemaType input = schemaOf(op.getInput());
  PanesType finer = panesOf(op.getInput());
  if (!finer)
    return input;
  return statesOf(input,
                  PanesType::get(context, finer.getFamily(), finer.getElement(),
                                 op.getWidth(), finer.getClosedEnd()));
}

LogicalResult CoarsenOp::verify() {
  if (failed(expectTumbling(*this, getInput())))
    return failure();
  return expectCoarser(*this, getWidth(), panesOf(getInput()).getWidth());
}

void CoarsenOp::estimate(Estimate &out, Estimator &estimator) {
  out = estimateStates(estimator, *this, getWidth());
}

std::string CoarsenOp::describe() {
  return formatDuration(getWidth()) + " panes";
}

static SchemaType mergedSchema(Value scan, ValueRange levels) {
  PanesType panes = levels.empty() ? nullptr : panesOf(levels[0]);
  if (!panes)
    return schemaOf(scan);
  return statesOf(
      schemaOf(levels[0]),
      StateType::get(scan.getContext(), panes.getFamily(), panes.getElement()));
}

SchemaType WindowMergeOp::deriveSchema(MLIRContext *, Adaptor op) {
  return mergedSchema(op.getInput(), op.getLevels());
}

SchemaType RangeMergeOp::deriveSchema(MLIRContext *, Adaptor op) {
  return mergedSchema(op.getInput(), op.getLevels());
}

/// `holdsRows` says whether panes of that scan will do.
static LogicalResult verifyLevels(Operation *op,
                                  function_ref<bool(pre::ScanOp)> holdsRows) {
  ValueRange levels = op->getOperands().drop_front();
  auto projectionOf = [](PanesOp panes) {
    auto project = panes.getInput().getDefiningOp<pre::ProjectOp>();
    return project ? project->getPropertiesAsAttribute() : nullptr;
  };
  PanesType finer;
  for (auto [index, level] : llvm::enumerate(levels)) {
    PanesType panes = panesOf(level);
    if (!panes || panes.getFamily() != familyOf(op->getResult(0)))
      return op->emitOpError("needs panes of one family and size, and level ")
             << index << " is not";
    if (finer && failed(expectCoarser(op, panes.getWidth(), finer.getWidth())))
      return failure();
    finer = panes;
    PanesOp origin = finestPanesOf(level), first = finestPanesOf(levels[0]);
    if (!holdsRows(scanOf(origin)) ||
        projectionOf(origin) != projectionOf(first) ||
        origin.getReduction() != first.getReduction() ||
        origin.getUpdate() != first.getUpdate())
      return op->emitOpError("needs panes of its own scan, and level ")
             << index << " holds other rows";
  }
  return success();
}

LogicalResult RangeMergeOp::verify() {
  auto scan = getInput().getDefiningOp<pre::ScanOp>();
  if (!scan || !scan.getTable() || getLevels().empty())
    return emitOpError(
        "needs a scan of a table, then one or more levels of panes");
  if (llvm::any_of(getLevels(), [](Value level) {
        return panesOf(level) && formOf(level) != WindowForm::Tumbling;
      }))
    return emitOpError("reads only tumbling panes");
  std::optional<FixedRange> range = fixedRangeOf(scan);
  return verifyLevels(*this, [&](pre::ScanOp wider) {
    if (wider.getSourceAttr() != scan.getSourceAttr())
      return false;
    std::optional<FixedRange> held = fixedRangeOf(wider);
    return held ? range && held->rest == range->rest &&
                      held->from <= range->from && held->to >= range->to
                : wider.getPredicateAttr() == TimeRange::of(scan).rest;
  });
}

void RangeMergeOp::estimate(Estimate &out, Estimator &estimator) {
  out = estimateStates(estimator, getLevels()[0], spanOf(out));
}

/// Raw rows stand in for panes that have been dropped, where there are any.
static LogicalResult expectPanesKept(WindowMergeOp window) {
  int64_t kept = 0;
  for (Value level : window.getLevels()) {
    auto stored = level.getDefiningOp<MaterializeOp>();
    if (!stored || !stored.getRetention())
      return success();
    kept = std::max(kept, *stored.getRetention());
  }
  int64_t reach =
      std::min(window.getOffset() + window.getLength(), maxDuration);
  auto module = window->getParentOfType<ModuleOp>();
  if (kept >= reach ||
      (pre::Deployment::of(module).rawData && !window.getOmitsAttr()))
    return success();
  return window.emitOpError("reaches back ")
         << formatDuration(reach) << ", but its panes are kept for "
         << formatDuration(kept)
         << (window.getOmitsAttr() ? " and it reads no raw data"
                                   : " and the deployment has no raw data");
}

LogicalResult WindowMergeOp::verify() {
  auto scan = getInput().getDefiningOp<pre::ScanOp>();
  if (!scan || getLevels().empty())
    return emitOpError("needs a scan, then one or more levels of panes");
  if (scan.getTable() && !scan.getType().getTime())
    return emitOpError("needs a table with a time column");
  if (!scan.getTable() && !pre::includesEnd(getEnds()))
    return emitOpError(
        "takes 'ends' that leave out the window's end only over a table");
  if (fixedRangeOf(scan))
    return emitOpError(
        "cannot read a scan between two fixed times: use asap.range_merge");
  return failure(
      failed(verifyLevels(*this,
                          [&](pre::ScanOp own) {
                            return own.getProperties() == scan.getProperties();
                          })) ||
      failed(verifyWindowForm(*this)) || failed(expectPanesKept(*this)));
}

void WindowMergeOp::estimate(Estimate &out, Estimator &estimator) {
  out = estimateStates(estimator, getLevels()[0], getLength());
}

std::string WindowMergeOp::describe() {
  return "merge last " + formatDuration(getLength()) +
         pre::offsetSuffix(getOffset()) +
         (getOmitsAttr() ? ", whole buckets only" : "");
}

LogicalResult ChoiceOp::verify() {
  if (getCandidates().empty() || getCandidates().size() != getRules().size())
    return emitOpError(
        "needs one or more candidates, and a rule name for each");
  if (!llvm::all_equal(getOperandTypes()))
    return emitOpError("needs candidates of its input's type");
  if (getBudget() && familyOf(getResult()))
    return emitOpError("cannot have a budget over state, which has no error");
  return expectKind(*this, getInput(),
                    {ResultKind::Instant, ResultKind::Range, ResultKind::Scalar,
                     ResultKind::State, ResultKind::Relation});
}

LogicalResult MaterializeOp::verify() {
  bool atIngestion = getTiming() == Timing::Ingestion;
  if (getKept() && atIngestion)
    return emitOpError("takes 'kept' only at query time");
  if (getRetention() && !atIngestion && !getKept())
    return emitOpError("keeps nothing after the queries have run, so it has no "
                       "retention");
  if (getDisk() && !(panesOf(getInput()) && (atIngestion || getKept())))
    return emitOpError("can put on disk only panes that outlive a run");
  if (keepsWindow(*this)) {
    if (!slidingWindowOf(getInput()))
      return emitOpError("can keep a window's state only if it is built from "
                         "a range selector, with a family that subtracts");
  } else if (getKept() && !panesOf(getInput())) {
    if (failed(expectKind(*this, getInput(),
                          {ResultKind::Instant, ResultKind::Scalar})))
      return failure();
    if (std::optional<StringRef> why = whyStepsChange(getInput()))
      return emitOpError("cannot keep the steps of its input: ") << *why;
  }
  return expectKind(*this, getInput(),
                    {ResultKind::Instant, ResultKind::Range, ResultKind::Scalar,
                     ResultKind::State, ResultKind::Relation});
}

std::string MaterializeOp::describe() {
  std::string when = getTiming() == Timing::Ingestion ? "stored at ingestion"
                     : getKept() ? "kept between runs"
                                 : "shared by queries due together";
  return when + (getDisk() ? ", on disk" : "");
}
