#include "passes/target/sql/Expressions.h"

#include "dialects/asap/Calendar.h"
#include "dialects/pre/SqlTypes.h"
#include "dialects/pre/Syntax.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>

using namespace mlir;
using namespace asap::sql;
using namespace asap::pre;

void ExpressionWriter::refuse(const Twine &what) {
  if (refusal.empty())
    refusal = (now ? profile.name + " cannot run " + what
                   : "the profile of " + profile.name + " cannot spell " + what)
                  .str();
}

std::string ExpressionWriter::spell(const Twine &key,
                                    ArrayRef<std::string> arguments,
                                    ArrayRef<Placeholder> placeholders) {
  StringRef spelling = profile.spellings.lookup(key.str());
  if (spelling.empty())
    refuse("'" + key + "'");
  return Profile::fill(spelling, arguments, placeholders);
}

std::string ExpressionWriter::type(Type of) {
  if (auto decimal = dyn_cast<DecimalType>(of))
    return spell("type.decimal", {std::to_string(decimal.getPrecision()),
                                  std::to_string(decimal.getScale())});
  if (auto list = dyn_cast<ListType>(of))
    return spell("type.list", {type(list.getElement())});
  if (auto map = dyn_cast<MapType>(of))
    return spell("type.map", {type(map.getKey()), type(map.getValue())});
  if (auto record = dyn_cast<StructType>(of))
    return spell("type.struct",
                 llvm::map_to_vector(record.getFields(), [&](FieldAttr field) {
                   return profile.quoteName(field.getColumn().getName()) + " " +
                          type(field.getType());
                 }));
  return spell("type." + spellType(of));
}

std::string ExpressionWriter::cast(const std::string &value, Type to) {
  return spell("cast", {value, type(to)});
}

/// The fewest digits that read back as `value`.
static std::string digitsOf(double value, std::chars_format format) {
  char text[400];
  return {text, std::to_chars(text, std::end(text), value, format).ptr};
}

std::string ExpressionWriter::number(double value) {
  // Without an exponent it would be a decimal.
  std::string text = digitsOf(value, std::chars_format::scientific);
  if (std::isfinite(value) && !std::signbit(value))
    return text;
  return spell("cast", {profile.quoteText(text), spell("type.f64")});
}

std::string ExpressionWriter::instant(int64_t microseconds) {
  return spell("instant", {std::to_string(microseconds)});
}

std::string ExpressionWriter::literal(ExprAttr expr) {
  if (StringAttr text = expr.asText())
    return profile.quoteText(text);
  if (std::optional<bool> value = expr.asBool())
    return *value ? "true" : "false";
  if (std::optional<int64_t> value = expr.asInteger())
    return *value < 0 ? "(" + std::to_string(*value) + ")"
                      : std::to_string(*value);
  if (std::optional<double> value = expr.asNumber())
    return number(*value);
  return "NULL";
}

std::string ExpressionWriter::call(StringRef kind, StringRef name,
                                   ArrayRef<std::string> arguments,
                                   SmallVector<Placeholder> placeholders) {
  placeholders.push_back({"name", name});
  std::string key = (kind + "." + name).str();
  for (const std::string &candidate :
       {key + "/" + std::to_string(arguments.size()), key, (kind + ".*").str()})
    if (profile.spellings.contains(candidate))
      return spell(candidate, arguments, placeholders);
  refuse("the function '" + name + "'");
  return {};
}

static std::string caseOf(ArrayRef<std::string> parts) {
  std::string text = "CASE";
  for (; parts.size() > 1; parts = parts.drop_front(2))
    text += " WHEN " + parts[0] + " THEN " + parts[1];
  return text + " ELSE " + parts[0] + " END";
}

/// Which operand of `expr`, if any, is a number of days to move a date by.
static std::optional<size_t> findDays(ExprAttr expr, const RowScope &scope) {
  if (expr.getOperator() != BinaryOperator::Add &&
      expr.getOperator() != BinaryOperator::Sub)
    return std::nullopt;
  auto isDate = [&](ExprAttr part) {
    Typed typed = sqlTypeOf(part, scope.row, scope.readTypes);
    return typed && isa<DateType>(typed->type);
  };
  if (!isDate(expr))
    return std::nullopt;
  return isDate(expr.getOperands()[0]) ? 1 : 0;
}

