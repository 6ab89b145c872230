// Each operator over series: its schema, its checks and its answers to
// `Interfaces.td`. Over a relation, schemas and checks defer to `Relations.h`.

#include "dialects/pre/Ops.h"

#include "dialects/catalog/Measures.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Estimator.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Relations.h"
#include "dialects/pre/Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace mlir;
using namespace asap;
using namespace asap::pre;
using enum ResultKind;

static LogicalResult expectExpr(Operation *op, ExprAttr expr, char type,
                                SchemaType row, ValueRange scalars) {
  return failure(failed(expectKind(op, scalars, Instant)) ||
                 failed(expectType(expr, type, {row, unsigned(scalars.size())},
                                   [&] { return op->emitOpError(); })));
}

static LogicalResult expectLabelExpr(Operation *op, ExprAttr expr, char type) {
  ExprScope scope{SchemaType::getOpenSeries(op->getContext(), Instant), 0,
                  /*labelsOnly=*/true};
  return expectType(expr, type, scope, [&] { return op->emitOpError(); });
}

static LogicalResult expectLabel(Operation *op, ColumnAttr column) {
  if (column && column.isLabel())
    return success();
  return op->emitOpError("needs a label, found '")
         << (column ? toString(column) : "an expression") << "'";
}

static SchemaType openVector(MLIRContext *context) {
  return SchemaType::getOpenSeries(context, Instant);
}

static SchemaType addLabel(SchemaType schema, ColumnAttr label) {
  if (!schema.getClosed())
    return schema;
  SmallVector<ColumnAttr> labels = schema.getLabels();
  labels.push_back(label);
  return SchemaType::getClosedSeries(schema.getContext(), labels);
}

SchemaType ScanOp::deriveSchema(MLIRContext *context, Adaptor op) {
  // The parser infers a type before anything has checked that of the table.
  TypeAttr table = op.getTableAttr();
  return table && isa<SchemaType>(table.getValue())
             ? cast<SchemaType>(table.getValue())
             : SchemaType::getOpenSeries(context, Samples);
}

LogicalResult ScanOp::verify() {
  if (getTable())
    return verifyOverRelation(*this);
  if (getPredicateAttr())
    return expectLabelExpr(*this, getPredicateAttr(), 'b');
  return getSource() ? success() : emitOpError("needs a source or a condition");
}

void ScanOp::estimate(Estimate &out, Estimator &estimator) {
  out = estimator.ofScan(*this);
}

std::string ScanOp::describe() {
  return getSource().value_or("every metric").str() +
         (getPredicate() ? " where " + toString(getPredicateAttr()) : "");
}

LogicalResult ScanOp::verifySymbolUses(SymbolTableCollection &symbols) {
  if (!getSource())
    return success();
  auto source =
      symbols.lookupNearestSymbolFrom<SourceOp>(*this, getSourceAttr());
  if (!source)
    return emitOpError("reads ")
           << getSourceAttr() << ", which no pre.source declares";
  if (source.getTableAttr() != getTableAttr())
    return emitOpError("needs the table's schema, just as ")
           << getSourceAttr() << " declares it, or none for a metric";
  return success();
}

LogicalResult TimeShiftOp::verify() {
  if (getAt() && getAnchor())
    return emitOpError("takes 'at' or 'anchor', not both");
  if (schemaOf(getInput()).getKind() == Samples ||
      getInput().getDefiningOp<SubqueryOp>())
    return success();
  return emitOpError("can shift only samples or a subquery");
}

std::optional<Lift> TimeShiftOp::lift() {
  if (isPinned())
    return std::nullopt;
  return Lift{"offset " + formatDuration(getOffset().value_or(0))};
}

std::string TimeShiftOp::describe() {
  return (isPinned() ? "at a fixed time" : "time") +
         offsetSuffix(getOffset().value_or(0));
}

SchemaType TimeRangeOp::deriveSchema(MLIRContext *, Adaptor op) {
  if (isRelation(op.getInput()))
    return schemaOf(op.getInput());
  return schemaOf(op.getInput())
      .withKind(op.getKind() == RangeKind::Range ? Range : Instant);
}

LogicalResult TimeRangeOp::verify() {
  if (isRelation(getInput()))
    return verifyOverRelation(*this);
  if (getOffset() != 0 || !includesEnd(getEnds()))
    return emitOpError("takes 'offset', and 'ends' that leave out the window's "
                       "end, only over a relation");
  return expectKind(*this, getInput(), Samples);
}

void TimeRangeOp::estimate(Estimate &out, Estimator &estimator) {
  if (isRelation(*this))
    out.count = estimator.rowsWithin(out, getLength());
  else if (getKind() == RangeKind::Range)
    out.rowsEach = std::max(1.0, getLength() * out.rowsPerMs / out.count);
}

