// The part of the cost model that counts bytes: those that are stored, scanned
// and held while a query runs.

#include "passes/select/CostModel.h"
#include "passes/select/WindowShapes.h"

using namespace mlir;

namespace asap {

/// A time and a value, decoded.
constexpr double rawSampleBytes = 16;
/// A row of a vector, and a field of a table.
constexpr double elementBytes = 12, fieldBytes = 8;

/// To move one pane to or from a file, and each of its states.
constexpr double diskPaneNs = 5000, diskStateNs = 40;

/// The size of one row of a scan.
static double rowBytes(Value scan) {
  return pre::isRelation(scan)
             ? fieldBytes * double(pre::schemaOf(scan).getFields().size())
             : rawSampleBytes;
}

double CostModel::bytesOf(Value panes, const PaneGroup &group) const {
  return group.count * rows.of(panes).count *
         costsOf(panes, group.length).stateBytes;
}

double CostModel::diskNs(Value panes, const PaneGroup &group) const {
  return group.count * (diskPaneNs + rows.of(panes).count * diskStateNs) +
         bytesOf(panes, group) * units.series.byte;
}

Usage CostModel::retaining(Value value, int64_t span) const {
  if (!panesOf(value))
    return retainingSamples(value, span);
  Usage usage;
  for (const PaneGroup &group : closedPanesOf(value, span))
    usage.stateBytes += bytesOf(value, group);
  return usage;
}

Usage CostModel::keepingSteps(Value value, const Context &context) const {
  if (familyOf(value))
    return {.stateBytes = rows.of(value).count * costsOf(value).stateBytes};
  double steps = double(context.reach) / double(context.period) + 1;
  return {.stateBytes = steps * rows.of(value).count * elementBytes};
}

double CostModel::scannedPerMs(Value panes) const {
  auto build = panes.getDefiningOp<PanesOp>();
  return build ? rows.of(panes).rowsPerMs * rowBytes(build.getInput()) : 0;
}

double CostModel::scannedBy(Operation *op, const Context &context,
                            int64_t span) const {
  if (isa<PanesOp>(op))
    return double(span) * scannedPerMs(op->getResult(0));
  if (auto window = dyn_cast<WindowMergeOp>(op))
    return tilingOf(window, context).uncovered * rows.of(window).rowsPerMs *
           rowBytes(window.getInput());
  if (auto window = dyn_cast<CounterWindowOp>(op))
    return 2 * rows.of(window).count * rawSampleBytes;
  if (auto range = dyn_cast<pre::TimeRangeOp>(op))
    return rows.of(range).rows() * rowBytes(range.getInput());
  // The levels of a merge stand in for its table.
  double bytes = 0;
  if (!isa<RangeMergeOp>(op))
    for (Value input : op->getOperands())
      if (input.getDefiningOp<pre::ScanOp>() && pre::isRelation(input))
        bytes += rows.of(input).count * rowBytes(input);
  return bytes;
}

double CostModel::heldBy(Operation *op, const Context &context) const {
  Value result = op->getResult(0);
  const Estimate &out = rows.of(result);
  if (isa<MaterializeOp>(op) && panesOf(result))
    return 0;
  // A value that queries share is held at all of its steps.
  double copies = isa<MaterializeOp>(op) ? context.evaluations : 1;
  if (familyOf(result))
    return copies * out.count * costsOf(result).stateBytes;
  if (pre::isRelation(result)) {
    WorkKind work = workOf(op);
    if (work == WorkKind::Joining)
      return rows.of(op->getOperand(1)).count * rowBytes(op->getOperand(1));
    // The other kinds of work pass their rows on as they come.
    return work == WorkKind::Buffering || work == WorkKind::OwnWork
               ? out.count * rowBytes(result)
               : 0;
  }
  if (isa<pre::SubqueryOp>(op))
    return out.rows() * rawSampleBytes;
  return pre::schemaOf(result).getKind() == pre::ResultKind::Samples
             ? 0
             : copies * out.count * elementBytes;
}

Usage CostModel::footprint(Operation *op, const Context &context,
                           int64_t span) const {
  return {.scannedBytes = scannedBy(op, context, span) * context.evaluations *
                          runsPerSecond(context),
          .peakWorkBytes = heldBy(op, context)};
}

} // namespace asap