static Type typeIn(ExprAttr expr, const RowScope &scope) {
  Typed typed = sqlTypeOf(expr, scope.row, scope.readTypes);
  return typed ? typed->type : NullType::get(expr.getContext());
}

/// Engines differ on words such as 'infinity', and on rounding extra digits.
static bool isPlainConstant(StringRef text, Type type) {
  if (auto decimal = dyn_cast<DecimalType>(type))
    return text.find_first_not_of("+-.0123456789") == StringRef::npos &&
           text.split('.').second.size() <= decimal.getScale();
  return !isa<DateType, TimestampType>(type) ||
         text.find_first_not_of("-:.0123456789 TZ") == StringRef::npos;
}

static std::string kindOf(Type type) {
  return isa<DecimalType>(type) ? "decimal" : spellType(type);
}

/// Engines agree on few casts, so a profile lists those that it can spell.
std::string ExpressionWriter::convert(ExprAttr expr, const std::string &operand,
                                      const RowScope &scope) {
  Names arguments = {operand, type(expr.getCastType())};
  if (profile.has("convert.*"))
    return spell("convert.*", arguments);
  ExprAttr source = expr.getOperands()[0];
  Type from = typeIn(source, scope), to = expr.getCastType();
  if (from == to || isa<NullType>(from))
    return spell("cast", arguments);
  std::string name = source.asText() ? "constant" : kindOf(from),
              key = "convert." + name + "." + kindOf(to);
  // Engines round differently where a decimal loses digits.
  auto fine = dyn_cast<DecimalType>(from), coarse = dyn_cast<DecimalType>(to);
  if (!profile.has(key) ||
      (fine && coarse && coarse.getScale() < fine.getScale()))
    refuse("a cast from " + spellType(from) + " to " + spellType(to));
  if (source.asText() && !isPlainConstant(source.asText(), to))
    refuse("the constant " + toString(expr));
  return spell(key, arguments);
}

std::string ExpressionWriter::widen(const std::string &value, Type from,
                                    Type to) {
  if (profile.has("convert.*") || from == to || isa<NullType>(from))
    return value;
  if (isa<DateType>(from) && isa<TimestampType>(to))
    return spell("convert.date.timestamp", {value, type(to)});
  return isa<FloatType, DecimalType>(to) ? cast(value, to) : value;
}

/// Every engine mixes types in its own way, so this spells out DuckDB's.
void ExpressionWriter::coerce(ExprAttr expr, const RowScope &scope,
                              MutableArrayRef<std::string> parts) {
  if (profile.has("convert.*") || parts.size() < 2)
    return;
  bool isBinary = expr.getKind() == ExprKind::Binary;
  StringRef name = isBinary ? stringifyEnum(expr.getOperator())
                   : expr.getKind() == ExprKind::Call ? expr.getFunction()
                                                      : "";
  if (name == "round" || name == "time_bucket")
    return;
  auto types = llvm::map_to_vector(expr.getOperands(), [&](ExprAttr operand) {
    return typeIn(operand, scope);
  });
  Type common = NullType::get(expr.getContext());
  // The conditions of a CASE are not mixed with its values.
  for (Type each : types)
    if (common && !each.isInteger(1))
      common = commonType(common, each);
  // An engine with a clock of its own also has a zone of its own to mix them
  // in.
  if (!common || (isa<TimestampType>(common) && profile.has("clock")))
    return;
  bool isDecimal = isa<DecimalType>(common);
  if (name == "pow" || name == "atan2" || (name == "div" && isDecimal))
    return;

  for (auto [operand, from, part] :
       llvm::zip(expr.getOperands(), types, parts)) {
    // Every type of number holds these exactly.
    constexpr int64_t small = 1 << 24;
    int64_t constant = operand.asInteger().value_or(small);
    if (from.isInteger(1) || (constant > -small && constant < small))
      continue;
    if (!isDecimal || !isBinary || name == "mod")
      part = widen(part, from, common);
    // The engine works out the scale, and a profile may give it more digits.
    else if (isa<DecimalType>(from) && operand.getKind() != ExprKind::Cast)
      part = cast(part, from);
  }
}

