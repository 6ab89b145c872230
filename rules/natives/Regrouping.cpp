// Natives that restate a table's aggregate with other arguments or filters, so
// that an accumulator can compute it.

#include "dialects/pre/ExactDigits.h"
#include "dialects/pre/TableFacts.h"
#include "rules/natives/Grouping.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

using enum BinaryOperator;

Attribute field(Match &, DictionaryAttr described, StringAttr name) {
  return described.get(name);
}

Value computed(Match &match, Value rows, DictionaryAttr grouping) {
  auto columns = grouping.getAs<ArrayAttr>("columns"),
       exprs = grouping.getAs<ArrayAttr>("exprs");
  if (!columns || !exprs)
    return {};
  if (llvm::equal(llvm::map_range(columnsIn(columns), makeColumn), exprs))
    return rows;
  return ProjectOp::create(match, rows.getLoc(), rows, ValueRange(), columns,
                           exprs);
}

auto measuresOf(AggregateOp aggregate) {
  return aggregate.getMeasures().getAsRange<MeasureAttr>();
}

SchemaType unprojectedRow(AggregateOp aggregate) {
  return schemaOf(beneathProjection(aggregate.getInput()));
}

bool hasFailingProjection(AggregateOp aggregate) {
  auto project = aggregate.getInput().getDefiningOp<ProjectOp>();
  return project && canFail(project);
}

MeasureAttr restated(MeasureAttr measure, ArrayRef<ExprAttr> arguments,
                     ExprAttr filter) {
  return MeasureAttr::get(measure.getContext(), measure.getName(), arguments,
                          measure.getDistinct(), filter, ColumnAttr());
}

/// Whether a row whose argument is NULL counts for nothing.
bool skipsNulls(MeasureAttr measure) {
  return llvm::is_contained({"count", "sum", "avg", "min", "max", "stddev",
                             "stdvar", "stddev_samp", "var_samp", "quantile",
                             "quantile_disc", "bool_and", "bool_or"},
                            measure.getName()) ||
         (measure.getName() == "cardinality" &&
          measure.getArguments().size() == 1);
}

Attribute rowsAsGroups(Match &match, DedupOp dedup) {
  // An aggregate's result has no time column, and one key.
  SchemaType result = dedup.getType();
  Value rows = dedup.getInput();
  if (dedup.getColumns() || result.getFields().empty() || result.getTime() ||
      result.getKeys().size() > 1 || !reachesTable(rows))
    return {};
  Grouping grouping(match.getContext());
  for (ColumnAttr column : result.getColumns())
    grouping.addResult(
        column,
        grouping.key(overUnprojected(rows, makeColumn(column)), column));
  grouping.measure("count", {});
  return grouping.toAttribute();
}

/// 0, or an overflow unless `count` is 0.
ExprAttr overflowUnlessZero(ExprAttr count) {
  MLIRContext *context = count.getContext();
  return makeBinary(Mod,
                    makeBinary(Add, count, makeInteger(context, INT64_MAX)),
                    makeInteger(context, 1));
}

Attribute inWideTypes(Match &match, AggregateOp aggregate) {
  if (!isPlainRelation(aggregate) || !hasFailingProjection(aggregate) ||
      !reachesTable(aggregate.getInput()))
    return {};
  SchemaType row = unprojectedRow(aggregate);
  auto isSafe = [&](ExprAttr expr) { return !expr || !canFail(expr, row); };
  for (ColumnAttr key : aggregate.getReduction().getKeys())
    if (!isSafe(overUnprojected(aggregate.getInput(), makeColumn(key))))
      return {};
  Grouping grouping = Grouping::withKeysOf(aggregate);
  for (MeasureAttr written : measuresOf(aggregate)) {
    MeasureAttr measure = overUnprojected(aggregate, written);
    if (!measure || !isSafe(measure.getFilter()))
      return {};
    if (llvm::all_of(measure.getArguments(), isSafe)) {
      grouping.addResult(written.getOutput(), grouping.measure(measure));
      continue;
    }
    std::optional<Widened> wide =
        widenArithmetic(measure.getArguments()[0], row);
    // The count of overflows reads the rows that a filter turns down too.
    if (!wide || (wide->overflows && measure.getFilter()) ||
        (measure.getName() != "sum" && measure.getName() != "avg"))
      return {};
    ExprAttr result =
        grouping.measure(restated(measure, wide->value, measure.getFilter()));
    if (wide->overflows) {
      MLIRContext *context = match.getContext();
      ExprAttr flag = makeCall(
          context, "case",
          {wide->overflows, makeInteger(context, 1), makeNull(context)});
      result = makeBinary(Add, result,
                          overflowUnlessZero(grouping.measure("count", flag)));
    }
    grouping.addResult(written.getOutput(), result);
  }
  return grouping.toAttribute();
}

