#include "dialects/pre/SqlTypes.h"

#include "dialects/catalog/Functions.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Placeholders.h"
#include "dialects/pre/Syntax.h"
#include "mlir/IR/Builders.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace asap::pre {

bool isInteger(Type type) {
  return type.isSignlessInteger(64) || type.isSignlessInteger(128);
}

bool isNumeric(Type type) {
  return isInteger(type) || type.isF32() || type.isF64() ||
         isa<DecimalType>(type);
}

std::pair<unsigned, unsigned> digitsOf(Type type) {
  if (auto decimal = dyn_cast<DecimalType>(type))
    return {decimal.getPrecision() - decimal.getScale(), decimal.getScale()};
  return {type.isInteger(64) ? 19 : maxDecimalDigits, 0};
}

bool readsClock(ExprAttr expr) {
  return expr && anyPart(expr, [](ExprAttr part) {
           return isPlaceholder(part) || (part.getKind() == ExprKind::Call &&
                                          part.getFunction() == "now");
         });
}

namespace {

using catalog::SqlSignature;

bool isTemporal(Type type) { return isa<DateType, TimestampType>(type); }

/// Truncating to such a unit gives a date, even of a timestamp.
bool isDayOrLonger(ExprAttr unit) {
  static constexpr StringRef units[] = {
      "day",     "dow",  "isodow",  "doy",    "week",    "month",
      "quarter", "year", "isoyear", "decade", "century", "millennium"};
  return unit.asText() && llvm::is_contained(units, unit.asText().getValue());
}

Type decimalOf(MLIRContext *context, unsigned whole, unsigned scale) {
  return DecimalType::get(context, std::min(whole + scale, maxDecimalDigits),
                          std::min(scale, maxDecimalDigits));
}

template <typename... Arguments>
tl::unexpected<std::string> fail(const char *format, Arguments &&...arguments) {
  return tl::unexpected(
      llvm::formatv(format, std::forward<Arguments>(arguments)...).str());
}

bool accepts(char parameter, Type type) {
  switch (isa<NullType>(type) ? 'a' : parameter) {
  case 'n':
  case 'k':
    return isNumeric(type);
  case 'i':
    return isInteger(type);
  case 's':
    return isa<TextType>(type);
  case 'b':
    return type.isInteger(1);
  case 't':
    return isTemporal(type);
  case 'T':
    return isTemporal(type) || isa<IntervalType>(type);
  default:
    return true;
  }
}

StringRef describe(char parameter) {
  switch (parameter) {
  case 'n':
    return "a number";
  case 'k':
    return "a constant number";
  case 'i':
    return "an integer";
  case 's':
    return "text";
  case 'b':
    return "a condition";
  default:
    return "a date or a time";
  }
}

/// `first` is the first argument's type, or the one that all have in common.
Type resultType(MLIRContext *context, char result, Type first) {
  Builder types(context);
  switch (result) {
  case 'f':
    return types.getF64Type();
  case 'i':
    return types.getI64Type();
  case 'I':
    return types.getIntegerType(128);
  case 's':
    return TextType::get(context);
  case 'b':
    return types.getI1Type();
  case 't':
    return TimestampType::get(context);
  case 'd':
    return DateType::get(context);
  case 'v':
    return IntervalType::get(context);
  case 'S':
    if (auto decimal = dyn_cast<DecimalType>(first))
      return DecimalType::get(context, maxDecimalDigits, decimal.getScale());
    return isInteger(first) ? Type(types.getIntegerType(128))
                            : types.getF64Type();
  case 'Q':
    return isa<DecimalType>(first) || first.isF32() ? first
                                                    : types.getF64Type();
  default:
    return first;
  }
}

Type arithmeticType(BinaryOperator op, Type a, Type b) {
  using enum BinaryOperator;
  MLIRContext *context = a.getContext();
  if (isa<NullType>(a) || isa<NullType>(b))
    return op == Div ? Float64Type::get(context) : commonType(a, b);
  if (isNumeric(a) && isNumeric(b)) {
    Type common = commonType(a, b);
    if (op == Pow || op == Atan2 || (op == Div && !common.isF32()))
      return Float64Type::get(context);
    if (!isa<DecimalType>(common) || op == Mod)
      return common;
    auto [wholeA, scaleA] = digitsOf(a);
    auto [wholeB, scaleB] = digitsOf(b);
    return op == Mul ? decimalOf(context, wholeA + wholeB, scaleA + scaleB)
                     : decimalOf(context, std::max(wholeA, wholeB) + 1,
                                 std::max(scaleA, scaleB));
  }

  if ((op == Add && isTemporal(b)) || (op == Mul && isa<IntervalType>(b)))
    std::swap(a, b);
  if (isa<IntervalType>(a))
    return ((op == Mul || op == Div) && isNumeric(b)) ||
                   ((op == Add || op == Sub) && a == b)
               ? a
               : Type();
  if (!isTemporal(a) || (op != Add && op != Sub))
    return {};
  if (isa<IntervalType>(b))
    return TimestampType::get(context);
  if (isa<DateType>(a) && isInteger(b))
    return a;
  if (op != Sub || !isTemporal(b))
    return {};
  return isa<DateType>(a) && a == b ? Type(IntegerType::get(context, 64))
                                    : IntervalType::get(context);
}

class Checker {
public:
  Checker(MLIRContext *context, SchemaType row, TypeRange reads)
      : context(context), row(row), reads(reads),
        boolean(IntegerType::get(context, 1)) {}

