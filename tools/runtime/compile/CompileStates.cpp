// Lowers the ops of the `asap` dialect, and walks a module's queries.

#include "dialects/asap/Windows.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "tools/runtime/compile/Compile.h"
#include "tools/runtime/compile/Compiler.h"
#include "tools/runtime/compile/Expressions.h"
#include "tools/runtime/compile/ItemUpdate.h"
#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/exec/Populations.h"
#include "tools/runtime/exec/Slice.h"
#include "tools/runtime/exec/Summaries.h"
#include "tools/runtime/math/EvaluationError.h"

namespace asap::runtime {

using mlir::Operation;
using mlir::Value;
using pre::ExprAttr;
using pre::ResultKind;

/// Evaluation recurses once for each operator on a path.
constexpr unsigned maxDepth = 5000;

void checkUpdate(Operation *op, UpdateAttr update, bool takesFilter) {
  // A kernel takes the values of samples as items by itself.
  if (!takesFilter && !update.getWeight() && !update.getFilter() &&
      !update.getItemIsSeries() &&
      update.getItem() ==
          llvm::ArrayRef(pre::ColumnAttr::getValue(op->getContext())))
    return;
  const char *part = update.hasItem()      ? "an item"
                     : !update.getColumn() ? "a constant weight"
                     : update.getFilter() && !takesFilter
                         ? "a filter on a window's samples"
                         : nullptr;
  if (part)
    refuse(op, "the series runtime cannot run " + op->getName().getStringRef() +
                   " with " + part);
}

void refuse(Operation *op, const llvm::Twine &reason) {
  std::string place;
  if (auto at = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>())
    place = llvm::formatv("{0}:{1}:{2}: ", at.getFilename().getValue(),
                          at.getLine(), at.getColumn());
  throw ReplayError((place + reason).str());
}

Compiler::Compiler(Program &program, mlir::ModuleOp module)
    : program(program), module(module),
      hasRawData(pre::Deployment::of(module).rawData) {}

std::shared_ptr<Kernel> Compiler::kernelOf(Value states) {
  FamilyAttr family = familyOf(states);
  std::shared_ptr<Kernel> &kernel = kernels[family];
  if (kernel)
    return kernel;
  auto made = Kernel::create(family.getFamily(), family.getParams().vec());
  if (!made)
    refuse(states.getDefiningOp(), made.error());
  return kernel = *made;
}

OperatorId Compiler::addItems(BuildOpInterface build, OperatorId rows,
                              bool overWindows) {
  auto items = describeItems(build);
  if (!items)
    refuse(build, "the series runtime cannot run asap.summary_agg with " +
                      items.error());
  // A series is one item throughout, so its samples go in as one weight.
  if (overWindows)
    rows = addOverTime(rows, build.getUpdate().getColumn() ? "sum" : "count",
                       {}, /*keepsName=*/false);
  return add(summarizeItems, context, read<Vector>(rows),
             groupingOf(build.getReduction()), *items,
             kernelOf(build->getResult(0)));
}

template <>
Lowered Compiler::lower(SummaryAggOp op) {
  bool overWindows = kindOf(op.getInput()) == ResultKind::Range;
  if (op.getReduction().getKind() != pre::ReductionKind::PerEntity &&
      (op.getUpdate().hasItem() || op.getFamily().getFamily().holdsAllGroups()))
    return addItems(op, *lowered.at(op.getInput()), overWindows);
  checkUpdate(op, op.getUpdate(), /*takesFilter=*/!overWindows);
  if (overWindows)
    return add(summarizeWindows, context, read<Matrix>(op.getInput()),
               kernelOf(op));
  OperatorId rows = *lowered.at(op.getInput());
  if (ExprAttr filter = op.getUpdate().getFilter())
    rows = add(filterRows, read<Vector>(rows), formula(filter, {}));
  return add(summarizeGroups, context, read<Vector>(rows),
             groupingOf(op.getReduction()), kernelOf(op));
}

template <>
Lowered Compiler::lower(SummaryMergeOp op) {
  OperatorId merged =
      add(mergeStates, context, readAll<States>(op.getInputs()), kernelOf(op));
  if (!op.getRollup())
    return merged;
  return add(rollUpStates, context, read<States>(merged),
             groupingOf(op.getRollupAttr()), kernelOf(op));
}

template <>
Lowered Compiler::lower(SummarySubtractOp op) {
  if (familyOf(op).getFamily().mergeRule() == MergeRule::Ordered)
    refuse(op, "the series runtime cannot run asap.summary_subtract on state "
               "that follows time");
  NodeRef<States> lhs = read<States>(op.getLhs()),
                  rhs = read<States>(op.getRhs());
  return add(subtractStates, context, lhs, rhs, kernelOf(op));
}

template <>
Lowered Compiler::lower(SummarySliceOp op) {
  return add(sliceStates, context, read<States>(op.getInput()),
             compileTest(op.getPredicate()), kernelOf(op));
}

template <>
Lowered Compiler::lower(MaintainPopulationOp op) {
  return add(orderGroups, context, read<Vector>(op.getInput()),
             groupingOf(op.getReduction()),
             op.getQuantiles() ? SIZE_MAX : op.getMaxK().value_or(0));
}

template <>
Lowered Compiler::lower(EvaluatePopulationOp op) {
  NodeRef<Population> population = read<Population>(op.getInput());
  StatisticAttr statistic = op.getStatistic();
  if (!statistic.getArguments().empty()) {
    double argument = statistic.getArguments()[0];
    return statistic.isTopK() ? add(greatestOf, population, size_t(argument))
                              : add(quantileOf, population, argument);
  }
  OperatorId rows = add(rowsOf, population);
  Grouping grouping = groupingOf(
      llvm::cast<MaintainPopulationOp>(buildOf(op.getInput())).getReduction());
  return add(findAcrossSeries(statistic.getName()), context, read<Vector>(rows),
             grouping);
}

template <>
Lowered Compiler::lower(InputOp op) {
  return add(readInput, context, size_t(op.getIndex()));
}

OperatorId Compiler::addNode(Recipe<std::unique_ptr<Node>> make) {
  Operator op{std::move(make), std::exchange(inputs, {})};
  op.readsRange = std::exchange(readsRange, false);
  for (OperatorId input : op.inputs) {
    ++program.operators[input].uses;
    op.readsRange |= program.operators[input].readsRange;
  }
  program.operators.push_back(std::move(op));
  return program.operators.size() - 1;
}

void Compiler::visit(Operation *op) {
  unsigned depth = 1;
  for (Value operand : op->getOperands())
    depth = std::max(depth, depths.at(operand.getDefiningOp()) + 1);
  if (depth > maxDepth)
    refuse(op,
           "operators are nested more than " + llvm::Twine(maxDepth) + " deep");
  depths[op] = depth;
  if (llvm::isa<ChoiceOp>(op))
    refuse(op, "this plan still has choices: finish it with asap-opt --select");
  Lowered result =
      llvm::TypeSwitch<Operation *, Lowered>(op)
          .Case<SummaryAggOp, SummaryMergeOp, SummarySliceOp, SummarySubtractOp,
                MaintainPopulationOp, EvaluatePopulationOp, PanesOp, CoarsenOp,
                RunningTotalsOp, ExponentialHistogramOp, WindowMergeOp,
                CounterWindowOp, MaterializeOp, InputOp>(
              [&](auto known) { return lower(known); })
          .Case<SummaryEstimateOp, FinalizeOp>(
              [&](auto) { return lowerRead(op); })
          .Default([&](Operation *other) { return lowerPre(other); });
  lowered[op->getResult(0)] = result;
}

void Compiler::addQuery(pre::QueryOp op, size_t index) {
  Value result = op.getInput();
  visitInputsFirst(
      result.getDefiningOp(),
      [&](Operation *seen) { return depths.contains(seen); },
      [&](Operation *next) { visit(next); });
  Query query{index};
  query.root = lowered.at(result);
  if (!query.root) {
    if (op.getRecords() || op.getAlert() || op.getRange())
      refuse(op, "a rule or a range query cannot have a string as its result");
    query.kind = Evaluation::Kind::String;
    query.text = asWritten(result)
                     .getDefiningOp<pre::ScalarOp>()
                     .getExpr()
                     .asText()
                     .str();
  } else if (kindOf(result) == ResultKind::Range) {
    query.kind = Evaluation::Kind::Matrix;
  } else {
    query.kind = kindOf(result) == ResultKind::Scalar && !op.getRecords()
                     ? Evaluation::Kind::Scalar
                     : Evaluation::Kind::Vector;
  }
  if (query.root)
    ++program.operators[*query.root].uses;
  query.every = op.getEvery().value_or(0);
  query.phase = op.getPhase().value_or(0);
  query.range = op.getRange().value_or(0);
  query.step = op.getStep().value_or(0);
  query.limit = op.getLimit().value_or(0);
  describeRule(op, query);
  program.queries.push_back(std::move(query));
}

void Compiler::finish() {
  for (const std::shared_ptr<ChainSpec> &chain : chains)
    chain->finish();
  linkRules();
}

std::shared_ptr<const Program> compile(mlir::ModuleOp module) {
  auto program = std::make_shared<Program>();
  for (auto source : module.getOps<pre::SourceOp>())
    if (auto range = pre::promisedRange(source))
      program->promises[source.getSymName().str()] = {range->first,
                                                      range->second};
  pre::Deployment deployment = pre::Deployment::of(module);
  program->semantics = Semantics::of(deployment.prometheusVersion);
  program->lookback = deployment.lookback + program->semantics.closesRanges();
  Compiler compiler(*program, module);
  for (auto [index, query] : llvm::enumerate(module.getOps<pre::QueryOp>()))
    if (mlir::Value result = pre::QueryOp(query).getInput();
        result && !pre::schemaOf(result).isRelation())
      compiler.addQuery(query, index);
  compiler.finish();
  return program;
}

} // namespace asap::runtime
