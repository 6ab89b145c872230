// Lowers the ops of the `pre` dialect.

#include "dialects/asap/Windows.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/BareSeries.h"
#include "dialects/pre/Expr.h"
#include "tools/runtime/compile/Compiler.h"
#include "tools/runtime/compile/Expressions.h"
#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/exec/Info.h"
#include "tools/runtime/exec/Matching.h"
#include "tools/runtime/exec/Ranking.h"
#include "tools/runtime/exec/metricsql/Measures.h"

namespace asap::runtime {

using catalog::Measure;
using mlir::Operation;
using mlir::Value;
using pre::ExprAttr;
using pre::ResultKind;

ResultKind kindOf(Value value) {
  return llvm::cast<pre::SchemaType>(value.getType()).getKind();
}

Grouping groupingOf(pre::ReductionAttr reduction) {
  Grouping grouping{reduction.getKind() == pre::ReductionKind::Without};
  for (pre::ColumnAttr key : reduction.getKeys())
    grouping.keys.push_back(key.getName().str());
  return grouping;
}

std::vector<Label> labelsOf(mlir::DictionaryAttr dictionary) {
  std::vector<Label> labels;
  for (mlir::NamedAttribute label : dictionary)
    labels.emplace_back(label.getName().str(),
                        llvm::cast<mlir::StringAttr>(label.getValue()).str());
  return labels;
}

bool keepsName(llvm::StringRef measure) {
  return catalog::measure(measure).is(Measure::KeepsName);
}

Formula Compiler::formula(ExprAttr expr, mlir::ValueRange scalars) {
  auto readScalar = [&](unsigned index) -> VectorNode & {
    return read<Vector>(scalars[index]);
  };
  return compileFormula(expr, {context.labels, readScalar, readsRange});
}

Scan &Compiler::scanOf(Value samples) {
  while (auto shift = samples.getDefiningOp<pre::TimeShiftOp>())
    samples = shift.getInput();
  auto op = samples.getDefiningOp<pre::ScanOp>();
  Scan *&scan = scans[{op.getSourceAttr(), op.getPredicateAttr()}];
  if (!scan)
    scan = &program.store.scans.emplace_back(
        context.labels,
        op.getSource() ? std::optional(op.getSource()->str()) : std::nullopt,
        compileTest(op.getPredicateAttr()));
  return *scan;
}

template <>
Node *Compiler::lower(pre::TimeShiftOp op) {
  if (kindOf(op) == ResultKind::Samples)
    return nullptr;
  return addShift<Matrix>(nodes.at(op.getInput()), op);
}

template <>
Node *Compiler::lower(pre::TimeRangeOp op) {
  Scan &scan = scanOf(op.getInput());
  if (op.getKind() == pre::RangeKind::Instant)
    return addSelector(op.getInput(), selectInstant(scan, op.getLength()));
  return addSelector(op.getInput(), selectRange(context, scan, op.getLength()));
}

template <>
Node *Compiler::lower(pre::SubqueryOp op) {
  return add(subquery(context, read<Vector>(op.getInput()), op.getLength(),
                      op.getStep()));
}

/// The selector that gives `windows`, or null if a subquery does.
static pre::TimeRangeOp selectorOf(Value windows) {
  while (auto stored = windows.getDefiningOp<MaterializeOp>())
    windows = stored.getInput();
  Operation *op = windows.getDefiningOp();
  if (!llvm::isa<pre::TimeRangeOp, pre::SubqueryOp, pre::TimeShiftOp>(op))
    refuse(op, "the series runtime cannot tell which of these windows end in a "
               "stale marker");
  return llvm::dyn_cast<pre::TimeRangeOp>(op);
}

Node *Compiler::lowerGathering(pre::AggregateOp op) {
  llvm::StringRef name = op.getMeasure().getName();
  auto argument = [&](size_t index) {
    llvm::ArrayRef<ExprAttr> given = op.getMeasure().getArguments();
    return index < given.size() ? formula(given[index], op.getScalars())
                                : nullptr;
  };
  auto steps = [&] { return Steps{argument(1), argument(2), argument(3)}; };
  bool overWindows = kindOf(op.getInput()) == ResultKind::Range;

  // Windows hold no stale markers, and an instant selector heeds them.
  Staleness staleness;
  if (name == "metricsql_default_rollup")
    if (pre::TimeRangeOp range = selectorOf(op.getInput())) {
      staleness.lookback = range.getLength();
      staleness.selector = static_cast<VectorNode *>(
          addSelector(range.getInput(), selectInstant(scanOf(range.getInput()),
                                                      staleness.lookback)));
    }

  Node *all = overWindows
                  ? add(gatherWindows(read<Matrix>(op.getInput()), steps()))
                  : add(gatherValues(read<Vector>(op.getInput()), steps()));
  // A node remembers its result if it is read more than once.
  inputs = {all, all};
  if (staleness.selector)
    inputs.push_back(staleness.selector);
  Gathered gathered{*static_cast<MatrixNode *>(all), steps()};
  if (name.consume_front("graph_"))
    return add(overSteps(gathered, findRangeFunction(name), argument(4)));
  name.consume_front("metricsql_");
  if (overWindows)
    return add(rollUp(context, gathered, findRollupFunction(name), argument(4),
                      argument(5), staleness));
  return add(readBuckets(context, gathered, groupingOf(op.getReduction()),
                         name == "histogram_share" ? HistogramReading::Share
                                                   : HistogramReading::Quantile,
                         argument(4)));
}

template <>
Node *Compiler::lower(pre::AggregateOp op) {
  llvm::StringRef name = op.getMeasure().getName();
  llvm::ArrayRef<ExprAttr> given = op.getMeasure().getArguments();
  const Measure &info = catalog::measure(name);
  if (info.is(Measure::GathersSteps))
    return lowerGathering(op);
  std::vector<Formula> arguments;
  for (auto [argument, kind] : llvm::zip(given, info.signature))
    if (kind == 'n')
      arguments.push_back(formula(argument, op.getScalars()));

  if (kindOf(op.getInput()) == ResultKind::Range) {
    RangeFunction function = findRangeFunction(name);
    if (!function)
      refuse(op, "the runtime has no measure " + name);
    return add(overTime(context, read<Matrix>(op.getInput()), function,
                        std::move(arguments), keepsName(name)));
  }
  VectorNode &input = read<Vector>(op.getInput());
  // No sample is a native histogram, so no row is kept.
  if (info.is(Measure::OfHistogram))
    return add(
        filterRows(input, formula(pre::makeBool(op.getContext(), false), {})));
  Grouping grouping = groupingOf(op.getReduction());
  if (info.is(Measure::PicksRows))
    return add(pickRows(
        context, input, grouping, name == "topk" ? Pick::Greatest : Pick::Least,
        arguments[0], /*sorts=*/op->hasAttr(algorithmAttrName)));
  if (name == "quantile")
    return add(quantileAcross(context, input, grouping, arguments[0]));
  if (name == "count_values")
    return add(countValues(context, input, grouping, given[1].asText().str()));
  if (info.is(Measure::OfBuckets))
    return add(
        readHistograms(context, input, grouping.keys[0], std::move(arguments)));
  if (Compute<Vector> compute = acrossSeries(context, input, grouping, name))
    return add(std::move(compute));
  refuse(op, "the runtime has no measure " + name);
}

template <>
Node *Compiler::lower(pre::FilterOp op) {
  return add(filterRows(read<Vector>(op.getInput()),
                        formula(op.getPredicate(), op.getScalars())));
}

template <>
Node *Compiler::lower(pre::ProjectOp op) {
  return add(projectRows(
      context, read<Vector>(op.getInput()),
      formula(llvm::cast<ExprAttr>(op.getExprs()[0]), op.getScalars())));
}

template <>
Node *Compiler::lower(pre::BinaryOp op) {
  using enum pre::BinaryOperator;
  VectorNode &lhs = read<Vector>(op.getLhs()), &rhs = read<Vector>(op.getRhs());
  pre::BinaryOperator kind = op.getKind();
  Grouping matching = groupingOf(op.getMatching());
  bool bareMatchesAll = op->hasAttr(pre::bareMatchesAllAttrName);
  if (pre::isSetOperator(kind))
    return add(combineSets(context, lhs, rhs,
                           kind == And  ? SetOperator::And
                           : kind == Or ? SetOperator::Or
                                        : SetOperator::Unless,
                           matching, bareMatchesAll));
  Join join{findColumnFunction(op.getGuard() ? stringifyEnum(*op.getGuard())
                                             : stringifyEnum(kind)),
            Join::Result::Arithmetic, matching};
  join.bareMatchesAll = bareMatchesAll;
  if (pre::isComparison(kind))
    join.result =
        op.getReturnBool() ? Join::Result::Bool : Join::Result::Filter;
  if (op.getMany())
    join.many = *op.getMany() == pre::ManySide::Left ? Join::Many::Left
                                                     : Join::Many::Right;
  if (op.getCopied())
    for (auto label : op.getCopiedAttr().getAsRange<pre::ColumnAttr>())
      join.copied.push_back(label.getName().str());
  return add(joinVectors(context, lhs, rhs, join));
}

template <>
Node *Compiler::lower(pre::SortOp op) {
  std::vector<SortKey> keys;
  for (auto key : op.getKeys().getAsRange<pre::SortKeyAttr>()) {
    keys.push_back({std::nullopt, key.getDescending()});
    if (key.getColumn().isLabel())
      keys.back().label = key.getColumn().getName().str();
  }
  return add(sortRows(context, read<Vector>(op.getInput()), std::move(keys)));
}

template <>
Node *Compiler::lower(pre::ConcatOp op) {
  return add(concatRows(context, readAll<Vector>(op.getInputs())));
}

template <>
Node *Compiler::lower(pre::ScalarOp op) {
  if (op.getExpr().asText())
    return nullptr;
  return add(oneRow(formula(op.getExpr(), op.getScalars())));
}

template <>
Node *Compiler::lower(pre::VectorFromScalarOp op) {
  return add(oneRow(formula(op.getExpr(), op.getScalars())));
}

template <>
Node *Compiler::lower(pre::RelabelOp op) {
  return add(relabelRows(context, read<Vector>(op.getInput()),
                         op.getLabel().getName().str(),
                         compileText(op.getExpr())));
}

template <>
Node *Compiler::lower(pre::AbsentOp op) {
  LabelSet labels;
  for (const auto &[name, value] : labelsOf(op.getLabels()))
    setLabel(labels, name, value);
  if (kindOf(op.getInput()) == ResultKind::Range)
    return add(absent(context, read<Matrix>(op.getInput()), labels));
  return add(absent(context, read<Vector>(op.getInput()), labels));
}

template <>
Node *Compiler::lower(pre::InfoOp op) {
  std::vector<InfoMatcher> matchers;
  for (auto matcher : op.getMatchers().getAsRange<ExprAttr>()) {
    pre::ColumnAttr label;
    if (!pre::anyPart(matcher, [&](ExprAttr part) {
          label = part.asColumn();
          return bool(label);
        }))
      refuse(op, "each matcher of pre.info must test a label");
    matchers.push_back({label.getName().str(), compileTest(matcher)});
  }
  return add(addInfo(context, read<Vector>(op.getInput()),
                     read<Vector>(op.getInfo()), matchers));
}

template <>
Node *Compiler::lower(pre::SeriesSampleOp op) {
  VectorNode &input = read<Vector>(op.getInput());
  Formula amount = formula(op.getAmount(), op.getScalars());
  if (op.getKind() == pre::SampleKind::LimitRatio)
    return add(sampleRows(context, input, amount));
  return add(pickRows(context, input, groupingOf(op.getReduction()),
                      Pick::First, amount));
}

Node *Compiler::lowerPre(Operation *op) {
  return llvm::TypeSwitch<Operation *, Node *>(op)
      .Case<pre::TimeShiftOp, pre::TimeRangeOp, pre::SubqueryOp,
            pre::AggregateOp, pre::FilterOp, pre::ProjectOp, pre::BinaryOp,
            pre::SortOp, pre::ConcatOp, pre::ScalarOp, pre::VectorFromScalarOp,
            pre::RelabelOp, pre::AbsentOp, pre::InfoOp, pre::SeriesSampleOp>(
          [&](auto known) { return lower(known); })
      .Case<pre::ScanOp>([](auto) { return nullptr; })
      .Default([](Operation *other) -> Node * {
        refuse(other, "the series runtime cannot run " +
                          other->getName().getStringRef());
      });
}

} // namespace asap::runtime