  Typed check(ExprAttr expr) {
    SmallVector<SqlType, 2> types;
    if (auto checked = checkAll(expr.getOperands(), types); !checked)
      return tl::unexpected(checked.error());
    bool nullable = llvm::any_of(types, [](SqlType t) { return t.nullable; });
    auto taking = [&](char parameter, Type result) -> Typed {
      for (auto [operand, type] : llvm::zip(expr.getOperands(), types))
        if (!accepts(parameter, type.type))
          return mismatch(parameter, operand, type.type);
      return SqlType{result, nullable};
    };

    switch (expr.getKind()) {
    case ExprKind::Column:
      if (FieldAttr field = row ? row.getField(expr.asColumn()) : nullptr)
        return SqlType{field.getType(), field.getNullable()};
      return fail("reads '{0}', which its input does not have", toString(expr));
    case ExprKind::Literal:
      if (expr.isNull())
        return SqlType{NullType::get(context), true};
      return SqlType{expr.asText()
                         ? TextType::get(context)
                         : cast<TypedAttr>(expr.getPayload()).getType(),
                     false};
    case ExprKind::Scalar:
    case ExprKind::Exists:
    case ExprKind::InSubquery:
      return checkRead(expr, types);
    case ExprKind::Cast:
    case ExprKind::TryCast:
      return SqlType{expr.getCastType(),
                     nullable || expr.getKind() == ExprKind::TryCast};
    case ExprKind::Negate:
      return taking(isa<IntervalType>(types[0].type) ? 'a' : 'n',
                    types[0].type);
    case ExprKind::Not:
    case ExprKind::And:
    case ExprKind::Or:
      return taking('b', boolean);
    case ExprKind::Matches:
      return taking('s', boolean);
    case ExprKind::Call:
      if (const SqlSignature &sql = catalog::function(expr.getFunction()).sql)
        return checkCall(expr.getFunction(), sql, expr.getOperands(), types);
      return fail("calls the unknown function '{0}'", expr.getFunction());
    case ExprKind::Binary:
      if (!isComparison(expr.getOperator())) {
        if (Type type = arithmeticType(expr.getOperator(), types[0].type,
                                       types[1].type))
          // A remainder by zero is NULL, and so is an interval divided by zero.
          return SqlType{type, nullable ||
                                   expr.getOperator() == BinaryOperator::Mod ||
                                   (expr.getOperator() == BinaryOperator::Div &&
                                    !isNumeric(type))};
        return fail("cannot compute '{0}' from {1} and {2}", toString(expr),
                    spellType(types[0].type), spellType(types[1].type));
      }
      [[fallthrough]];
    case ExprKind::In:
      return mix(types).map([&](Type) { return SqlType{boolean, nullable}; });
    }
    llvm_unreachable("every kind returns");
  }

