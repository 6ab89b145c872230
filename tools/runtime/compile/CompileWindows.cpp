// Lowers the ops that make, read and store window summaries.

#include "dialects/asap/KeptWindow.h"
#include "dialects/asap/Windows.h"
#include "tools/runtime/compile/Compiler.h"
#include "tools/runtime/compile/ItemUpdate.h"
#include "tools/runtime/exec/KeptSteps.h"
#include "tools/runtime/exec/WindowMerge.h"

namespace asap::runtime {

static std::optional<ItemSpec> itemsOf(PanesOp op) {
  if (op.getReduction().getKind() == pre::ReductionKind::PerEntity) {
    checkUpdate(op, op.getUpdate(), /*takesFilter=*/false);
    return std::nullopt;
  }
  auto items = describeItems(op);
  if (!items)
    refuse(op,
           "the series runtime cannot run asap.panes with " + items.error());
  return ItemSpec{groupingOf(op.getReduction()),
                  *items->item,
                  !op.getUpdate().getColumn(),
                  op.getFamily().getFamily().holdsAllGroups(),
                  items->maxItems,
                  OddWeightTest(op.getFamily().getFamily())};
}

Lowered Compiler::lower(PanesOp op) {
  auto chain = chains.emplace_back(std::make_shared<ChainSpec>(
      ChainSpec{scanOf(op.getInput()), kernelOf(op), itemsOf(op)}));
  llvm::raw_string_ostream(chain->computes)
      << op.getFamily() << op.getUpdate() << op.getReduction();
  int64_t width = op.getWidth();
  chain->levels.push_back(
      {op.getLength() ? LevelSpec::Form::Sliding : LevelSpec::Form::Tumbling,
       std::nullopt, width, int64_t(op.getLength().value_or(width))});
  levels[op] = {chain, 0};
  return std::nullopt;
}

LevelSpec &Compiler::addLevel(mlir::Operation *op, LevelSpec::Form form) {
  Level finer = levels.at(op->getOperand(0));
  int64_t width = finer.spec().width;
  levels[op->getResult(0)] = {finer.chain, finer.chain->levels.size()};
  return finer.chain->levels.emplace_back(
      LevelSpec{form, finer.index, width, width});
}

Lowered Compiler::lower(CoarsenOp op) {
  LevelSpec &level = addLevel(op, LevelSpec::Form::Tumbling);
  level.width = level.length = op.getWidth();
  return std::nullopt;
}

Lowered Compiler::lower(RunningTotalsOp op) {
  addLevel(op, LevelSpec::Form::RunningTotals);
  return std::nullopt;
}

Lowered Compiler::lower(ExponentialHistogramOp op) {
  addLevel(op, LevelSpec::Form::ExponentialHistogram).perSize = op.getPerSize();
  return std::nullopt;
}

Lowered Compiler::lower(WindowMergeOp op) {
  PaneWindow window{{},
                    int64_t(op.getLength()),
                    int64_t(op.getOffset()),
                    omittedShareOf(op),
                    op.getEnds() == pre::WindowEnds::Closed};
  for (mlir::Value value : op.getLevels()) {
    const Level &level = levels.at(value);
    level.chain->countsSamples |= window.omits > 0;
    window.levels.push_back({level.chain, level.index});
  }
  OperatorId id = add(mergeWindow, context, window);
  for (const ChainLevel &level : window.levels)
    program.operators[id].chains.push_back(level.chain);
  return checkWeights(op,
                      asSelector<States>(op.getInput(), id, readPanes(window)));
}

Lowered Compiler::keepSteps(MaterializeOp op) {
  OperatorId steps = addNode([input = read<Vector>(op.getInput()),
                              retention = op.getRetention()](Graph &graph) {
    auto node = std::make_unique<KeptSteps>(resolve(graph, input), retention);
    graph.keptSteps.emplace_back(graph.nodes.size(), node.get());
    return node;
  });
  inputs = {steps};
  return addCompute<Vector>([steps](Graph &graph) {
    return [&node = static_cast<KeptSteps &>(*graph.nodes[steps])](
               const Moment &at) { return node.at(at); };
  });
}

Lowered Compiler::lower(MaterializeOp op) {
  bool atIngestion = op.getTiming() == Timing::Ingestion;
  if (!panesOf(op)) {
    if (atIngestion)
      refuse(op, "the series runtime can store only panes with "
                 "asap.materialize at ingestion time");
    if (keepsWindow(op))
      return lowerKeptWindow(op);
    // A value with several readers is computed once in any case.
    return op.getKept() ? keepSteps(op) : lowered.at(op.getInput());
  }
  using enum ChainSpec::Filling;
  Level level = levels.at(op.getInput());
  level.spec().store(op.getRetention(), op.getDisk());
  level.chain->filling =
      std::max(level.chain->filling,
               atIngestion ? AtIngestion : (op.getKept() ? Kept : EachRun));
  levels[op] = level;
  return std::nullopt;
}

} // namespace asap::runtime
