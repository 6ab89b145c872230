// Natives that find counts behind other measures.

#include "rules/natives/Relational.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

/// `measures` with each one for which `restate` gives another replaced; null if
/// there is none.
ArrayAttr restateEach(Match &match, AggregateOp aggregate,
                      function_ref<MeasureAttr(MeasureAttr)> restate) {
  if (!isPlainRelation(aggregate))
    return {};
  ArrayAttr measures = listOf(
      match, llvm::map_range(aggregate.getMeasures(), [&](Attribute own) {
        Attribute restated = restate(cast<MeasureAttr>(own));
        return restated ? restated : own;
      }));
  return measures == aggregate.getMeasures() ? nullptr : measures;
}

MeasureAttr countWhere(Match &match, ArrayRef<ExprAttr> terms) {
  return MeasureAttr::get(match.getContext(), "count", {}, false,
                          makeAnd(terms), ColumnAttr());
}

/// The terms that say that `value` is not NULL.
SmallVector<ExprAttr> notNull(ExprAttr value, SchemaType row) {
  if (Typed typed = sqlTypeOf(value, row); typed && !typed->nullable)
    return {};
  return {makeNot(makeCall(value.getContext(), "is_null", value))};
}

ArrayAttr withRowCounts(Match &match, AggregateOp aggregate) {
  return restateEach(match, aggregate, [&](MeasureAttr measure) -> MeasureAttr {
    if (measure.getName() != "count" || measure.getDistinct() ||
        measure.getArguments().empty())
      return {};
    SmallVector<ExprAttr> terms =
        notNull(measure.getArguments()[0], schemaOf(aggregate.getInput()));
    terms.append(conjunctsOf(measure.getFilter()));
    return countWhere(match, terms);
  });
}

/// Whether `expr` is a CASE whose every value is the integer 0 or 1.
bool isFlag(ExprAttr expr) {
  if (!expr || !isCall(expr, "case"))
    return false;
  ArrayRef<ExprAttr> parts = expr.getOperands();
  for (size_t i = 0; i < parts.size(); ++i)
    if ((i % 2 || i + 1 == parts.size()) && parts[i].asInteger() != 0 &&
        parts[i].asInteger() != 1)
      return false;
  return true;
}

ArrayAttr withFlagCounts(Match &match, AggregateOp aggregate,
                         ProjectOp project) {
  return restateEach(match, aggregate, [&](MeasureAttr measure) -> MeasureAttr {
    ColumnAttr column = argumentOf(measure, "sum");
    if (!isFlag(project.getExprOf(column)))
      return {};
    return countWhere(match, makeBinary(BinaryOperator::Eq, makeColumn(column),
                                        makeInteger(match.getContext(), 1)));
  });
}

/// The terms that hold just when `term`, a test of a CASE with one branch,
/// does. Where they do not hold, one may be NULL and the other false.
SmallVector<ExprAttr> withoutCase(ExprAttr term, SchemaType row) {
  bool testsNull = term.getKind() == ExprKind::Not &&
                   isCall(term.getOperands()[0], "is_null");
  bool testsOne = isBinary(term, BinaryOperator::Eq) &&
                  term.getOperands()[1].asInteger() == 1;
  if (!testsNull && !testsOne)
    return {term};
  ExprAttr tested = (testsNull ? term.getOperands()[0] : term).getOperands()[0];
  ArrayRef<ExprAttr> parts = tested.getOperands();
  if (!isCall(tested, "case") || parts.size() != 3)
    return {term};
  if (testsOne)
    return {parts[1].asInteger() == 1 && parts[2].asInteger() == 0 ? parts[0]
                                                                   : term};
  ExprAttr otherwise = parts[2].getKind() == ExprKind::Cast
                           ? parts[2].getOperands()[0]
                           : parts[2];
  if (!otherwise.isNull() || canFail(parts[1], row))
    return {term};
  SmallVector<ExprAttr> terms = notNull(parts[1], row);
  terms.push_back(parts[0]);
  return terms;
}

ArrayAttr withoutCaseTests(Match &match, AggregateOp aggregate) {
  return restateEach(match, aggregate, [&](MeasureAttr measure) {
    SmallVector<ExprAttr> terms;
    for (ExprAttr term : conjunctsOf(measure.getFilter()))
      terms.append(withoutCase(term, schemaOf(aggregate.getInput())));
    return MeasureAttr::get(match.getContext(), measure.getName(),
                            measure.getArguments(), measure.getDistinct(),
                            makeAnd(terms), measure.getAlias());
  });
}

} // namespace

std::vector<Native> countNatives() {
  using enum Native::Kind;
  return {
      define("WithRowCounts", Constraint, withRowCounts),
      define("WithFlagCounts", Constraint, withFlagCounts),
      define("WithoutCaseTests", Constraint, withoutCaseTests),
  };
}

} // namespace asap
