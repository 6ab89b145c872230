// Constants and casts, and the type that a string literal takes from its place.

#include "dialects/pre/Placeholders.h"
#include "dialects/pre/SqlUuid.h"
#include "passes/frontend/sql/Binder.h"
#include "passes/frontend/sql/Interval.h"
#include "passes/frontend/sql/Schema.h"
#include "passes/frontend/sql/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <chrono>
#include <cmath>

using namespace mlir;

namespace asap::sql {

/// A number stays exact unless it has an exponent or too many digits.
static ExprAttr makeNumeric(MLIRContext *context, StringRef text,
                            size_t position) {
  if (int64_t integer = 0; !text.getAsInteger(10, integer))
    return pre::makeInteger(context, integer);
  unsigned digits = llvm::count_if(text, llvm::isDigit);
  if (text.contains_insensitive('e') || digits > pre::maxDecimalDigits) {
    double number = 0;
    if (text.getAsDouble(number) || std::isinf(number))
      reject(position, "the number " + quote(text) + " is out of range");
    return pre::makeNumber(context, number);
  }
  Type type = IntegerType::get(context, 128);
  if (text.contains('.'))
    type =
        pre::DecimalType::get(context, digits, text.split('.').second.size());
  return pre::makeCast(pre::makeText(context, text), type);
}

ExprAttr Binder::bindLiteral(const PgQuery__AConst &literal) {
  if (literal.isnull)
    return pre::makeNull(context);
  switch (literal.val_case) {
  case PG_QUERY__A__CONST__VAL_IVAL:
    return pre::makeInteger(context, literal.ival->ival);
  case PG_QUERY__A__CONST__VAL_FVAL:
    return makeNumeric(context, literal.fval->fval, at(literal.location));
  case PG_QUERY__A__CONST__VAL_BOOLVAL:
    return pre::makeBool(context, literal.boolval->boolval != 0);
  case PG_QUERY__A__CONST__VAL_SVAL:
    return pre::makeText(context, literal.sval->sval);
  default:
    reject(at(literal.location), "not supported: a bit string");
  }
}

ExprAttr Binder::bindParameter(const PgQuery__ParamRef &parameter) {
  if (parameter.number < 1)
    reject(at(parameter.location), "parameters are numbered from $1");
  size_t index = parameter.number - 1;
  ExprAttr value =
      parameters && index < parameters.size()
          ? pre::makeText(context, cast<StringAttr>(parameters[index]))
          : pre::makeCast(pre::makeNull(context), pre::TextType::get(context));
  return call(pre::placeholderFunction,
              {value, pre::makeInteger(context, parameter.number)});
}

bool takesTypeFromPlace(ExprAttr expr) {
  if (!pre::isPlaceholder(expr))
    return bool(expr.asText());
  ExprAttr value = expr.getOperands()[0];
  return value.asText() || (value.getKind() == pre::ExprKind::Cast &&
                            isa<pre::TextType>(value.getCastType()));
}

ExprAttr Binder::makeInterval(int64_t months, int64_t days,
                              int64_t microseconds) {
  return call("interval", {pre::makeInteger(context, months),
                           pre::makeInteger(context, days),
                           pre::makeInteger(context, microseconds)});
}

/// The IR has one kind of timestamp, where DuckDB has two that treat an offset
/// from UTC differently. So a constant may have none.
static void expectUtcTime(StringRef text, size_t position) {
  static const llvm::Regex form(
      "^([0-9]{1,6})[-/]([0-9]{1,2})[-/]([0-9]{1,2})"
      "([ T]+[0-9]{1,2}:[0-9]{1,2}(:[0-9]{1,2}([.][0-9]*)?)?)? *(.*)$");
  static const llvm::Regex utc("^(Z|UTC|[+-]00(:?00)?)?$");
  if (llvm::is_contained({"infinity", "-infinity", "epoch"}, text.lower()))
    return;
  SmallVector<StringRef> parts;
  auto number = [&](size_t index) { return std::stoi(parts[index].str()); };
  // The calendar repeats every 400 years.
  if (!form.match(text.trim(), &parts) ||
      !(std::chrono::year(number(1) % 400) / number(2) / number(3)).ok())
    reject(position, "cannot read " + quote(text) +
                         " as a date or a time such as '2024-01-31 10:00:00'");
  if (!utc.match(parts.back()))
    reject(position, "not supported: " + quote(parts.back()) +
                         " after a date or a time; write it in UTC");
}

/// The one spelling of a UUID, which every engine reads. DuckDB also takes
/// upper case, braces, and hyphens anywhere or nowhere.
static std::string canonicalUuid(StringRef text, size_t position) {
  bool hasBraces = text.starts_with("{") && text.ends_with("}");
  std::string digits =
      (hasBraces ? text.drop_front().drop_back() : text).lower();
  llvm::erase(digits, '-');
  if (digits.size() != 32 || !llvm::all_of(digits, llvm::isHexDigit))
    reject(position, "cannot read " + quote(text) +
                         " as a UUID, which has 32 hexadecimal digits");
  for (size_t place : {20, 16, 12, 8})
    digits.insert(place, "-");
  return digits;
}

ExprAttr Binder::coerce(ExprAttr expr, Type type, size_t position) {
  if (!takesTypeFromPlace(expr) || isa<pre::TextType, pre::NullType>(type))
    return expr;
  if (pre::isPlaceholder(expr)) {
    ExprAttr value = expr.getOperands()[0];
    return call(pre::placeholderFunction,
                {value.asText() ? coerce(value, type, position)
                                : pre::makeCast(pre::makeNull(context), type),
                 expr.getOperands()[1]});
  }
  StringAttr text = expr.asText();
  if (isa<pre::DateType, pre::TimestampType>(type))
    expectUtcTime(text, position);
  if (isa<pre::UuidType>(type))
    expr = pre::makeText(context, canonicalUuid(text, position));
  if (!isa<pre::IntervalType>(type))
    return pre::makeCast(expr, type);
  std::optional<Interval> interval = parseInterval(text);
  if (!interval)
    reject(position, "cannot read " + quote(text.getValue()) +
                         " as an interval such as '1 day 12 hours'");
  return makeInterval(interval->months, interval->days, interval->microseconds);
}

void Binder::unify(MutableArrayRef<ExprAttr> exprs, size_t position) {
  if (llvm::none_of(exprs, takesTypeFromPlace))
    return;
  Type common = pre::NullType::get(context);
  for (ExprAttr expr : exprs)
    if (common && !takesTypeFromPlace(expr))
      common = pre::commonType(common, plans.typeOf(expr).type);
  if (common)
    for (ExprAttr &expr : exprs)
      expr = coerce(expr, common, position);
}

ExprAttr Binder::bindCast(const PgQuery__TypeCast &cast, Select &select) {
  const PgQuery__TypeName &name = *cast.type_name;
  size_t position = at(name.location);
  DataType target = valueOrReject(readType(tree, name));
  // A column of one of these is read as a wider type, but a cast to it would
  // have to round or to check.
  StringRef word = stringOf(SQL_LIST(name, names).back());
  if (llvm::is_contained<std::initializer_list<StringRef>>(
          {"json", "jsonb", "timestamp_s", "timestamp_ms"}, word))
    reject(position, "not supported: a cast to " + quote(word));
  if (name.n_typmods != 0 && (target.kind == DataType::Kind::Timestamp ||
                              target.kind == DataType::Kind::Interval))
    reject(position, "not supported: a cast to " + quote(word) +
                         " with a precision or fields");

  ExprAttr operand = bindExpr(*cast.arg, select);
  Type type = toType(context, target);
  bool isTry = cast.location >= 0 && tree.isAt(cast.location, "try_cast");
  // The cast stays, since a client may pass a value of any type.
  if (pre::isPlaceholder(operand) && !isTry)
    operand = coerce(operand, type, position);
  Type from = plans.typeOf(operand).type;
  if (const NarrowInteger *narrow = target.narrow) {
    if (isTry)
      reject(position,
             "not supported: TRY_CAST to a narrow or unsigned integer");
    if (target.dimensions > 0)
      reject(position,
             "not supported: a cast to a list of narrow or unsigned integers");
    // Even a value that fits gives its width to the arithmetic around it.
    return call(narrow->name,
                from == type ? operand : pre::makeCast(operand, type));
  }
  if (operand.asText() && !isTry && !isa<pre::TextType>(type))
    return coerce(operand, type, tree.position(*cast.arg, position));
  if (word == "timestamptz" && isa<pre::TextType>(from))
    reject(position, "not supported: a cast of computed text to 'timestamptz'");
  // Any other cast to the same type may still widen what the engine holds, and
  // a string that is cast no longer takes its type from its place.
  if (from == type && (type.isF64() || isa<pre::TextType>(type)) &&
      !operand.asText() && !plans.isOpaque(operand))
    return operand;
  return pre::makeCast(operand, type, isTry);
}

} // namespace asap::sql
