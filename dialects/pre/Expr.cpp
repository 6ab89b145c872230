#include "dialects/pre/Expr.h"

#include "dialects/pre/Syntax.h"
#include <cmath>
#include <map>

using namespace mlir;

namespace asap::pre {

static ExprAttr makeLeaf(ExprKind kind, Attribute payload) {
  return ExprAttr::get(payload.getContext(), kind, payload, {});
}

static ExprAttr makeNode(ExprKind kind, Attribute payload,
                         ArrayRef<ExprAttr> operands) {
  return ExprAttr::get(operands[0].getContext(), kind, payload, operands);
}

/// Orders by spelling, because addresses differ between runs.
static SmallVector<ExprAttr> sortedExprs(ArrayRef<ExprAttr> exprs) {
  std::map<std::string, ExprAttr> byText;
  for (ExprAttr expr : exprs)
    byText.emplace(toString(expr), expr);
  return llvm::to_vector(llvm::make_second_range(byText));
}

static ExprAttr makeJunction(ExprKind kind, ArrayRef<ExprAttr> terms) {
  SmallVector<ExprAttr> flat;
  for (ExprAttr term : terms)
    llvm::append_range(flat, term.getKind() == kind ? term.getOperands()
                                                    : ArrayRef(term));
  flat = sortedExprs(flat);
  if (flat.size() <= 1)
    return flat.empty() ? nullptr : flat[0];
  return makeNode(kind, {}, flat);
}

ExprAttr makeColumn(ColumnAttr column) {
  return makeLeaf(ExprKind::Column, column);
}

ExprAttr makeNumber(MLIRContext *context, double value) {
  return makeLeaf(ExprKind::Literal,
                  FloatAttr::get(Float64Type::get(context),
                                 std::isnan(value) ? NAN : value));
}

static IntegerAttr integerAttr(MLIRContext *context, int64_t value) {
  return IntegerAttr::get(IntegerType::get(context, 64), value);
}

ExprAttr makeInteger(MLIRContext *context, int64_t value) {
  if (value == INT64_MIN)
    return makeCast(makeText(context, std::to_string(value)),
                    IntegerType::get(context, 64));
  return makeLeaf(ExprKind::Literal, integerAttr(context, value));
}

ExprAttr makeNull(MLIRContext *context) {
  return makeLeaf(ExprKind::Literal, UnitAttr::get(context));
}

ExprAttr makeText(MLIRContext *context, StringRef text) {
  return makeLeaf(ExprKind::Literal, StringAttr::get(context, text));
}

ExprAttr makeBool(MLIRContext *context, bool value) {
  return makeLeaf(ExprKind::Literal, BoolAttr::get(context, value));
}

ExprAttr makeScalar(MLIRContext *context, unsigned index) {
  return makeLeaf(ExprKind::Scalar, integerAttr(context, index));
}

ExprAttr makeExists(MLIRContext *context, unsigned index) {
  return makeLeaf(ExprKind::Exists, integerAttr(context, index));
}

ExprAttr makeInSubquery(ExprAttr tested, unsigned index) {
  return makeNode(ExprKind::InSubquery, integerAttr(tested.getContext(), index),
                  tested);
}

ExprAttr makeCast(ExprAttr operand, Type type, bool nullOnFailure) {
  return makeNode(nullOnFailure ? ExprKind::TryCast : ExprKind::Cast,
                  TypeAttr::get(type), operand);
}

ExprAttr makeNegate(ExprAttr operand) {
  if (std::optional<int64_t> integer = operand.asInteger())
    return makeInteger(operand.getContext(), -*integer);
  if (std::optional<double> number = operand.asNumber())
    return makeNumber(operand.getContext(), -*number);
  return makeNode(ExprKind::Negate, {}, operand);
}

BinaryOperator mirror(BinaryOperator op) {
  using enum BinaryOperator;
  switch (op) {
  case Lt:
    return Gt;
  case Le:
    return Ge;
  case Gt:
    return Lt;
  case Ge:
    return Le;
  default:
    return op;
  }
}

ExprAttr makeBinary(BinaryOperator op, ExprAttr lhs, ExprAttr rhs) {
  if (isComparison(op) && lhs.isConstant() && !rhs.isConstant())
    return makeBinary(mirror(op), rhs, lhs);
  return makeNode(ExprKind::Binary,
                  BinaryOperatorAttr::get(lhs.getContext(), op), {lhs, rhs});
}

ExprAttr makeNot(ExprAttr operand) {
  if (operand.getKind() == ExprKind::Not)
    return operand.getOperands()[0];
  // Only equality has an opposite: NaN is neither less nor not less.
  if (operand.getKind() == ExprKind::Binary) {
    using enum BinaryOperator;
    BinaryOperator op = operand.getOperator();
    if (op == Eq || op == Ne)
      return makeBinary(op == Eq ? Ne : Eq, operand.getOperands()[0],
                        operand.getOperands()[1]);
  }
  return makeNode(ExprKind::Not, {}, operand);
}

ExprAttr makeAnd(ArrayRef<ExprAttr> terms) {
  return makeJunction(ExprKind::And, terms);
}

ExprAttr makeOr(ArrayRef<ExprAttr> terms) {
  return makeJunction(ExprKind::Or, terms);
}

ExprAttr makeIn(ExprAttr tested, ArrayRef<ExprAttr> values) {
  SmallVector<ExprAttr> operands = sortedExprs(values);
  if (operands.size() == 1)
    return makeBinary(BinaryOperator::Eq, tested, operands[0]);
  operands.insert(operands.begin(), tested);
  return makeNode(ExprKind::In, {}, operands);
}

ExprAttr makeMatches(ExprAttr tested, StringRef pattern) {
  return makeNode(ExprKind::Matches,
                  StringAttr::get(tested.getContext(), pattern), tested);
}

ExprAttr makeCall(MLIRContext *context, StringRef function,
                  ArrayRef<ExprAttr> arguments) {
  return ExprAttr::get(context, ExprKind::Call,
                       StringAttr::get(context, function), arguments);
}

bool isEquality(ExprAttr term) {
  return term.getKind() == ExprKind::Binary
             ? term.getOperator() == BinaryOperator::Eq
             : term.getKind() == ExprKind::Call &&
                   term.getFunction() == "is_not_distinct";
}

SmallVector<ExprAttr> conjunctsOf(ExprAttr condition) {
  if (!condition)
    return {};
  if (condition.getKind() == ExprKind::And)
    return llvm::to_vector(condition.getOperands());
  return {condition};
}

bool anyPart(ExprAttr expr, function_ref<bool(ExprAttr)> test) {
  return test(expr) || llvm::any_of(expr.getOperands(), [&](ExprAttr operand) {
           return anyPart(operand, test);
         });
}

ExprAttr replaceParts(ExprAttr expr, function_ref<ExprAttr(ExprAttr)> replace) {
  if (ExprAttr replacement = replace(expr))
    return replacement;
  auto operands =
      llvm::map_to_vector(expr.getOperands(), [&](ExprAttr operand) {
        return replaceParts(operand, replace);
      });
  if (ArrayRef(operands) == expr.getOperands())
    return expr;
  switch (expr.getKind()) {
  case ExprKind::Negate:
    return makeNegate(operands[0]);
  case ExprKind::Binary:
    return makeBinary(expr.getOperator(), operands[0], operands[1]);
  case ExprKind::Not:
    return makeNot(operands[0]);
  case ExprKind::And:
  case ExprKind::Or:
    return makeJunction(expr.getKind(), operands);
  case ExprKind::In:
    return makeIn(operands[0], ArrayRef(operands).drop_front());
  default:
    return makeNode(expr.getKind(), expr.getPayload(), operands);
  }
}

} // namespace asap::pre