  tl::expected<void, std::string> checkAll(ArrayRef<ExprAttr> exprs,
                                           SmallVectorImpl<SqlType> &types) {
    for (ExprAttr expr : exprs) {
      Typed type = check(expr);
      if (!type)
        return tl::unexpected(type.error());
      types.push_back(*type);
    }
    return {};
  }

  Typed checkCall(StringRef name, const SqlSignature &function,
                  ArrayRef<ExprAttr> arguments, ArrayRef<SqlType> types) {
    if (name == "case")
      return checkCase(arguments, types);
    StringRef spelled = function.parameters;
    bool repeats = spelled.consume_back("*");
    auto [required, optional] = spelled.split('|');
    std::string parameters = (required + optional).str();
    if (types.size() < required.size() ||
        (!repeats && types.size() > parameters.size()))
      return fail("cannot call '{0}' with {1} arguments", name, types.size());
    for (auto [index, argument] : llvm::enumerate(arguments)) {
      char parameter = parameters[std::min(index, parameters.size() - 1)];
      if (!accepts(parameter, types[index].type) ||
          (parameter == 'k' && !argument.asNumber()))
        return mismatch(parameter, argument, types[index].type);
    }

    if (function.result == 'p')
      return checkPair(name, arguments, types);
    Type first = types.empty() ? Type() : types[0].type;
    if (function.result == 'c' || name == "is_not_distinct") {
      auto common = mix(types);
      if (!common)
        return tl::unexpected(common.error());
      first = *common;
    }
    size_t nulls =
        llvm::count_if(types, [](SqlType type) { return type.nullable; });
    char result = name == "date_trunc" && isDayOrLonger(arguments[0])
                      ? 'd'
                      : function.result;
    return SqlType{
        resultType(context, result, first),
        function.nulls == SqlSignature::Sometimes ||
            (function.nulls == SqlSignature::IfAny && nulls > 0) ||
            (function.nulls == SqlSignature::IfAll && nulls == types.size())};
  }

  static Typed mismatch(char parameter, ExprAttr expr, Type found) {
    return fail("needs {0}, but '{1}' is {2}", describe(parameter),
                toString(expr), spellType(found));
  }

private:
  static tl::expected<Type, std::string> mix(ArrayRef<SqlType> types) {
    Type common = types[0].type;
    for (SqlType next : types.drop_front()) {
      Type wider = commonType(common, next.type);
      if (!wider)
        return fail("cannot mix {0} with {1}", spellType(common),
                    spellType(next.type));
      common = wider;
    }
    return common;
  }

  /// Makes a pair, or reads one of its halves.
  Typed checkPair(StringRef name, ArrayRef<ExprAttr> arguments,
                  ArrayRef<SqlType> types) {
    if (name == "pair") {
      auto half = [&](StringRef called, SqlType type) {
        return FieldAttr::get(context, ColumnAttr::get(context, "", called),
                              type.type, type.nullable);
      };
      return SqlType{
          StructType::get(context, {half("a", types[0]), half("b", types[1])}),
          false};
    }
    auto pair = dyn_cast<StructType>(types[0].type);
    if (!pair || pair.getFields().size() != 2)
      return fail("needs a pair, but '{0}' is {1}", toString(arguments[0]),
                  spellType(types[0].type));
    FieldAttr half = pair.getFields()[name == "second_of"];
    return SqlType{half.getType(), half.getNullable() || types[0].nullable};
  }