Attribute withFiltersInArguments(Match &match, AggregateOp aggregate) {
  if (!isPlainRelation(aggregate) || hasFailingProjection(aggregate) ||
      !tableScanOf(beneathProjection(aggregate.getInput())))
    return {};
  SchemaType row = unprojectedRow(aggregate);
  Grouping grouping = Grouping::withKeysOf(aggregate);
  bool movesAny = false;
  for (MeasureAttr written : measuresOf(aggregate)) {
    MeasureAttr measure = overUnprojected(aggregate, written);
    if (!measure)
      return {};
    SmallVector<ExprAttr> moved, kept;
    for (ExprAttr term : conjunctsOf(measure.getFilter()))
      (readsClock(term) ? kept : moved).push_back(term);
    auto arguments = llvm::to_vector(measure.getArguments());
    if (arguments.empty())
      arguments.push_back(makeInteger(match.getContext(), 1));
    // A NULL of a nested type is beyond some engines.
    if (!moved.empty() && !canFail(measure.getFilter(), row) &&
        skipsNulls(measure) && !isa<StructType>(typeIn(arguments[0], row))) {
      arguments[0] = grouping.onlyWhere(arguments[0], makeAnd(moved));
      measure = restated(measure, arguments, makeAnd(kept));
      movesAny = true;
    }
    grouping.addResult(written.getOutput(), grouping.measure(measure));
  }
  return movesAny ? grouping.toAttribute() : nullptr;
}

/// The result of `measure`, which reads `case(p, x, y)` with p on time, from
/// measures that have p as their filter. Null if it has another form.
ExprAttr withCaseAsFilter(MeasureAttr measure, SchemaType row,
                          Grouping &grouping) {
  auto arguments = llvm::to_vector(measure.getArguments());
  if (arguments.empty() || !skipsNulls(measure) ||
      !isCall(arguments[0], "case") || arguments[0].getOperands().size() != 3)
    return {};
  Type type = typeIn(arguments[0], row);
  ArrayRef<ExprAttr> parts = arguments[0].getOperands();
  bool addsZero = measure.getName() == "sum" && !measure.getDistinct() &&
                  parts[2].asNumber() == 0.0;
  if (!readsClock(parts[0]) || canFail(parts[0], row) ||
      (!addsZero && !parts[2].isNull()))
    return {};
  // The value is computed for every row once it is out of the CASE.
  std::optional<Widened> value = widenArithmetic(parts[1], row);
  if (!value || value->overflows ||
      (value->value != parts[1] && measure.getName() != "sum"))
    return {};
  arguments[0] = value->value;
  Type own = typeIn(value->value, row);
  bool sumsAlike = measure.getName() == "sum" && isa<DecimalType>(own);
  if (own != type && !sumsAlike)
    return {};
  SmallVector<ExprAttr> terms = conjunctsOf(measure.getFilter());
  terms.push_back(parts[0]);
  ExprAttr result =
      grouping.measure(restated(measure, arguments, makeAnd(terms)));
  if (!addsZero || measure.getFilter())
    return addsZero ? nullptr : result;
  // The sum is 0, and not NULL, if any row took the other branch.
  MLIRContext *context = measure.getContext();
  ExprAttr hasOthers = makeBinary(Gt, grouping.measure("count", {}),
                                  grouping.measure("count", {}, parts[0]));
  ExprAttr zero = makeCall(
      context, "case", {hasOthers, makeInteger(context, 0), makeNull(context)});
  return makeCall(context, "coalesce", {result, zero});
}

Attribute withTimeCasesAsFilters(Match &, AggregateOp aggregate) {
  auto project = aggregate.getInput().getDefiningOp<ProjectOp>();
  if (!project || !isPlainRelation(project) ||
      llvm::none_of(project.getExprs().getAsRange<ExprAttr>(), readsClock) ||
      !reachesTable(project))
    return {};
  Grouping grouping = Grouping::withKeysOf(aggregate);
  bool changesAny = false;
  for (MeasureAttr written : measuresOf(aggregate)) {
    MeasureAttr measure = overUnprojected(aggregate, written);
    if (!measure)
      return {};
    Grouping changed = grouping;
    ExprAttr result =
        withCaseAsFilter(measure, unprojectedRow(aggregate), changed);
    if (result)
      grouping = changed;
    changesAny |=
        result || llvm::any_of(columnsReadBy(written.getFilter()),
                               [&](ColumnAttr column) {
                                 return readsClock(project.getExprOf(column));
                               });
    grouping.addResult(written.getOutput(),
                       result ? result : grouping.measure(measure));
  }
  return changesAny ? grouping.toAttribute() : nullptr;
}

Attribute keysWithDistinctValues(Match &match, AggregateOp aggregate) {
  if (!isPlainRelation(aggregate) || aggregate.getMeasures().size() != 1 ||
      !tableScanOf(beneathProjection(aggregate.getInput())))
    return {};
  MeasureAttr measure = aggregate.getMeasure();
  if (measure.getFilter() ||
      !(measure.getDistinct() ||
        llvm::is_contained({"cardinality", "bool_and", "bool_or"},
                           measure.getName())))
    return {};
  Value rows = aggregate.getInput();
  auto keys = llvm::to_vector(aggregate.getReduction().getKeys());
  for (ExprAttr argument : measure.getArguments()) {
    if (!argument.asColumn())
      continue;
    if (!isPlainKeyType(typeIn(argument, schemaOf(rows))) ||
        findUncounted(rows, argument))
      return {};
    keys.push_back(argument.asColumn());
  }
  return listOf(match, keys);
}

} // namespace

std::vector<Native> regroupingNatives() {
  using enum Native::Kind;
  return {
      define("Field", Rewrite, field),
      define("Computed", Rewrite, computed),
      define("RowsAsGroups", Constraint, rowsAsGroups),
      define("InWideTypes", Constraint, inWideTypes),
      define("WithFiltersInArguments", Constraint, withFiltersInArguments),
      define("WithTimeCasesAsFilters", Constraint, withTimeCasesAsFilters),
      define("KeysWithDistinctValues", Constraint, keysWithDistinctValues),
  };
}

} // namespace asap
