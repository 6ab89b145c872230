// Lowers the ops that read a statistic from state or from a window's ends, with
// what they fall back on where that cannot answer.

#include "dialects/asap/KeptWindow.h"
#include "dialects/asap/accuracy/ReadChecks.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/Expr.h"
#include "tools/runtime/compile/Compiler.h"
#include "tools/runtime/compile/ItemUpdate.h"
#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/exec/CounterWindows.h"
#include "tools/runtime/exec/Doubts.h"
#include "tools/runtime/exec/KeptWindow.h"
#include "tools/runtime/exec/Summaries.h"
#include "tools/runtime/math/EvaluationError.h"

namespace asap::runtime {

using catalog::Measure;
using mlir::Operation;
using mlir::Value;

/// The window of a `window_merge` or a `counter_window`.
template <typename Op>
static RelativeWindow windowOf(Op op) {
  return {op.getInput().template getDefiningOp<pre::ScanOp>(),
          int64_t(op.getLength()), int64_t(op.getOffset()), op.getEnds()};
}

ScanWindow Compiler::scanWindowOf(RelativeWindow window) {
  return {scanOf(window.scan), window.length, window.offset,
          window.ends == pre::WindowEnds::Closed};
}

OperatorId Compiler::addWindow(const ScanWindow &window) {
  OperatorId range =
      add(selectRange, context, window.scan, window.length, window.isClosed);
  program.operators[range].scan = window.scan;
  program.operators[range].pass =
      readRaw(window.scan, window.length + window.isClosed);
  return window.offset == 0
             ? range
             : addShift<Matrix>(range, Shift{.offset = window.offset});
}

OperatorId Compiler::addOverTime(OperatorId windows, llvm::StringRef measure,
                                 llvm::ArrayRef<double> constants,
                                 bool keepsName) {
  std::vector<Recipe<Formula>> arguments;
  for (double constant : constants)
    arguments.push_back(
        formula(pre::makeNumber(module.getContext(), constant), {}));
  return add(overTime, context, read<Matrix>(windows),
             findRangeFunction(measure), std::move(arguments), keepsName);
}

Lowered Compiler::lower(CounterWindowOp op) {
  ScanWindow window = scanWindowOf(windowOf(op));
  llvm::StringRef name = op.getMeasure().getName();
  const Measure &info = catalog::measure(name);
  OperatorId id = 0;
  if (name.consume_front("metricsql_")) {
    auto argument = [&](size_t index) {
      return formula(op.getMeasure().getArguments()[index], {});
    };
    id = add(rollUpEnds, context, window,
             defer([](auto... parts) { return Steps{std::move(parts)...}; },
                   argument(1), argument(2), argument(3)),
             findRollupFunction(name), argument(4));
  } else {
    id = add(measureEnds, context, window, name.str(), keepsName(name));
  }
  program.operators[id].scan = window.scan;
  program.operators[id].pass =
      [window, isCounter = info.is(Measure::OfCounter)](const Demand &demand,
                                                        Needs &needs) {
        window.require(demand, needs);
        needs.of(window.scan).listsResets |= isCounter;
        return demand;
      };
  return id;
}

Lowered Compiler::lowerKeptWindow(MaterializeOp op) {
  ScanWindow window = scanWindowOf(*slidingWindowOf(op));
  // The samples that have left since the last run are read once more.
  int64_t slack = 0;
  for (auto query : module.getOps<pre::QueryOp>())
    if (query.getEvery() && query.getInput() &&
        anyUpstream(query.getInput(),
                    [&](Operation *input) { return input == op; }))
      slack = std::max<int64_t>(slack, *query.getEvery());
  OperatorId id = add(keepWindow, context, window, kernelOf(op));
  program.operators[id].scan = window.scan;
  program.operators[id].pass = [window, slack](const Demand &demand,
                                               Needs &needs) {
    window.require(demand, needs, slack);
    return demand;
  };
  return id;
}

OperatorId Compiler::checkWeights(WindowMergeOp op, OperatorId merged) {
  if (!hasRawData || !checksWeights(op, accuracy()))
    return merged;
  ScanWindow window = scanWindowOf(windowOf(op));
  OperatorId rebuilt = addItems(finestPanesOf(op.getLevels()[0]),
                                addWindow(window), /*overWindows=*/true);
  NodeRef<States> first = read<States>(merged);
  return add(rebuildIfOdd, context, first, window, read<States>(rebuilt));
}

static Compute<Vector> limitEstimates(Compute<Vector> answers, double most) {
  return [answers = std::move(answers), most](const Moment &moment) {
    Shared<Vector> rows = answers(moment);
    if (double(rows->size()) > most)
      throw ReplayError("a query estimates " + std::to_string(rows->size()) +
                        " values, but its guarantee rests "
                        "on a max_distinct that allows " +
                        std::to_string(int64_t(most)));
    return rows;
  };
}

Recipe<Compute<Vector>> Compiler::answersOf(Operation *op, Value state,
                                            bool keepsName) {
  StatisticAttr statistic = statisticOf(op);
  Recipe<Compute<Vector>> answers =
      defer(readStates, context, read<States>(state), statistic.getName().str(),
            statistic.getArguments().vec(), keepsName);
  auto estimate = llvm::dyn_cast<SummaryEstimateOp>(op);
  double most = estimate ? promisedEstimates(estimate) : INFINITY;
  return std::isinf(most) ? answers
                          : defer(limitEstimates, std::move(answers), most);
}

OperatorId Compiler::addCheckedRead(Operation *op, Value state) {
  ReadCheck check = hasRawData ? checkOf(op, accuracy()) : ReadCheck::None;
  Doubts doubts{.hugeValues = check == ReadCheck::Magnitude};
  if (check == ReadCheck::Sign)
    doubts.signs = feedsAggregate(op->getResult(0)) ? Doubts::Signs::AllSeries
                                                    : Doubts::Signs::EachSeries;
  std::vector<ScanWindow> selectors;
  std::vector<NodeRef<Matrix>> others;
  for (Operation *source : windowsBeneath(state)) {
    auto merge = llvm::dyn_cast<WindowMergeOp>(source);
    if (std::optional<RelativeWindow> window =
            merge ? windowOf(merge) : relativeWindowOf(source->getOperand(0)))
      selectors.push_back(scanWindowOf(*window));
    else
      others.push_back(read<Matrix>(source->getOperand(0)));
  }
  OperatorId doubted = add(selectDoubted, context, read<States>(state), doubts,
                           selectors, others);
  if (check != ReadCheck::None)
    program.operators[doubted].pass = [selectors](const Demand &demand,
                                                  Needs &needs) {
      for (const ScanWindow &window : selectors)
        window.require(demand, needs);
      return demand;
    };

  StatisticAttr statistic = statisticOf(op);
  OperatorId exact = addOverTime(doubted, statistic.getName(),
                                 statistic.getArguments(), /*keepsName=*/true);
  return add(replaceDoubted, context, read<States>(state),
             answersOf(op, state, /*keepsName=*/true), read<Matrix>(doubted),
             read<Vector>(exact), keepsName(statistic.getName()));
}

/// Whether `state` has a row for each series' window.
static bool isOfEachSeries(Value state) {
  return !windowsBeneath(state).empty() && !isRolledUp(state) &&
         llvm::cast<BuildOpInterface>(buildOf(state))
                 .getReduction()
                 .getKind() == pre::ReductionKind::PerEntity;
}

Lowered Compiler::lowerRead(Operation *op) {
  StatisticAttr statistic = statisticOf(op);
  if (!statistic.getItem().empty())
    refuse(op, "the series runtime cannot look up one item");
  Value state = op->getOperand(0);
  llvm::StringRef name = statistic.getName();
  if (findRangeFunction(name) && isOfEachSeries(state))
    return addCheckedRead(op, state);

  // The series are checked one by one, and so their answers are rolled up in
  // place of their states.
  auto merge = asWritten(state).getDefiningOp<SummaryMergeOp>();
  if (merge && merge.getRollup() && merge.getInputs().size() == 1 &&
      llvm::isa<FinalizeOp>(op) &&
      catalog::measure(name).is(Measure::RollsUp) &&
      isOfEachSeries(merge.getInputs()[0])) {
    OperatorId each = addCheckedRead(op, merge.getInputs()[0]);
    return add(findAcrossSeries(name == "count" ? "sum" : name), context,
               read<Vector>(each), groupingOf(merge.getRollupAttr()));
  }
  return addCompute(answersOf(op, state, keepsName(name)));
}

} // namespace asap::runtime
