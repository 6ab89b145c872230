// Natives that derive a mean or a variance from what an accumulator holds.

#include "rules/natives/Moments.h"

#include "dialects/pre/TableFacts.h"
#include "rules/natives/Grouping.h"
#include <cmath>

using namespace mlir;

namespace asap {

using pre::AggregateOp, pre::ExprAttr, pre::MeasureAttr;

static unsigned scaleOf(Type type) {
  auto decimal = dyn_cast_if_present<pre::DecimalType>(type);
  return decimal ? decimal.getScale() : 0;
}

bool hasMeanFromSum(Type summed) {
  // Past this many decimals, the digits of a sum seldom fit a double.
  constexpr unsigned maxScale = 6;
  return scaleOf(summed) <= maxScale;
}

ExprAttr meanOf(ExprAttr sum, Type sumType, ExprAttr count) {
  using enum pre::BinaryOperator;
  using pre::makeBinary;
  MLIRContext *context = sum.getContext();
  Builder types(context);
  auto asDouble = [&](ExprAttr expr) {
    return pre::makeCast(expr, types.getF64Type());
  };
  ExprAttr rough = makeBinary(Div, asDouble(sum), asDouble(count));
  if (!pre::isInteger(sumType) && !isa<pre::DecimalType>(sumType))
    return rough;

  double unit = std::pow(10, scaleOf(sumType));
  // A NULL sum must give 0 here: ClickHouse would convert the 0 / 0 beneath it.
  ExprAttr isLarge =
      makeBinary(Ge, pre::makeCall(context, "abs", asDouble(sum)),
                 pre::makeNumber(context, 1e15 / unit));
  ExprAttr whole =
      pre::makeCall(context, "case",
                    {isLarge, pre::makeCall(context, "round", rough),
                     pre::makeNumber(context, 0)});
  ExprAttr taken =
      makeBinary(Mul, pre::makeCast(whole, types.getIntegerType(128)), count);
  ExprAttr digits = asDouble(makeBinary(Sub, sum, taken)),
           divisor = asDouble(count);
  if (unit != 1) {
    ExprAttr factor = pre::makeNumber(context, unit);
    digits = pre::makeCall(context, "round", makeBinary(Mul, digits, factor));
    divisor = makeBinary(Mul, divisor, factor);
  }
  return makeBinary(Add, whole, makeBinary(Div, digits, divisor));
}

namespace {

/// The type of what the single measure reads, or null.
Type measuredType(AggregateOp aggregate) {
  if (aggregate.getMeasures().size() != 1 ||
      aggregate.getMeasure().getArguments().size() != 1)
    return {};
  return typeIn(aggregate.getMeasure().getArguments()[0],
                pre::schemaOf(aggregate.getInput()));
}

bool isMeanFromSum(Match &, AggregateOp aggregate) {
  Type type = measuredType(aggregate);
  return type && hasMeanFromSum(type);
}

Attribute withQuotient(Match &match, Value rows) {
  pre::SchemaType row = pre::schemaOf(rows);
  auto exprs = llvm::map_to_vector(row.getColumns(), pre::makeColumn);
  if (exprs.size() >= 2) {
    ExprAttr count = exprs.pop_back_val(), sum = exprs.back();
    exprs.back() = meanOf(sum, row.lookup(sum.asColumn()), count);
  }
  return listOf(match, exprs);
}

bool measuresFloats(Match &, AggregateOp aggregate) {
  return isa_and_present<FloatType>(measuredType(aggregate));
}

Attribute asDoubles(Match &match, AggregateOp aggregate) {
  Type type = measuredType(aggregate);
  if (!type || !pre::isNumeric(type) || isa<FloatType>(type))
    return {};
  Grouping grouping = Grouping::withKeysOf(aggregate);
  MeasureAttr measure = overUnprojected(aggregate, aggregate.getMeasure());
  if (!measure)
    return {};
  ExprAttr value = measure.getArguments()[0], filter;
  if (aggregate.getMeasure().getArguments()[0].asColumn().getQualifier() ==
      pre::filteredQualifier) {
    filter = value.getOperands()[0];
    value = value.getOperands()[1];
  }
  if (!pre::fitsDouble(beneathProjection(aggregate.getInput()), value))
    return {};
  value = pre::makeCast(value, match.getF64Type());
  grouping.addResult(
      aggregate.getMeasure().getOutput(),
      grouping.measure(measure.getName(), grouping.onlyWhere(value, filter)));
  return grouping.toAttribute();
}

Attribute withSampleCorrection(Match &match, Value rows, AggregateOp root) {
  MLIRContext *context = match.getContext();
  auto exprs =
      llvm::map_to_vector(pre::schemaOf(rows).getColumns(), pre::makeColumn);
  if (exprs.size() < 2)
    return {};
  ExprAttr share = pre::makeCall(context, "sample_share", exprs.pop_back_val());
  exprs.back() = pre::makeBinary(pre::BinaryOperator::Mul, exprs.back(), share);
  if (root.getMeasure().getName() == "stddev_samp")
    exprs.back() = pre::makeCall(context, "sqrt", exprs.back());
  return listOf(match, exprs);
}

} // namespace

std::vector<Native> momentNatives() {
  using enum Native::Kind;
  return {
      define("HasMeanFromSum", Constraint, isMeanFromSum),
      define("WithQuotient", Rewrite, withQuotient),
      define("MeasuresFloats", Constraint, measuresFloats),
      define("OfDoubles", Constraint, asDoubles),
      define("WithSampleCorrection", Rewrite, withSampleCorrection),
  };
}

} // namespace asap
