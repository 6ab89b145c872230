// Lowers the ops of the `pre` dialect.

#include "dialects/asap/Windows.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/BareSeries.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Rollups.h"
#include "tools/runtime/compile/Compile.h"
#include "tools/runtime/compile/Compiler.h"
#include "tools/runtime/compile/Expressions.h"
#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/exec/Histograms.h"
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

Recipe<Formula> Compiler::formula(ExprAttr expr, mlir::ValueRange scalars) {
  auto readScalar = [&](unsigned index) {
    return read<Vector>(scalars[index]);
  };
  return compileFormula(expr, {readScalar, readsRange});
}

ScanPtr scanSpecOf(pre::ScanOp op) {
  std::vector<std::string> terms;
  for (ExprAttr term : pre::conjunctsOf(op.getPredicateAttr()))
    llvm::raw_string_ostream(terms.emplace_back()) << term;
  return std::make_shared<const ScanSpec>(
      op.getSource() ? std::optional(op.getSource()->str()) : std::nullopt,
      std::move(terms), compileTest(op.getPredicateAttr()));
}

ScanPtr Compiler::scanOf(Value samples) {
  while (auto shift = samples.getDefiningOp<pre::TimeShiftOp>())
    samples = shift.getInput();
  auto op = samples.getDefiningOp<pre::ScanOp>();
  ScanPtr &scan = scans[{op.getSourceAttr(), op.getPredicateAttr()}];
  if (!scan)
    scan = scanSpecOf(op);
  return scan;
}

template <>
Lowered Compiler::lower(pre::TimeShiftOp op) {
  if (kindOf(op) == ResultKind::Samples)
    return std::nullopt;
  return addShift<Matrix>(*lowered.at(op.getInput()), op);
}

OperatorId Compiler::addInstant(Value samples, int64_t lookback) {
  ScanPtr scan = scanOf(samples);
  return asSelector<Vector>(samples,
                            add(selectInstant, context, scan, lookback),
                            readRaw(scan, lookback));
}

template <>
Lowered Compiler::lower(pre::TimeRangeOp op) {
  int64_t length = op.getLength();
  bool isClosed = pre::includesStart(op.getEnds());
  if (op.getKind() == pre::RangeKind::Instant)
    return addInstant(op.getInput(), length + isClosed);
  ScanPtr scan = scanOf(op.getInput());
  return asSelector<Matrix>(op.getInput(),
                            add(selectRange, context, scan, length, isClosed),
                            readRaw(scan, length + isClosed));
}

