// Type checks scalar expressions over series.

#include "dialects/catalog/Functions.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Syntax.h"
#include <re2/re2.h>

using namespace mlir;

namespace asap::pre {

static StringRef describe(char type) {
  switch (type) {
  case 'n':
    return "a number";
  case 'b':
    return "a condition";
  case 't':
    return "a timestamp";
  default:
    return "a string";
  }
}

static LogicalResult checkPattern(StringRef pattern, ErrorFn emitError) {
  RE2 regex(pattern.str(), RE2::Quiet);
  if (regex.ok())
    return success();
  return emitError() << "has the invalid pattern " << quote(pattern) << ": "
                     << regex.error();
}

static FailureOr<char> typeOfColumn(ColumnAttr column, const ExprScope &scope,
                                    ErrorFn emitError) {
  if (!scope.row)
    return emitError() << "cannot read the column '" << toString(column)
                       << "' here: the value must be the same for every row";
  if (scope.labelsOnly && !column.isLabel())
    return emitError() << "can read only labels here, found '"
                       << toString(column) << "'";
  Type type = scope.row.lookup(column);
  if (!type)
    return emitError() << "reads '" << toString(column)
                       << "', which its input does not have";
  if (isa<TextType>(type))
    return 's';
  if (isa<TimestampType>(type))
    return 't';
  if (type.isF64())
    return 'n';
  return emitError() << "cannot compute with '" << toString(column)
                     << "' of type " << type;
}

static FailureOr<char> typeOfCall(ExprAttr call, const ExprScope &scope,
                                  ErrorFn emitError) {
  const catalog::Function &function = catalog::function(call.getFunction());
  if (!function.result)
    return emitError() << "calls the unknown function '" << call.getFunction()
                       << "'";
  if (scope.labelsOnly && function.result == 'n')
    return emitError() << "can read only labels here, found '" << toString(call)
                       << "'";
  size_t given = call.getOperands().size(), wanted = function.parameters.size();
  if (function.is(catalog::Function::Variadic) ? given + 1 < wanted
                                               : given != wanted)
    return emitError() << "calls '" << call.getFunction() << "' with " << given
                       << " arguments, but it takes " << wanted;

  for (auto [index, argument] : llvm::enumerate(call.getOperands())) {
    char type = function.parameters[std::min(index, wanted - 1)];
    if ((type == 'r' || type == 'c') && !argument.asText())
      return emitError() << "needs a constant "
                         << (type == 'r' ? "pattern" : "string") << ", found '"
                         << toString(argument) << "'";
    if (type == 'c')
      continue;
    if (failed(type == 'r' ? checkPattern(argument.asText(), emitError)
                           : expectType(argument, type, scope, emitError)))
      return failure();
  }
  return function.result;
}

FailureOr<char> typeOf(ExprAttr expr, const ExprScope &scope,
                       ErrorFn emitError) {
  auto from = [&](ArrayRef<ExprAttr> operands, char wanted,
                  char result) -> FailureOr<char> {
    for (ExprAttr operand : operands)
      if (failed(expectType(operand, wanted, scope, emitError)))
        return failure();
    return result;
  };
  ArrayRef<ExprAttr> operands = expr.getOperands();

  switch (expr.getKind()) {
  case ExprKind::Column:
    return typeOfColumn(expr.asColumn(), scope, emitError);
  case ExprKind::Literal:
    if (expr.asNumber())
      return 'n';
    if (!expr.isNull())
      return expr.asText() ? 's' : 'b';
    [[fallthrough]];
  case ExprKind::Cast:
  case ExprKind::TryCast:
  case ExprKind::Exists:
  case ExprKind::InSubquery:
    return emitError() << "cannot use '" << toString(expr) << "' over series";
  case ExprKind::Scalar:
    if (expr.getScalarIndex() >= scope.scalars)
      return emitError() << "uses " << toString(expr) << ", but reads "
                         << scope.scalars << " vectors";
    return 'n';
  case ExprKind::Negate:
    return from(operands, 'n', 'n');
  case ExprKind::Not:
  case ExprKind::And:
  case ExprKind::Or:
    return from(operands, 'b', 'b');
  case ExprKind::Matches:
    if (failed(checkPattern(expr.getPattern(), emitError)))
      return failure();
    return from(operands, 's', 'b');
  case ExprKind::Call:
    return typeOfCall(expr, scope, emitError);
  case ExprKind::Binary:
    if (!isComparison(expr.getOperator()))
      return from(operands, 'n', 'n');
    if (expr.getOperator() != BinaryOperator::Eq &&
        expr.getOperator() != BinaryOperator::Ne)
      return from(operands, 'n', 'b');
    [[fallthrough]];
  case ExprKind::In: {
    FailureOr<char> first = typeOf(operands[0], scope, emitError);
    if (failed(first))
      return failure();
    if (*first != 'n' && *first != 's')
      return emitError() << "can compare numbers or strings, but '"
                         << toString(operands[0]) << "' is "
                         << describe(*first);
    return from(operands.drop_front(), *first, 'b');
  }
  }
  llvm_unreachable("every kind returns");
}

LogicalResult expectType(ExprAttr expr, char type, const ExprScope &scope,
                         ErrorFn emitError) {
  FailureOr<char> found = typeOf(expr, scope, emitError);
  if (succeeded(found) && *found != type)
    return emitError() << "needs " << describe(type) << ", but '"
                       << toString(expr) << "' is " << describe(*found);
  return found;
}

} // namespace asap::pre
