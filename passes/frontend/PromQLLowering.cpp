#include "passes/frontend/PromQLLowering.h"

using namespace mlir;
using namespace asap::pre;
using asap::promql::ValueType;

namespace asap {

static BinaryOperator operatorOf(const promql::Binary &binary) {
  return *symbolizeBinaryOperator(binary.op->mnemonic);
}

tl::expected<Value, promql::Error> PromQLLowering::lower(const Expr &root) {
  Value result;
  if (root.type == ValueType::Instant || root.type == ValueType::Range) {
    result = lowerVector(root);
  } else {
    Reads reads;
    ExprAttr value = lowerScalar(root, reads);
    result = create<ScalarOp>(root, reads, value);
  }
  return finish(result);
}

Value PromQLLowering::lowerVector(const Expr &expr) {
  if (const auto *selector = expr.as<promql::Selector>())
    return lowerSelector(expr, *selector);
  if (const auto *subquery = expr.as<promql::Subquery>())
    return lowerSubquery(expr, *subquery);
  if (const auto *aggregation = expr.as<promql::Aggregation>())
    return lowerAggregation(expr, *aggregation);
  if (const auto *call = expr.as<promql::Call>())
    return lowerCall(expr, *call->function);
  if (const auto *binary = expr.as<promql::Binary>())
    return expr.operands[0].type == expr.operands[1].type
               ? lowerMatching(expr, *binary)
               : lowerWithScalar(expr, *binary);

  // A plus sign keeps the metric name.
  Value input = lowerVector(expr.operands[0]);
  return expr.as<promql::Unary>()->negates
             ? project(expr, input, makeNegate(sampleValue()))
             : input;
}

ExprAttr PromQLLowering::lowerScalar(const Expr &expr, Reads &reads) {
  if (const auto *literal = expr.as<promql::Number>())
    return number(literal->value);
  if (const auto *literal = expr.as<promql::String>())
    return text(literal->value);
  if (expr.as<promql::Call>())
    return lowerScalarCall(expr, reads);

  ExprAttr first = lowerScalar(expr.operands[0], reads);
  if (const auto *unary = expr.as<promql::Unary>())
    return unary->negates ? makeNegate(first) : first;
  return compute(operatorOf(*expr.as<promql::Binary>()), first,
                 lowerScalar(expr.operands[1], reads));
}

Value PromQLLowering::lowerWithScalar(const Expr &expr,
                                      const promql::Binary &binary) {
  BinaryOperator op = operatorOf(binary);
  if (isTrim(op) || (op == BinaryOperator::Atan2 && semantics.atan2KeepsName()))
    return matchWithScalar(expr, op);
  bool scalarFirst = expr.operands[0].type == ValueType::Scalar;
  Value input = lowerVector(expr.operands[scalarFirst ? 1 : 0]);
  Reads reads;
  ExprAttr lhs = sampleValue();
  ExprAttr rhs = lowerScalar(expr.operands[scalarFirst ? 0 : 1], reads);

  // The sample stays on the left wherever that gives the same result.
  if (scalarFirst && isComparison(op))
    op = mirror(op);
  else if (scalarFirst && op != BinaryOperator::Add &&
           op != BinaryOperator::Mul)
    std::swap(lhs, rhs);

  if (isComparison(op) && !binary.returnsBool)
    return create<FilterOp>(expr, input, reads, makeBinary(op, lhs, rhs));
  return project(expr, input, compute(op, lhs, rhs), reads);
}

Value PromQLLowering::matchWithScalar(const Expr &expr, BinaryOperator op) {
  SmallVector<Value, 2> sides;
  for (const Expr &operand : expr.operands) {
    if (operand.type != ValueType::Scalar) {
      sides.push_back(lowerVector(operand));
      continue;
    }
    Reads reads;
    ExprAttr value = lowerScalar(operand, reads);
    sides.push_back(create<VectorFromScalarOp>(expr, reads, value));
  }
  using Group = promql::Binary::Group;
  return match(expr, op, sides[0], sides[1], grouping(/*by=*/true, {}),
               expr.operands[0].type == ValueType::Scalar ? Group::Right
                                                          : Group::Left);
}

Value PromQLLowering::lowerMatching(const Expr &expr,
                                    const promql::Binary &binary) {
  Value lhs = lowerVector(expr.operands[0]);
  Value rhs = lowerVector(expr.operands[1]);
  return match(expr, operatorOf(binary), lhs, rhs,
               grouping(binary.on, binary.labels), binary.group, binary.copied,
               binary.returnsBool);
}

} // namespace asap