  static Typed checkCase(ArrayRef<ExprAttr> arguments,
                         ArrayRef<SqlType> types) {
    if (types.size() < 3 || types.size() % 2 == 0)
      return fail("needs conditions and values in pairs, then one more value, "
                  "in 'case'");
    SmallVector<SqlType> values = {types.back()};
    for (size_t i = 0; i + 1 < types.size(); i += 2) {
      if (!accepts('b', types[i].type))
        return mismatch('b', arguments[i], types[i].type);
      values.push_back(types[i + 1]);
    }
    return mix(values).map([&](Type type) {
      return SqlType{type, llvm::any_of(values, [](SqlType value) {
                       return value.nullable;
                     })};
    });
  }

  Typed checkRead(ExprAttr expr, ArrayRef<SqlType> tested) {
    if (expr.getScalarIndex() >= reads.size())
      return fail("uses {0}, but reads {1} relations", toString(expr),
                  reads.size());
    if (expr.getKind() == ExprKind::Exists)
      return SqlType{boolean, false};
    ArrayRef<FieldAttr> fields =
        cast<SchemaType>(reads[expr.getScalarIndex()]).getFields();
    if (fields.size() != 1)
      return fail("needs one column for {0}, found {1}", toString(expr),
                  fields.size());
    SqlType column{fields[0].getType(), fields[0].getNullable()};
    if (expr.getKind() == ExprKind::Scalar)
      return SqlType{column.type, true};
    return mix({tested[0], column}).map([&](Type) {
      return SqlType{boolean, tested[0].nullable || column.nullable};
    });
  }

  MLIRContext *context;
  SchemaType row;
  TypeRange reads;
  Type boolean;
};

} // namespace

Type commonType(Type a, Type b) {
  if (a == b || isa<NullType>(b))
    return a;
  if (isa<NullType>(a))
    return b;
  if (isTemporal(a) && isTemporal(b))
    return TimestampType::get(a.getContext());
  if (!isNumeric(a) || !isNumeric(b))
    return {};
  if (isa<FloatType>(a) || isa<FloatType>(b))
    return a.isF64() || !isa<FloatType>(b) ? a : b;
  if (isInteger(a) && isInteger(b))
    return IntegerType::get(a.getContext(), 128);
  auto [wholeA, scaleA] = digitsOf(a);
  auto [wholeB, scaleB] = digitsOf(b);
  return decimalOf(a.getContext(), std::max(wholeA, wholeB),
                   std::max(scaleA, scaleB));
}

Typed sqlTypeOf(ExprAttr expr, SchemaType row, TypeRange reads) {
  return Checker(expr.getContext(), row, reads).check(expr);
}

Typed typeOfCondition(ExprAttr expr, SchemaType row, TypeRange reads) {
  Typed type = sqlTypeOf(expr, row, reads);
  return !type || accepts('b', type->type)
             ? type
             : Checker::mismatch('b', expr, type->type);
}

Typed sqlTypeOf(MeasureAttr measure, SchemaType row, bool inWindow) {
  const catalog::Measure &info = catalog::measure(measure.getName());
  bool isPlainWindow =
      inWindow && !measure.getDistinct() && !measure.getFilter();
  if (!info.sql || (info.is(catalog::Measure::NeedsOver) && !isPlainWindow) ||
      (inWindow && measure.picksRows()))
    return fail("cannot compute '{0}' here", toString(measure));
  if (measure.getFilter())
    if (Typed filter = typeOfCondition(measure.getFilter(), row); !filter)
      return filter;
  Checker checker(measure.getContext(), row, {});
  SmallVector<SqlType> types;
  return checker.checkAll(measure.getArguments(), types).and_then([&] {
    return checker.checkCall(info.name, info.sql, measure.getArguments(),
                             types);
  });
}

SqlType typeOfStatistic(StringRef name, Type element) {
  // A plugin's statistic may share a window function's name, such as `rank`.
  const catalog::Measure &info = catalog::measure(name);
  SqlSignature sql =
      info.is(catalog::Measure::NeedsOver) ? SqlSignature() : info.sql;
  return {resultType(element.getContext(), sql ? sql.result : 'f', element),
          sql.nulls != SqlSignature::Never};
}

} // namespace asap::pre
