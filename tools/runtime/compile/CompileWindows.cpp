// Lowers the ops that make, read and store window summaries.

#include "dialects/asap/Windows.h"
#include "tools/runtime/compile/Compiler.h"
#include "tools/runtime/compile/ItemUpdate.h"
#include "tools/runtime/exec/KeptSteps.h"
#include "tools/runtime/exec/WindowMerge.h"
#include "tools/runtime/storage/WindowForms.h"

namespace asap::runtime {

static std::optional<StateKeys::Items> itemsOf(PanesOp op) {
  if (op.getReduction().getKind() == pre::ReductionKind::PerEntity) {
    checkUpdate(op, op.getUpdate(), /*takesFilter=*/false);
    return std::nullopt;
  }
  auto items = describeItems(op);
  if (!items)
    refuse(op,
           "the series runtime cannot run asap.panes with " + items.error());
  return StateKeys::Items{groupingOf(op.getReduction()),
                          *items->item,
                          !op.getUpdate().getColumn(),
                          op.getFamily().getFamily().holdsAllGroups(),
                          items->maxItems,
                          OddWeightTest(op.getFamily().getFamily())};
}

Node *Compiler::lower(PanesOp op) {
  PaneChain &chain = program.store.chains.emplace_back(
      context.labels, scanOf(op.getInput()), kernelOf(op), itemsOf(op));
  levels[op] = op.getLength()
                   ? chain.add<SlidingWindows>(op.getWidth(), *op.getLength())
                   : chain.add<PaneLevel>(nullptr, op.getWidth());
  return nullptr;
}

Node *Compiler::lower(CoarsenOp op) {
  PaneLevel *finer = levels.at(op.getInput());
  levels[op] = finer->chain.add<PaneLevel>(finer, op.getWidth());
  return nullptr;
}

Node *Compiler::lower(RunningTotalsOp op) {
  PaneLevel *finer = levels.at(op.getInput());
  levels[op] = finer->chain.add<RunningTotals>(finer);
  return nullptr;
}

Node *Compiler::lower(ExponentialHistogramOp op) {
  PaneLevel *finer = levels.at(op.getInput());
  levels[op] = finer->chain.add<ExponentialHistogram>(finer, op.getPerSize());
  return nullptr;
}

Node *Compiler::lower(WindowMergeOp op) {
  std::vector<PaneLevel *> listed;
  for (mlir::Value level : op.getLevels())
    listed.push_back(levels.at(level));
  return addSelector(op.getInput(),
                     mergeWindow(context, scanOf(op.getInput()), listed,
                                 op.getLength(), op.getOffset(),
                                 omittedShareOf(op)));
}

Node *Compiler::keepSteps(MaterializeOp op) {
  VectorNode &input = read<Vector>(op.getInput());
  auto owned = std::make_unique<KeptSteps>(input, op.getRetention());
  KeptSteps *steps = program.keptSteps.emplace_back(owned.get());
  program.nodes.push_back(std::move(owned));
  steps->inputs = std::exchange(inputs, {steps});
  input.readers.push_back(steps);
  return add(
      Compute<Vector>([steps](const Moment &at) { return steps->at(at); }));
}

Node *Compiler::lower(MaterializeOp op) {
  bool atIngestion = op.getTiming() == Timing::Ingestion;
  if (!panesOf(op)) {
    if (atIngestion)
      refuse(op, "the series runtime can store only panes with "
                 "asap.materialize at ingestion time");
    // A value with several readers is computed once in any case.
    return op.getKept() ? keepSteps(op) : nodes.at(op.getInput());
  }
  using enum PaneChain::Filling;
  PaneLevel *level = levels.at(op.getInput());
  level->store(op.getRetention(), op.getDisk());
  level->chain.filling =
      std::max(level->chain.filling,
               atIngestion ? AtIngestion : (op.getKept() ? Kept : EachRun));
  levels[op] = level;
  return nullptr;
}

} // namespace asap::runtime