std::string TimeRangeOp::describe() {
  return getKind() == RangeKind::Instant
             ? "latest sample"
             : "last " + formatDuration(getLength()) +
                   offsetSuffix(getOffset());
}

SchemaType SubqueryOp::deriveSchema(MLIRContext *, Adaptor op) {
  return schemaOf(op.getInput()).withKind(Range);
}

LogicalResult SubqueryOp::verify() {
  if (!includesEnd(getEnds()))
    return emitOpError("needs 'ends' that include the window's end");
  return expectKind(*this, getInput(), Instant);
}

void SubqueryOp::estimate(Estimate &out, Estimator &) {
  out.rowsEach = std::max(1.0, double(getLength()) / getStep());
}

std::optional<Lift> SubqueryOp::lift() {
  return Lift{"subquery " + formatDuration(getLength()) + " step " +
              formatDuration(getStep()) +
              (includesStart(getEnds()) ? " ends closed" : "")};
}

std::string SubqueryOp::describe() {
  return "each " + formatDuration(getStep()) + " over " +
         formatDuration(getLength());
}

SchemaType AggregateOp::deriveSchema(MLIRContext *, Adaptor op) {
  SchemaType input = schemaOf(op.getInput());
  if (input.isRelation())
    return aggregateRelation(input, op.getReduction(), op.getMeasures());
  SchemaType result = reduceSchema(input, op.getReduction());
  for (auto measure : op.getMeasures().getAsRange<MeasureAttr>()) {
    if (measure.picksRows())
      return input;
    // A string argument names the label that the measure adds.
    for (ExprAttr argument : measure.getArguments())
      if (StringAttr label = argument.asText())
        result =
            addLabel(result, ColumnAttr::getLabel(input.getContext(), label));
  }
  return result;
}

static LogicalResult verifyArgument(AggregateOp op, ExprAttr argument,
                                    char kind) {
  switch (kind) {
  case 'v':
    if (argument.asColumn() == ColumnAttr::getValue(op.getContext()))
      return success();
    return op.emitOpError("measures the column 'value', found '")
           << toString(argument) << "'";
  case 'l':
    if (op.getReduction().getKind() == ReductionKind::Without &&
        op.getReduction().getKeys() == ArrayRef(argument.asColumn()))
      return success();
    return op.emitOpError("must group buckets 'without [")
           << toString(argument) << "]'";
  case 's':
    if (argument.asText() && !argument.asText().empty())
      return success();
    return op.emitOpError("needs a label's name in quotes, found '")
           << toString(argument) << "'";
  default:
    return expectExpr(op, argument, kind, {}, op.getScalars());
  }
}

LogicalResult AggregateOp::verify() {
  if (isRelation(getInput()))
    return verifyOverRelation(*this);
  if (getMeasures().size() != 1)
    return emitOpError("needs one measure over series, found ")
           << getMeasures().size();
  MeasureAttr measure = getMeasure();
  using enum catalog::Measure::Trait;
  const catalog::Measure &info = catalog::measure(measure.getName());
  if (info.signature.empty())
    return emitOpError("has the unknown measure '") << measure.getName() << "'";

  if (measure.getDistinct() || measure.getFilter() || measure.getAlias())
    return emitOpError(
        "takes 'distinct', 'where' and 'as' only over a relation");

  bool perEntity = getReduction().getKind() == ReductionKind::PerEntity;
  if (!(info.traits &
        (perEntity ? OverTime | OfHistogram | OfSteps : AcrossSeries)))
    return emitOpError("cannot compute '")
           << measure.getName() << "' "
           << (perEntity ? "for each series" : "across series");
  if (failed(info.is(OfHistogram) || info.is(OfSteps)
                 ? expectKind(*this, getInput(), Instant)
                 : expectReducible(*this, getInput(), getReduction())))
    return failure();

  // A MetricsQL rollup may end with a number of seconds by which its input runs
  // past the evaluation time, as a subquery's does.
  std::string signature(info.signature);
  if (info.is(GathersSteps) && info.is(OverTime) &&
      measure.getArguments().size() > signature.size() &&
      std::abs(measure.getArguments().back().asNumber().value_or(NAN)) <= 1e12)
    signature += 'n';
  if (measure.getArguments().size() != signature.size())
    return emitOpError("gives '")
           << measure.getName() << "' " << measure.getArguments().size()
           << " arguments, but it takes " << info.signature.size();
  for (auto [argument, kind] : llvm::zip(measure.getArguments(), signature))
    if (failed(verifyArgument(*this, argument, kind)))
      return failure();
  return expectKind(*this, getScalars(), Instant);
}

void AggregateOp::estimate(Estimate &out, Estimator &estimator) {
  double count = estimator.groups(out, getReduction());
  for (auto measure : getMeasures().getAsRange<MeasureAttr>())
    if (measure.picksRows())
      count =
          std::fmin(out.count,
                    count * measure.getArguments()[1].asNumber().value_or(NAN));
  out.count = count;
  out.rowsEach = 1;
}

