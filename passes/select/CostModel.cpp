#include "passes/select/CostModel.h"

#include "dialects/asap/Visit.h"
#include "dialects/asap/Windows.h"
#include "dialects/catalog/Measures.h"
#include "passes/select/TableReads.h"
#include "passes/select/WindowShapes.h"
#include "passes/target/Target.h"
#include <cmath>

using namespace mlir;

namespace asap {

const EngineCosts &CostModel::unitsFor(Operation *op) const {
  pre::SchemaType schema = pre::schemaOf(op->getResult(0));
  return schema.isSeries() || schema.getKind() == pre::ResultKind::Scalar
             ? units.series
             : units.table;
}

/// Over a table, an op's fixed cost is that of a step of a statement. These
/// counts follow DuckDB's times on almost no rows. Storing a pane takes a
/// statement of its own, and dropping it another.
constexpr double stepsToJoin = 3, stepsToStore = 3;

static double stepsOf(Operation *op) {
  // An engine computes a table's new columns in the step that makes the rows.
  if (workOf(op) == WorkKind::Projecting && pre::isRelation(op->getResult(0)))
    return 0;
  return workOf(op) == WorkKind::Joining ? stepsToJoin : 1;
}

/// For each row that the measure reads.
static double measureNs(StringRef measure, const EngineCosts &unit) {
  using enum catalog::Measure::Cost;
  switch (catalog::measure(measure).cost) {
  case ReadsEnds:
  case Hashes: // Priced by collectingNs.
    return 0;
  case Scans:
    return 0.4 * unit.add;
  case Compares:
    return 0.6 * unit.add;
  case Adds:
    return unit.add;
  case Moments:
    return 6 * unit.add;
  case Sorts:
    return unit.order;
  }
  llvm_unreachable("every class returns");
}

/// To find the distinct `values` among `rows`. Every row is looked up, and a
/// new value costs more the less of their hash table the caches hold. The shape
/// follows DuckDB's times from 20,000 values to 3,600,000.
static double collectingNs(double rows, double values,
                           const EngineCosts &unit) {
  constexpr double lookupShare = 0.2, typicalValues = 300'000, growth = 0.4;
  double each = std::clamp(std::pow(values / typicalValues, growth), 0.5, 2.0);
  return (rows * lookupShare + values * each) * unit.distinct;
}

/// Merging series' states takes up to twice as long once they outgrow the
/// cache.
static double slowdownOver(double bytes) {
  constexpr double bytesInCache = 8e6;
  return std::clamp(bytes / bytesInCache, 1.0, 2.0);
}

bool CostModel::isBuiltIn(Value state) const {
  return !pre::schemaOf(state).isSeries() && engine.isBuiltIn(familyOf(state));
}

double CostModel::stateNs(Value state, bool isStored) const {
  const EngineCosts &unit = unitsFor(state.getDefiningOp());
  // It is a row like any other.
  if (isBuiltIn(state))
    return unit.select + unit.item;
  return isStored ? unit.storedState : unit.state;
}

static double toCores(double ns, double perMs) { return ns / perMs * 1e-6; }

/// What ranking `rows` rows in each group adds for each, beyond a comparison.
static double rankingNs(pre::AggregateOp pick, double rows, double picked) {
  constexpr double sortStepNs = 4, heapStepNs = 7;
  if (pick->hasAttr(algorithmAttrName))
    return sortStepNs * std::log2(rows + 1);
  // In random order, the nth row enters a heap of k with probability k / n.
  double entering = picked * (1 + std::log(rows / picked));
  return heapStepNs * std::log2(picked + 1) * entering / rows;
}

StateCosts CostModel::costsOf(Value state, double length) const {
  FamilyAttr family = familyOf(state);
  Estimate states = rows.of(state);
  if (length > 0)
    states.rowsEach = std::max(1.0, length * states.rowsPerMs / states.count);
  // Here an estimate may stand in for a promise.
  Promises expected = accuracy.promisesOf(state);
  expected.maxDistinct = rows.itemsIn(state).value_or(expected.maxDistinct);
  // Each group is charged its share of a state that holds them all.
  double groups = family.getFamily().holdsAllGroups() ? states.count : 1;
  expected.maxGroups = groups;
  expected.maxDistinct *= groups;
  StateCosts costs = family.getFamily().costs(
      family.getParams().vec(), states.rowsEach * groups, expected);
  const EngineCosts &unit = unitsFor(state.getDefiningOp());
  if (isBuiltIn(state))
    return {costs.stateBytes, unit.add, unit.add, 0};
  // A merge parses a state, and an estimate one that was written just for it.
  double codingNs = codingNsPerByte(state) * costs.stateBytes;
  return {costs.stateBytes / groups, costs.updateNs * unit.kernel,
          (costs.mergeNs * unit.kernel + codingNs) / groups,
          (costs.estimateNs * unit.kernel + 2 * codingNs) / groups};
}

double CostModel::codingNsPerByte(Value state) const {
  bool isBlob = engine.callsPlugins() && !pre::schemaOf(state).isSeries();
  return isBlob ? units.table.byte : 0;
}

double CostModel::mergeNs(Operation *merge, const Tiling &tiling) const {
  const EngineCosts &unit = unitsFor(merge);
  Value result = merge->getResult(0);
  double states = rows.of(result).count;
  double ns = states * stateNs(result);
  // Over a table, each level and edge is a step of the statement.
  bool isSeries = pre::schemaOf(result).isSeries();
  double stepNs = isSeries ? 0 : unit.op;
  for (auto [level, groups] :
       llvm::zip(merge->getOperands().drop_front(), tiling.levels))
    for (const PaneGroup &group : groups)
      ns += std::min(group.count, 1.0) * stepNs +
            group.count * rows.of(level).count *
                (stateNs(level, /*isStored=*/true) +
                 costsOf(level, group.length).mergeNs) *
                (isSeries ? slowdownOver(bytesOf(level, group)) : 1);
  if (tiling.uncovered == 0)
    return ns;
  ns += states * unit.edge + tiling.uncovered * rows.of(result).rowsPerMs *
                                 (updateNs(result) + unit.decode);
  // There, each of the two edges has states of its own, to build and to merge.
  if (stepNs > 0)
    ns += 2 * (2 * stepNs +
               states * (2 * stateNs(result) +
                         costsOf(result, tiling.uncovered / 2).mergeNs));
  return ns;
}

double CostModel::feedNs(Value state) const {
  if (isBuiltIn(state))
    return 0;
  // The bundled runtime sorts a chunk's items by group, so it groups twice.
  bool regroups =
      engine.callsPlugins() && familyOf(state).getFamily().takesItems();
  return units.table.feed + (regroups ? units.table.item : 0);
}

double CostModel::updateNs(Value state) const {
  double ns = costsOf(state).updateNs;
  if (pre::schemaOf(state).isSeries())
    return ns;
  return ns + rows.of(state).readEach * units.table.select + units.table.item +
         feedNs(state);
}

double CostModel::aggregateNs(pre::AggregateOp aggregate) const {
  const EngineCosts &unit = unitsFor(aggregate);
  const Estimate &input = rows.of(aggregate.getInput());
  double rowNs = 0, distinctNs = 0;
  for (auto measure : aggregate.getMeasures().getAsRange<pre::MeasureAttr>())
    if (catalog::measure(measure.getName()).cost == catalog::Measure::Hashes)
      distinctNs += collectingNs(input.rows(),
                                 rows.distinctValues(aggregate, measure), unit);
    else
      rowNs += measureNs(measure.getName(), unit);
  if (!pre::isRelation(aggregate) && aggregate.getMeasure().picksRows()) {
    double all = input.count;
    double asked =
        aggregate.getMeasure().getArguments()[1].asNumber().value_or(all);
    // Unlike clamp, these take a k of NaN and less than one row.
    double k = std::fmax(1.0, std::fmin(asked, all));
    rowNs += rankingNs(aggregate, k * all / rows.of(aggregate).count, k);
  }
  return rows.totalCount(aggregate->getOperands()) * unit.item + distinctNs +
         input.rows() * rowNs + decodingNs(aggregate.getInput());
}

template <typename Op, WorkKind... kinds>
concept Does = ((Op::getWorkKind() == kinds) || ...);

double CostModel::evaluationNs(Operation *op, const Context &context) const {
  using enum WorkKind;
  if (workOf(op) == NoWork)
    return 0;
  const EngineCosts &unit = unitsFor(op);
  const Estimate &out = rows.of(op->getResult(0));
  double inputs = rows.totalCount(op->getOperands());
  auto ns = visitOperator<double>(
      op, [](Does<NoWork, BuildingPanes> auto) { return 0.0; },
      [&](Does<Streaming, Projecting, Buffering> auto) {
        return inputs * unit.item;
      },
      [&](Does<Joining> auto join) {
        return rowsJoinedBy(join, rows) * unit.item;
      },
      [&](Does<Scanning> auto range) {
        return rowsReadFor(range, rows) * unit.select;
      },
      [&](Does<PerOutputRow> auto) { return out.rows() * unit.item; },
      [&](Does<ReadingState> auto read) {
        return out.count *
               (stateNs(read.getInput()) + costsOf(read.getInput()).estimateNs);
      },
      [&](Does<MergingStates> auto merge) {
        return inputs * (stateNs(merge) + costsOf(merge).mergeNs);
      },
      // The ops with `OwnWork`.
      [](MaterializeOp) { return 0.0; },
      [&](pre::AggregateOp aggregate) { return aggregateNs(aggregate); },
      [&](SummaryAggOp build) {
        // An exact accumulator does the aggregate's own work, and keeps state.
        double rowNs = std::max(costsOf(build).updateNs, unit.add);
        if (pre::isRelation(build.getInput()))
          rowNs += feedNs(build);
        // A series' samples are added up, and go in as one weight.
        double updates = build.getUpdate().hasItem() ? inputs : out.rows();
        return inputs * unit.item + out.count * stateNs(build) +
               decodingNs(build.getInput()) + updates * rowNs +
               std::fdim(out.rows(), updates) * unit.add;
      },
      [&](MaintainPopulationOp population) {
        return inputs *
               (unit.item + unit.order * (population.getQuantiles() ? 4 : 1));
      },
      [&](SummarySliceOp slice) {
        return inputs + out.count * (stateNs(slice) + costsOf(slice).mergeNs);
      },
      [&](WindowMergeOp window) {
        return mergeNs(window, tilingOf(window, context));
      },
      [&](CounterWindowOp window) { return counterWindowNs(window); },
      [&](RangeMergeOp range) {
        return mergeNs(range, tilingOf(range, rows.of(range.getInput())));
      });
  return stepsOf(op) * unit.op + tableRowsReadBy(op, rows) * unit.select + ns;
}

double CostModel::paneBuildNs(Operation *op) const {
  const EngineCosts &unit = unitsFor(op);
  Value panes = op->getResult(0), input = op->getOperand(0);
  const Estimate &out = rows.of(panes);
  double ns =
      (unit.op + out.count * stateNs(panes)) / panesOf(panes).getWidth();
  auto width = double(panesOf(panes).getWidth());
  if (PanesType finer = panesOf(input))
    ns += rows.of(input).count *
          (stateNs(input, /*isStored=*/true) + costsOf(input).mergeNs) /
          finer.getWidth();
  else
    // A table's row has its pane worked out, and is grouped by that too.
    ns +=
        out.rowsPerMs * (updateNs(panes) +
                         (pre::isRelation(input) ? 2 * unit.item : unit.feed));

  auto mergingNs = [&](double length) {
    return out.count * (unit.state + costsOf(panes, length).mergeNs) / width;
  };
  switch (formOf(panes)) {
  case WindowForm::Tumbling:
    return ns;
  case WindowForm::Sliding: {
    // Every active window takes the rows of each slide.
    double slideNs = out.count * unit.state / width +
                     out.rowsPerMs * costsOf(panes, width).updateNs;
    return unit.op / width + openPanesOf(panes).count * slideNs;
  }
  case WindowForm::Running:
    // Each total starts as a copy of the last.
    return ns + mergingNs(closedPanesOf(panes, 0)[0].length);
  case WindowForm::Exponential:
    // Half as many buckets join at each size, so there is one join a pane.
    return ns + mergingNs(2 * width);
  }
  llvm_unreachable("every form returns");
}

double CostModel::runNs(Operation *op, const Context &context,
                        int64_t span) const {
  if (!buildsPanes(op))
    return context.evaluations * evaluationNs(op, context);
  double ns = double(span) * paneBuildNs(op);
  // It reads the finer panes of its whole span at once, as a window would.
  if (Value finer = op->getOperand(0);
      panesOf(finer) && pre::schemaOf(finer).isSeries())
    ns *= slowdownOver(retaining(finer, span).stateBytes);
  return context.evaluations * (unitsFor(op).op + ns);
}

double CostModel::runsPerSecond(const Context &context) const {
  return double(msPerSecond) /
         double(context.grid.every ? context.grid.every : facts.horizon);
}

Usage CostModel::atQuery(double runNs, const Context &context) const {
  int64_t every = context.grid.every ? context.grid.every : facts.horizon;
  return {.queryCores = toCores(runNs, every)};
}

/// Work that goes on whether or not a query is due.
static Usage working(double cores, const Context &context) {
  return context.phase == Context::Phase::Ingestion
             ? Usage{.ingestCores = cores}
             : Usage{.queryCores = cores};
}

Usage CostModel::upkeep(Operation *op, const Context &context) const {
  if (!buildsPanes(op) || context.phase == Context::Phase::Batch)
    return {};
  Value panes = op->getResult(0);
  Value input = op->getOperand(0);
  double ns = paneBuildNs(op);
  if (isa<PanesOp>(op) && !pre::isRelation(input))
    ns += rows.arrivalsPerMs(input) * units.series.select;
  Usage usage = working(toCores(ns, 1), context);
  usage.stateBytes = bytesOf(panes, openPanesOf(panes));
  if (context.phase == Context::Phase::Kept)
    usage.scannedBytes = scannedPerMs(panes) * msPerSecond;
  return usage;
}

Usage CostModel::storing(Value panes, const Context &context) const {
  double rowNs = isBuiltIn(panes)
                     ? units.table.keep
                     : units.table.state +
                           codingNsPerByte(panes) * costsOf(panes).stateBytes;
  double ns = stepsToStore * units.table.op + rows.of(panes).count * rowNs;
  if (context.phase == Context::Phase::Batch)
    return atQuery(ns, context);
  return working(
      toCores(ns, std::min<double>(panesOf(panes).getWidth(),
                                   std::max(1.0, units.insertEvery / 1e6))),
      context);
}

Usage CostModel::batching(Value panes, const Context &context,
                          int64_t span) const {
  Usage usage = atQuery(buildNs(panes, span), context);
  usage.scannedBytes = span * scannedPerMs(panes) * runsPerSecond(context);
  return usage;
}

Usage CostModel::onDisk(Value panes, const Context &context,
                        int64_t span) const {
  PaneGroup newest = {closedPanesOf(panes, span)[0].length, 1};
  // A histogram reads two buckets and writes one more for each pane.
  if (formOf(panes) == WindowForm::Exponential)
    newest.count = 4;
  Usage usage = working(
      toCores(diskNs(panes, newest), panesOf(panes).getWidth()), context);
  usage.diskBytes = retaining(panes, span).stateBytes;
  return usage;
}

Usage CostModel::backfilling(PanesOp panes, const Context &context,
                             int64_t span) const {
  return working(toCores(span * paneBuildNs(panes), facts.horizon), context);
}

} // namespace asap
