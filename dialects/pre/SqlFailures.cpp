#include "dialects/pre/SqlFailures.h"

#include "dialects/catalog/Functions.h"
#include "dialects/pre/ExactDigits.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/SqlTypes.h"

using namespace mlir;

namespace asap::pre {
namespace {

bool readsColumns(ExprAttr expr) {
  return anyPart(expr, [](ExprAttr part) { return bool(part.asColumn()); });
}

bool castCanFail(Type from, Type to) {
  if (from == to || isa<NullType>(from) || isa<TextType>(to))
    return false;
  if (isa<DateType, TimestampType>(from))
    return !isa<DateType, TimestampType>(to);
  if (from.isInteger(1))
    return !isInteger(to) && !to.isF64();
  return !(isNumeric(from) && to.isF64()) &&
         !(isInteger(from) && to.isInteger(128));
}

/// Whether `call` narrows an integer that fits whatever the row: one made from
/// a boolean, or a part of a date.
bool alwaysFits(ExprAttr call, SchemaType row) {
  StringRef type = call.getFunction();
  if (!type.ends_with("int") && !type.ends_with("integer"))
    return false;
  ExprAttr value = call.getOperands()[0];
  if (value.getKind() == ExprKind::Call)
    return value.getFunction() == "date_part" && type == "integer";
  Type from = value.getKind() == ExprKind::Cast
                  ? typeIn(value.getOperands()[0], row)
                  : nullptr;
  return from && (from.isInteger(1) || isa<NullType>(from));
}

bool callCanFail(ExprAttr call, SchemaType row) {
  using enum catalog::Function::Failure;
  ArrayRef<ExprAttr> arguments = call.getOperands();
  switch (catalog::function(call.getFunction()).failsOn) {
  case AnyArgument:
    return !alwaysFits(call, row);
  case NoArgument:
    return false;
  case FirstArgument:
    return readsColumns(arguments[0]);
  case LaterArguments:
    return llvm::any_of(arguments.drop_front(), readsColumns);
  case ThirdArgument:
    return arguments.size() > 2;
  case Divisor:
    return arguments[1].asInteger() <= 0;
  case Overflow:
    return !isa_and_present<FloatType>(typeIn(call, row));
  }
  llvm_unreachable("every kind returns");
}

/// Exact numbers are mixed at the greatest of their scales, which may leave too
/// few digits before the point: decimal(38, 0) beside 0.5, for one.
bool mixingCanFail(ArrayRef<ExprAttr> operands, SchemaType row) {
  unsigned whole = 0, scale = 0;
  for (ExprAttr operand : operands) {
    Type type = typeIn(operand, row);
    if (!type || !(isInteger(type) || isa<DecimalType>(type)))
      continue;
    auto [ownWhole, ownScale] = digitsOf(type);
    scale = std::max(scale, ownScale);
    if (readsColumns(operand))
      whole = std::max(whole, ownWhole);
  }
  return whole + scale > maxDecimalDigits;
}

/// Leaving its operands aside.
bool stepCanFail(ExprAttr expr, SchemaType row) {
  if (cannotOverflow(expr, row))
    return false;
  bool isPair =
      expr.getKind() == ExprKind::Call && expr.getFunction() == "pair";
  if (expr.getOperands().size() > 1 && !isPair &&
      mixingCanFail(expr.getOperands(), row))
    return true;
  switch (expr.getKind()) {
  case ExprKind::Cast:
    return castCanFail(typeIn(expr.getOperands()[0], row), expr.getCastType());
  case ExprKind::Call:
    return callCanFail(expr, row);
  case ExprKind::Binary:
    if (isComparison(expr.getOperator()) ||
        (expr.getOperator() == BinaryOperator::Mod &&
         expr.getOperands()[1].asInteger() > 0))
      return false;
    [[fallthrough]];
  case ExprKind::Negate:
    // Exact arithmetic overflows.
    return !isa_and_present<FloatType>(typeIn(expr, row));
  default:
    return false;
  }
}

} // namespace

Type typeIn(ExprAttr expr, SchemaType row) {
  Typed typed = sqlTypeOf(expr, row);
  return typed ? typed->type : nullptr;
}

bool canFail(ExprAttr expr, SchemaType row) {
  return anyPart(expr, [&](ExprAttr part) {
    return stepCanFail(part, row) && readsColumns(part);
  });
}

} // namespace asap::pre