/// A condition on group keys keeps or drops whole groups.
Lift Lift::ofGroups(ReductionAttr reduction, ArrayRef<MeasureAttr> measures,
                    bool overSeries) {
  MLIRContext *context = reduction.getContext();
  auto spelled = llvm::map_to_vector(
      measures, [](MeasureAttr measure) { return toString(measure); });
  Lift lift{.text =
                "[" + llvm::join(spelled, ", ") + "] " + toString(reduction),
            .labelsOnly = overSeries};
  if (reduction.getKind() == ReductionKind::By)
    lift.keepOnly(reduction.getKeys());
  if (!overSeries)
    return lift;

  if (reduction.getKind() != ReductionKind::By) {
    llvm::append_range(lift.blocked, reduction.getKeys());
    if (!catalog::measure(measures[0].getName())
             .is(catalog::Measure::KeepsName))
      lift.blocked.push_back(ColumnAttr::getLabel(context, "__name__"));
  }
  // A string argument names a label that the measure overwrites.
  for (ExprAttr argument : measures[0].getArguments())
    if (StringAttr label = argument.asText())
      lift.blocked.push_back(ColumnAttr::getLabel(context, label));
  return lift;
}

std::optional<Lift> AggregateOp::lift() {
  return Lift::ofGroups(
      getReduction(), llvm::to_vector(getMeasures().getAsRange<MeasureAttr>()),
      !isRelation(*this));
}

std::string AggregateOp::describe() {
  SmallVector<std::string> names;
  for (auto measure : getMeasures().getAsRange<MeasureAttr>())
    names.push_back(!isRelation(*this) && measure.getArguments().size() < 2
                        ? measure.getName().str()
                        : toString(measure));
  return (names.empty() ? "groups" : llvm::join(names, ", ")) +
         groupingSuffix(getReduction());
}

LogicalResult FilterOp::verify() {
  if (isRelation(getInput()))
    return verifyOverRelation(*this);
  if (failed(expectKind(*this, getInput(), Instant)))
    return failure();
  return expectExpr(*this, getPredicate(), 'b', getType(), getScalars());
}

std::string FilterOp::describe() { return "where " + toString(getPredicate()); }

SchemaType ProjectOp::deriveSchema(MLIRContext *, Adaptor op) {
  if (isRelation(op.getInput()))
    return projectRelation(schemaOf(op.getInput()), op.getColumns(),
                           op.getExprs(), op.getScalars());
  return schemaOf(op.getInput());
}

LogicalResult ProjectOp::verify() {
  if (isRelation(getInput()))
    return verifyOverRelation(*this);
  if (failed(expectKind(*this, getInput(), Instant)))
    return failure();
  if (getColumns().size() != 1 || getExprs().size() != 1 ||
      getColumns()[0] != ColumnAttr::getValue(getContext()))
    return emitOpError("must set 'value' and nothing else over series");
  return expectExpr(*this, cast<ExprAttr>(getExprs()[0]), 'n', getType(),
                    getScalars());
}

ExprAttr ProjectOp::getExprOf(ColumnAttr column) {
  for (auto [name, expr] : llvm::zip(getColumns(), getExprs()))
    if (name == column)
      return cast<ExprAttr>(expr);
  return {};
}

// The estimator works out how many values a relation's new columns have.
void ProjectOp::estimate(Estimate &, Estimator &) {}

std::optional<Lift> ProjectOp::lift() {
  SmallVector<std::string> parts;
  Lift::Renames copied;
  for (auto [column, expr] :
       llvm::zip(columnsIn(getColumns()), getExprs().getAsRange<ExprAttr>())) {
    parts.push_back(toString(column));
    if (expr.asColumn() != column)
      parts.back() += " = " + toString(expr);
    if (expr.asColumn())
      copied.emplace_back(expr.asColumn(), column);
  }
  std::string text = "project [" + llvm::join(parts, ", ") + "]";
  if (isRelation(*this))
    return Lift{.text = text, .kept = copied};
  return Lift{.text = text,
              .labelsOnly = copied.empty(),
              .blocked = {ColumnAttr::getLabel(getContext(), "__name__")}};
}

std::string ProjectOp::describe() {
  return getExprs().size() == 1
             ? toString(cast<ExprAttr>(getExprs()[0]))
             : std::to_string(getExprs().size()) + " columns";
}

SchemaType BinaryOp::deriveSchema(MLIRContext *context, Adaptor op) {
  SchemaType lhs = schemaOf(op.getLhs());
  if (op.getKind() == BinaryOperator::Or)
    return lhs == op.getRhs().getType() ? lhs : openVector(context);
  if (isSetOperator(op.getKind()))
    return lhs;
  return op.getMany() ? openVector(context)
                      : reduceSchema(lhs, op.getMatching());
}