std::string ExpressionWriter::binary(ExprAttr expr, const RowScope &scope,
                                     MutableArrayRef<std::string> parts) {
  if (std::optional<size_t> days = findDays(expr, scope))
    parts[*days] = spell("days", {parts[*days]});
  std::string key = ("operator." + stringifyEnum(expr.getOperator())).str();
  if (profile.has("convert.*") || isComparison(expr.getOperator()))
    return spell(key, parts);
  Type result = typeIn(expr, scope);
  if (isa<IntervalType>(result) && !profile.has("type.interval"))
    refuse("an interval");
  if (isInteger(result) && isa<DateType>(typeIn(expr.getOperands()[0], scope)))
    key = "days_between";
  // An engine may compute with single floats as doubles.
  return result.isF32() ? cast(spell(key, parts), result) : spell(key, parts);
}

std::optional<std::string> ExpressionWriter::shift(ExprAttr expr,
                                                   const RowScope &scope) {
  if (now || expr.getKind() != ExprKind::Binary ||
      (expr.getOperator() != BinaryOperator::Add &&
       expr.getOperator() != BinaryOperator::Sub))
    return std::nullopt;
  ExprAttr time = expr.getOperands()[0];
  std::optional<asap::Interval> by = asap::intervalOf(expr.getOperands()[1]);
  if (!by || !isa<DateType, TimestampType>(typeIn(time, scope)))
    return std::nullopt;
  int64_t sign = expr.getOperator() == BinaryOperator::Add ? 1 : -1;
  if (!profile.has("shift.micros")) {
    if (by->months || by->days || time != makeCall(expr.getContext(), "now"))
      return std::nullopt;
    return spell(
        "instant",
        llvm::formatv("({0} + ({1}))", spell("now"), sign * by->micros).str());
  }

  constexpr int64_t second = 1'000'000;
  bool isWhole = by->micros % second == 0 && profile.has("shift.seconds");
  SmallVector<std::pair<StringRef, int64_t>> steps = {
      {"shift.months", by->months},
      {"shift.days", by->days},
      {isWhole ? "shift.seconds" : "shift.micros",
       by->micros / (isWhole ? second : 1)}};
  llvm::erase_if(steps, [](auto step) { return step.second == 0; });
  // The engine knows best in what order it applies the parts of an interval.
  if (steps.size() != 1 && profile.has("call.interval"))
    return std::nullopt;
  std::string text = expression(time, scope);
  for (auto [key, count] : steps)
    text = spell(key, {text, std::to_string(sign * count)});
  return text;
}

/// Whether the first of `parts` equals one of the rest.
std::string ExpressionWriter::among(ArrayRef<std::string> parts) {
  if (profile.has("in"))
    return spell("in", {parts[0], llvm::join(parts.drop_front(), ", ")});
  Names tests;
  for (const std::string &value : parts.drop_front())
    tests.push_back(spell("operator.eq", {parts[0], value}));
  return "(" + llvm::join(tests, " OR ") + ")";
}

/// Whether `expr` tests a value for equality with constant texts.
static bool testsTexts(ExprAttr expr) {
  bool isEquality = expr.getKind() == ExprKind::Binary &&
                    (expr.getOperator() == BinaryOperator::Eq ||
                     expr.getOperator() == BinaryOperator::Ne);
  return (isEquality || expr.getKind() == ExprKind::In) &&
         llvm::all_of(expr.getOperands().drop_front(),
                      [](ExprAttr value) { return bool(value.asText()); });
}