template <>
Lowered Compiler::lower(pre::SubqueryOp op) {
  int64_t length = op.getLength(), step = op.getStep();
  bool isClosed = pre::includesStart(op.getEnds());
  OperatorId id = add(subquery, context, read<Vector>(op.getInput()), length,
                      step, isClosed);
  program.operators[id].pass = readSteps(length + isClosed, step);
  return id;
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

/// A rollup of a subquery has one more argument than its signature: how far the
/// subquery runs past the evaluation time.
static int64_t leadOf(pre::MeasureAttr measure) {
  llvm::ArrayRef<ExprAttr> given = measure.getArguments();
  if (given.size() == catalog::measure(measure.getName()).signature.size())
    return 0;
  return std::llround(given.back().asNumber().value_or(0) * msPerSecond);
}

Lowered Compiler::lowerGathering(pre::AggregateOp op) {
  llvm::StringRef name = op.getMeasure().getName();
  auto argument = [&](size_t index) {
    llvm::ArrayRef<ExprAttr> given = op.getMeasure().getArguments();
    return index < given.size() ? formula(given[index], op.getScalars())
                                : nullptr;
  };
  auto steps = [&] {
    return defer([](auto... parts) { return Steps{std::move(parts)...}; },
                 argument(1), argument(2), argument(3));
  };
  bool overWindows = kindOf(op.getInput()) == ResultKind::Range;

  // Windows hold no stale markers, and an instant selector heeds them.
  pre::TimeRangeOp range = name == "metricsql_default_rollup"
                               ? selectorOf(op.getInput())
                               : pre::TimeRangeOp();
  OperatorId selector =
      range ? addInstant(range.getInput(), range.getLength()) : 0;

  OperatorId all =
      overWindows ? add(gatherWindows, read<Matrix>(op.getInput()), steps())
                  : add(gatherValues, read<Vector>(op.getInput()), steps());
  // A node remembers its result if it is read more than once.
  read<Matrix>(all);
  Recipe<Gathered> gathered =
      defer([](MatrixNode &node, Steps at,
               int64_t lead) { return Gathered{node, std::move(at), lead}; },
            read<Matrix>(all), steps(), leadOf(op.getMeasure()));
  Recipe<Staleness> staleness;
  if (range)
    staleness =
        defer([](VectorNode &node,
                 int64_t lookback) { return Staleness{&node, lookback}; },
              read<Vector>(selector), int64_t(range.getLength()));
  if (name.consume_front("graph_"))
    return add(overSteps, gathered, findRangeFunction(name), argument(4));
  name.consume_front("metricsql_");
  if (overWindows)
    return add(rollUp, context, gathered, findRollupFunction(name), argument(4),
               argument(5), staleness);
  return add(readBuckets, context, gathered, groupingOf(op.getReduction()),
             name == "histogram_share" ? HistogramReading::Share
                                       : HistogramReading::Quantile,
             argument(4));
}

template <>
Lowered Compiler::lower(pre::AggregateOp op) {
  llvm::StringRef name = op.getMeasure().getName();
  llvm::ArrayRef<ExprAttr> given = op.getMeasure().getArguments();
  const Measure &info = catalog::measure(name);
  if (info.is(Measure::GathersSteps))
    return lowerGathering(op);
  std::vector<Recipe<Formula>> arguments;
  for (auto [argument, kind] : llvm::zip(given, info.signature))
    if (kind == 'n')
      arguments.push_back(formula(argument, op.getScalars()));

  if (kindOf(op.getInput()) == ResultKind::Range) {
    RangeFunction function = findRangeFunction(name);
    if (!function)
      refuse(op, "the runtime has no measure " + name);
    return add(overTime, context, read<Matrix>(op.getInput()), function,
               std::move(arguments), keepsName(name));
  }
  NodeRef<Vector> input = read<Vector>(op.getInput());
  if (HistogramStatistic statistic = findHistogramStatistic(name))
    return add(measureHistograms, context, input, statistic);
  Grouping grouping = groupingOf(op.getReduction());
  if (info.is(Measure::PicksRows))
    return add(pickRows, context, input, grouping,
               name == "topk" ? Pick::Greatest : Pick::Least, arguments[0],
               /*sorts=*/op->hasAttr(algorithmAttrName));
  if (name == "quantile")
    return add(quantileAcross, context, input, grouping, arguments[0]);
  if (name == "count_values")
    return add(countValues, context, input, grouping, given[1].asText().str());
  if (info.is(Measure::OfBuckets))
    return add(readHistograms, context, input, grouping.keys[0],
               std::move(arguments));
  if (name == "sum" && op->hasAttr(pre::rollsUpAttrName))
    return add(rollUpSums, context, input, grouping);
  if (AcrossSeries across = findAcrossSeries(name))
    return add(across, context, input, grouping);
  refuse(op, "the runtime has no measure " + name);
}

template <>
Lowered Compiler::lower(pre::FilterOp op) {
  Recipe<Formula> condition = formula(op.getPredicate(), op.getScalars());
  return add(filterRows, read<Vector>(op.getInput()),
             readsValue(op.getPredicate()) ? defer(ofFloatsOnly, condition)
                                           : condition);
}

template <>
Lowered Compiler::lower(pre::ProjectOp op) {
  auto expr = llvm::cast<ExprAttr>(op.getExprs()[0]);
  NodeRef<Vector> input = read<Vector>(op.getInput());
  Recipe<Formula> value = formula(expr, op.getScalars());
  if (!readsValue(expr))
    return add(projectRows, context, input, value);
  std::vector<Recipe<Scaling>> scalings;
  for (auto [kind, factor] : scalingsOf(expr))
    scalings.push_back(
        defer([](auto... parts) { return Scaling{std::move(parts)...}; },
              findMixedOperator(stringifyEnum(kind)),
              formula(factor, op.getScalars())));
  return add(projectValues, context, input, value, std::move(scalings));
}

template <>
Lowered Compiler::lower(pre::BinaryOp op) {
  using enum pre::BinaryOperator;
  NodeRef<Vector> lhs = read<Vector>(op.getLhs()),
                  rhs = read<Vector>(op.getRhs());
  pre::BinaryOperator kind = op.getKind();
  Grouping matching = groupingOf(op.getMatching());
  bool bareMatchesAll = op->hasAttr(pre::bareMatchesAllAttrName);
  if (pre::isSetOperator(kind))
    return add(combineSets, context, lhs, rhs,
               kind == And  ? SetOperator::And
               : kind == Or ? SetOperator::Or
                            : SetOperator::Unless,
               matching, bareMatchesAll);
  Join join{findColumnFunction(op.getGuard() ? stringifyEnum(*op.getGuard())
                                             : stringifyEnum(kind)),
            findMixedOperator(stringifyEnum(kind)), Join::Result::Arithmetic,
            matching};
  if (pre::isTrim(kind) ||
      (kind == Atan2 && program.semantics.atan2KeepsName()))
    join.result = Join::Result::ArithmeticWithName;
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
  return add(joinVectors, context, lhs, rhs, join);
}

template <>
Lowered Compiler::lower(pre::SortOp op) {
  std::vector<SortKey> keys;
  for (auto key : op.getKeys().getAsRange<pre::SortKeyAttr>()) {
    keys.push_back({std::nullopt, key.getDescending()});
    if (key.getColumn().isLabel())
      keys.back().label = key.getColumn().getName().str();
  }
  return add(sortRows, context, read<Vector>(op.getInput()), std::move(keys));
}

template <>
Lowered Compiler::lower(pre::ConcatOp op) {
  return add(concatRows, context, readAll<Vector>(op.getInputs()));
}

template <>
Lowered Compiler::lower(pre::ScalarOp op) {
  if (op.getExpr().asText())
    return std::nullopt;
  return add(oneRow, formula(op.getExpr(), op.getScalars()));
}

template <>
Lowered Compiler::lower(pre::VectorFromScalarOp op) {
  return add(oneRow, formula(op.getExpr(), op.getScalars()));
}

template <>
Lowered Compiler::lower(pre::RelabelOp op) {
  return add(relabelRows, context, read<Vector>(op.getInput()),
             op.getLabel().getName().str(), compileText(op.getExpr()));
}

template <>
Lowered Compiler::lower(pre::AbsentOp op) {
  LabelSet labels;
  for (const auto &[name, value] : labelsOf(op.getLabels()))
    setLabel(labels, name, value);
  if (kindOf(op.getInput()) == ResultKind::Range)
    return add(absent<Matrix>, context, read<Matrix>(op.getInput()), labels);
  return add(absent<Vector>, context, read<Vector>(op.getInput()), labels);
}

template <>
Lowered Compiler::lower(pre::InfoOp op) {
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
  return add(addInfo, context, read<Vector>(op.getInput()),
             read<Vector>(op.getInfo()), matchers);
}

template <>
Lowered Compiler::lower(pre::SeriesSampleOp op) {
  NodeRef<Vector> input = read<Vector>(op.getInput());
  Recipe<Formula> amount = formula(op.getAmount(), op.getScalars());
  if (op.getKind() == pre::SampleKind::LimitRatio)
    return add(sampleRows, context, input, amount);
  return add(pickRows, context, input, groupingOf(op.getReduction()),
             Pick::First, amount, /*sorts=*/false);
}

Lowered Compiler::lowerPre(Operation *op) {
  return llvm::TypeSwitch<Operation *, Lowered>(op)
      .Case<pre::TimeShiftOp, pre::TimeRangeOp, pre::SubqueryOp,
            pre::AggregateOp, pre::FilterOp, pre::ProjectOp, pre::BinaryOp,
            pre::SortOp, pre::ConcatOp, pre::ScalarOp, pre::VectorFromScalarOp,
            pre::RelabelOp, pre::AbsentOp, pre::InfoOp, pre::SeriesSampleOp>(
          [&](auto known) { return lower(known); })
      .Case<pre::ScanOp>([](auto) { return std::nullopt; })
      .Default([](Operation *other) -> Lowered {
        refuse(other, "the series runtime cannot run " +
                          other->getName().getStringRef());
      });
}

} // namespace asap::runtime