LogicalResult BinaryOp::verify() {
  if (failed(expectKind(*this, getOperands(), Instant)) ||
      failed(expectGrouping(*this, getMatching())))
    return failure();
  if (getReturnBool() && !isComparison(getKind()))
    return emitOpError("takes 'bool' only with a comparison");
  if (getGuard() && getKind() != BinaryOperator::Div)
    return emitOpError("can guard only a division");
  if (getMany() && isSetOperator(getKind()))
    return emitOpError("cannot take 'many' with a set operator");
  if (!getCopied())
    return success();
  if (!getMany())
    return emitOpError("takes 'copy' only with 'many'");
  for (auto label : getCopied()->getAsRange<ColumnAttr>())
    if (failed(expectLabel(*this, label)))
      return failure();
  return success();
}

void BinaryOp::estimate(Estimate &out, Estimator &estimator) {
  if (getKind() == BinaryOperator::Or)
    out.count = estimator.totalCount(getOperands());
  else if (getMany() == ManySide::Right)
    out = estimator.of(getRhs());
}

std::string BinaryOp::describe() { return stringifyEnum(getKind()).str(); }

LogicalResult SortOp::verify() {
  if (isRelation(getInput()))
    return verifyOverRelation(*this);
  if (getPartition())
    return emitOpError("takes 'partition' only over a relation");
  for (auto key : getKeys().getAsRange<SortKeyAttr>())
    if (key.getColumn() != ColumnAttr::getValue(getContext()) &&
        failed(expectLabel(*this, key.getColumn())))
      return failure();
  return expectKind(*this, getInput(), Instant);
}

SchemaType ConcatOp::deriveSchema(MLIRContext *context, Adaptor op) {
  ValueRange inputs = op.getInputs();
  if (!inputs.empty() && isRelation(inputs[0]))
    return stackRelations(inputs, op.getKeyAttr());
  return !inputs.empty() && llvm::all_equal(inputs.getTypes())
             ? schemaOf(inputs[0])
             : openVector(context);
}

LogicalResult ConcatOp::verify() {
  if (!getInputs().empty() && isRelation(getInputs()[0]))
    return verifyOverRelation(*this);
  if (getInputs().empty())
    return emitOpError("needs an input");
  if (getKey())
    return emitOpError("takes 'key' only over relations");
  return expectKind(*this, getInputs(), Instant);
}

SchemaType ScalarOp::deriveSchema(MLIRContext *context, Adaptor op) {
  if (op.getExpr().asText())
    return SchemaType::getScalar(TextType::get(context));
  return SchemaType::getScalar(Float64Type::get(context));
}

LogicalResult ScalarOp::verify() {
  return expectExpr(*this, getExpr(), getExpr().asText() ? 's' : 'n', {},
                    getScalars());
}

SchemaType VectorFromScalarOp::deriveSchema(MLIRContext *context, Adaptor) {
  return SchemaType::getClosedSeries(context, {});
}

LogicalResult VectorFromScalarOp::verify() {
  return expectExpr(*this, getExpr(), 'n', {}, getScalars());
}

SchemaType RelabelOp::deriveSchema(MLIRContext *, Adaptor op) {
  return addLabel(schemaOf(op.getInput()), op.getLabel());
}

LogicalResult RelabelOp::verify() {
  return failure(failed(expectKind(*this, getInput(), Instant)) ||
                 failed(expectLabel(*this, getLabel())) ||
                 failed(expectLabelExpr(*this, getExpr(), 's')));
}

SchemaType AbsentOp::deriveSchema(MLIRContext *context, Adaptor op) {
  return SchemaType::getClosedSeries(
      context, llvm::map_to_vector(op.getLabels(), [&](NamedAttribute label) {
        return ColumnAttr::getLabel(context, label.getName());
      }));
}

LogicalResult AbsentOp::verify() {
  for (NamedAttribute label : getLabels())
    if (!isa<StringAttr>(label.getValue()))
      return emitOpError("needs a string for the label ") << label.getName();
  return expectKind(*this, getInput(), {Instant, Range});
}

SchemaType InfoOp::deriveSchema(MLIRContext *context, Adaptor) {
  return openVector(context);
}

LogicalResult InfoOp::verify() {
  for (auto matcher : getMatchers().getAsRange<ExprAttr>())
    if (failed(expectLabelExpr(*this, matcher, 'b')))
      return failure();
  return expectKind(*this, getOperands(), Instant);
}

LogicalResult SeriesSampleOp::verify() {
  return failure(failed(expectKind(*this, getInput(), Instant)) ||
                 failed(expectGrouping(*this, getReduction())) ||
                 failed(expectExpr(*this, getAmount(), 'n', {}, getScalars())));
}