std::string ExpressionWriter::expression(ExprAttr expr, const RowScope &scope) {
  if (expr.getKind() == ExprKind::And || expr.getKind() == ExprKind::Or)
    return junction(expr, scope, /*isCondition=*/false);
  if (std::optional<std::string> shifted = shift(expr, scope))
    return *shifted;
  bool compares =
      expr.getKind() == ExprKind::Binary && isComparison(expr.getOperator());
  bool isCase =
      expr.getKind() == ExprKind::Call && expr.getFunction() == "case";
  Names parts;
  for (auto [index, operand] : llvm::enumerate(expr.getOperands())) {
    bool isWhen =
        isCase && index % 2 == 0 && index + 1 < expr.getOperands().size();
    parts.push_back(isWhen ? condition(operand, scope)
                           : expression(operand, scope));
    // Bare text is read in the zone of the time that it is compared with.
    if (ExprAttr text = asap::timestampTextOf(operand);
        text && compares && index == 1 && profile.has("bare_time") &&
        isa<TimestampType>(typeIn(expr.getOperands()[0], scope)))
      parts.back() = spell("bare_time", literal(text));
  }
  coerce(expr, scope, parts);
  if (profile.has("in.text") && testsTexts(expr)) {
    std::string test =
        spell("in.text", {parts[0], llvm::join(llvm::drop_begin(parts), ", ")});
    return expr.getKind() == ExprKind::Binary &&
                   expr.getOperator() == BinaryOperator::Ne
               ? "(NOT " + test + ")"
               : test;
  }
  switch (expr.getKind()) {
  case ExprKind::Column:
    // An engine gives a column of bare NULLs some type, which may not fit here.
    return isa<NullType>(scope.row.lookup(expr.asColumn()))
               ? "NULL"
               : scope[expr.asColumn()];
  case ExprKind::Literal:
    return literal(expr);
  case ExprKind::Scalar:
    return spell("subquery.scalar", scope.reads[expr.getScalarIndex()]);
  case ExprKind::Exists:
    return spell("subquery.exists", scope.reads[expr.getScalarIndex()]);
  case ExprKind::InSubquery:
    return spell("subquery.in", {parts[0], scope.reads[expr.getScalarIndex()]});
  case ExprKind::Negate:
    return "(-" + parts[0] + ")";
  case ExprKind::Not:
    return "(NOT " + parts[0] + ")";
  case ExprKind::And:
  case ExprKind::Or:
    break;
  case ExprKind::In:
    return among(parts);
  case ExprKind::Matches:
    return spell("matches", {parts[0], profile.quoteText(expr.getPattern())});
  case ExprKind::Cast:
    return convert(expr, parts[0], scope);
  case ExprKind::TryCast:
    return spell("try_cast", {parts[0], type(expr.getCastType())});
  case ExprKind::Binary:
    return binary(expr, scope, parts);
  case ExprKind::Call:
    if (expr.getFunction() == "now")
      return now                    ? instant(*now)
             : profile.has("clock") ? spell("clock")
                                    : spell("instant", spell("now"));
    if (isCase)
      return caseOf(parts);
    // Engines agree on only some units.
    if (expr.getFunction().starts_with("date_"))
      if (std::string key =
              (expr.getFunction() + "." +
               StringRef(expr.getOperands()[0].asText()
                             ? expr.getOperands()[0].asText().getValue()
                             : ""))
                  .str();
          profile.has(key))
        return spell(key, parts);
    return call("call", expr.getFunction(), parts);
  }
  llvm_unreachable("every kind returns");
}

std::string
ExpressionWriter::measure(MeasureAttr measure, const RowScope &scope,
                          const std::optional<std::string> &window) {
  StringRef name = measure.getName();
  SmallVector<std::string> arguments, conditions;
  for (ExprAttr argument : measure.getArguments()) {
    // A rank is computed exactly from a decimal fraction, as users write it.
    std::optional<double> fraction = argument.asNumber();
    if (name.starts_with("quantile") && !arguments.empty() && fraction &&
        std::isfinite(*fraction))
      arguments.push_back(digitsOf(*fraction, std::chars_format::fixed));
    else
      arguments.push_back(expression(argument, scope));
  }
  if (measure.getFilter())
    conditions.push_back(condition(measure.getFilter(), scope));
  if (name == "cardinality" && arguments.size() > 1) {
    for (const std::string &argument : arguments)
      conditions.push_back(argument + " IS NOT NULL");
    arguments = {spell("tuple", arguments)};
  }

  std::string over;
  if (!conditions.empty())
    over = " FILTER (WHERE " + llvm::join(conditions, " AND ") + ")";
  if (window && !conditions.empty() && profile.has("lacks.window_filter"))
    refuse("a window function with FILTER");
  if (window && (measure.getDistinct() || name == "cardinality") &&
      profile.has("lacks.window_distinct"))
    refuse("a window function with DISTINCT");
  if (window)
    over += " OVER (" + *window + ")";
  return call(
      "measure", name, arguments,
      {{"over", over}, {"distinct", measure.getDistinct() ? "DISTINCT " : ""}});
}
