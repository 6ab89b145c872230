#include "dialects/asap/coverage/Domain.h"

#include "dialects/asap/Calendar.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/SqlTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include <bit>
#include <chrono>
#include <cmath>
#include <re2/re2.h>

using namespace mlir;

namespace asap {

using pre::BinaryOperator, pre::ExprAttr;
using Rank = __int128;

/// Beyond every decimal, and every constant that `read` accepts.
constexpr Rank maxRank = Rank(3) << 125;
constexpr Rank nullRank = -maxRank - 2;

struct Domain::Constant {
  enum { Exact, Float, Time, Text, Truth } kind;
  /// An exact number is `digits` / `unit`. A time is in microseconds.
  Rank digits = 0, unit = 1;
  double number = 0;
  StringRef text;
};

static Rank powerOfTen(unsigned exponent) {
  Rank power = 1;
  while (exponent--)
    power *= 10;
  return power;
}

static Rank floorDiv(Rank a, Rank b) { return a / b - (a % b < 0); }

/// Both zeros have rank 0, and NaN comes after infinity.
template <typename Float>
static Rank rankOf(Float value) {
  using Bits = std::conditional_t<sizeof(Float) == 4, int32_t, int64_t>;
  if (std::isnan(value))
    return rankOf<Float>(INFINITY) + 1;
  Rank magnitude = std::bit_cast<Bits>(std::fabs(value));
  return value < 0 ? -magnitude : magnitude;
}

static double floatAt(Rank rank, Type type) {
  Rank magnitude = rank < 0 ? -rank : rank;
  double value = type.isF32() ? std::bit_cast<float>(int32_t(magnitude))
                              : std::bit_cast<double>(int64_t(magnitude));
  return rank < 0 ? -value : value;
}

/// The least rank in [from, to] that passes, where all after it pass too.
static Rank firstRank(Rank from, Rank to, function_ref<bool(Rank)> passes) {
  while (from < to) {
    Rank middle = from + (to - from) / 2;
    if (passes(middle))
      to = middle;
    else
      from = middle + 1;
  }
  return from;
}

std::optional<Domain> Domain::ofColumn(pre::SchemaType rows,
                                       pre::ColumnAttr column) {
  Type type = rows.lookup(column);
  if (!type)
    return std::nullopt;
  Domain domain(type, 0, 0);
  auto reach = [&](Rank below, Rank above) {
    domain.least = -below;
    domain.greatest = above;
  };
  if (type.isInteger(1))
    reach(0, 1);
  else if (type.isInteger(64) || isa<pre::TimestampType>(type))
    reach(Rank(INT64_MAX) + 1, INT64_MAX);
  else if (type.isInteger(128))
    reach(maxRank, maxRank);
  else if (isa<pre::DateType>(type))
    reach(INT32_MAX, INT32_MAX);
  else if (auto decimal = dyn_cast<pre::DecimalType>(type))
    reach(powerOfTen(decimal.getPrecision()) - 1,
          powerOfTen(decimal.getPrecision()) - 1);
  else if (type.isF32())
    reach(rankOf<float>(INFINITY), rankOf<float>(NAN));
  else if (type.isF64())
    reach(rankOf<double>(INFINITY), rankOf<double>(NAN));
  else if (!isa<pre::TextType>(type))
    return std::nullopt;
  domain.nullable = rows.isRelation() && rows.getField(column).getNullable();
  domain.nanIsUnordered = !rows.isRelation() && type.isF64();
  return domain;
}

Domain Domain::ofRemainders(MLIRContext *context, int64_t count) {
  return {IntegerType::get(context, 64), 0, count - 1};
}

ValueSet Domain::null() const {
  return nullable ? ValueSet({nullRank}, {nullRank + 1}) : ValueSet();
}

/// The digits of `text` at `scale`, unless they would have to be rounded.
static std::optional<Rank> readDigits(StringRef text, unsigned scale) {
  bool negative = text.consume_front("-");
  auto [whole, fraction] = text.split('.');
  std::string digits = (whole + fraction).str();
  if (digits.empty() || !llvm::all_of(digits, llvm::isDigit) ||
      fraction.size() > scale ||
      whole.ltrim('0').size() + scale > pre::maxDecimalDigits)
    return std::nullopt;
  Rank value = 0;
  for (char digit : digits)
    value = value * 10 + (digit - '0');
  value *= powerOfTen(scale - fraction.size());
  return negative ? -value : value;
}

std::optional<Rank> readTime(StringRef text, bool isDate) {
  static const RE2 pattern(R"((\d{4})-(\d\d)-(\d\d))"
                           R"((?:[ T](\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?)?)");
  int year = 0;
  unsigned month = 0, day = 0;
  std::string hour, minute, second;
  if (!RE2::FullMatch(text.str(), pattern, &year, &month, &day, &hour, &minute,
                      &second) ||
      (isDate && !hour.empty()))
    return std::nullopt;
  auto date = std::chrono::year(year) / std::chrono::month(month) /
              std::chrono::day(day);
  std::optional<Rank> micros = readDigits("0" + second, 6);
  if (!date.ok() || !micros)
    return std::nullopt;
  Rank minutes = *readDigits("0" + hour, 0) * 60 + *readDigits("0" + minute, 0);
  return Rank(std::chrono::sys_days(date).time_since_epoch().count()) *
             microsPerDay +
         minutes * 60'000'000 + *micros;
}

std::optional<Domain::Constant> Domain::read(ExprAttr constant, Type target) {
  // Bare text takes the type of the column that it is compared with.
  bool isCast = constant.getKind() == pre::ExprKind::Cast;
  if (isCast) {
    target = constant.getCastType();
    constant = constant.getOperands()[0];
  }
  std::optional<int64_t> integer = constant.asInteger();
  if (std::optional<bool> truth = constant.asBool(); truth && !isCast)
    return Constant{Constant::Truth, *truth};
  if (integer && !isCast)
    return Constant{Constant::Exact, *integer};
  if (constant.asNumber() && (!isCast || target.isF64()))
    return Constant{.kind = Constant::Float, .number = *constant.asNumber()};
  if (StringAttr text = constant.asText(); text && isa<pre::TextType>(target))
    return Constant{.kind = Constant::Text, .text = text.getValue()};
  if (!integer && !constant.asText())
    return std::nullopt;

  std::string text =
      integer ? std::to_string(*integer) : constant.asText().str();
  if (isa<pre::DateType, pre::TimestampType>(target))
    if (std::optional<Rank> time = readTime(text, isa<pre::DateType>(target)))
      return Constant{Constant::Time, *time};
  auto decimal = dyn_cast<pre::DecimalType>(target);
  unsigned scale = decimal ? decimal.getScale() : 0;
  if (decimal || pre::isInteger(target))
    if (std::optional<Rank> digits = readDigits(text, scale))
      return Constant{Constant::Exact, *digits, powerOfTen(scale)};
  return std::nullopt;
}

std::optional<Span> Domain::locateInFloats(const Constant &constant) const {
  double number = constant.number;
  if (constant.kind == Constant::Exact) {
    // The engine rounds the constant to the column's type. With few enough
    // digits, that is one correctly rounded division.
    Rank limit = Rank(1) << (type.isF32() ? 24 : 53);
    bool isShort = -limit <= constant.digits && constant.digits <= limit &&
                   constant.unit <= limit;
    bool isInteger = constant.unit == 1 && type.isF64() &&
                     constant.digits == int64_t(constant.digits);
    if (!isShort && !isInteger)
      return std::nullopt;
    number = type.isF32() ? float(constant.digits) / float(constant.unit)
                          : double(constant.digits) / double(constant.unit);
  } else if (constant.kind != Constant::Float) {
    return std::nullopt;
  }
  if (std::isnan(number))
    return Span{{greatest}, {greatest + 1}};
  return Span{{firstRank(least, greatest,
                         [&](Rank r) { return floatAt(r, type) >= number; })},
              {firstRank(least, greatest,
                         [&](Rank r) { return floatAt(r, type) > number; })}};
}

/// The engine rounds the column to a double, so past 2^53 several integers
/// equal one constant. How it rounds wider types is its own affair.
std::optional<Span> Domain::locateInIntegers(double number) const {
  bool isWide = !type.isInteger(64);
  if (!pre::isInteger(type) || (isWide && !(std::fabs(number) < 0x1p53)))
    return std::nullopt;
  Rank from = std::max<Rank>(least, INT64_MIN),
       to = std::min<Rank>(greatest, INT64_MAX) + 1;
  return Span{
      {firstRank(from, to, [&](Rank r) { return double(r) >= number; })},
      {firstRank(from, to, [&](Rank r) { return double(r) > number; })}};
}

std::optional<Span> Domain::locate(const Constant &constant) const {
  if (isa<FloatType>(type))
    return locateInFloats(constant);
  if (constant.kind == Constant::Float)
    return locateInIntegers(constant.number);
  if (constant.kind == Constant::Text && isa<pre::TextType>(type))
    return Span{{0, constant.text.str()}, {0, constant.text.str() + '\0'}};

  Rank digits = constant.digits, unit = constant.unit;
  if (constant.kind == Constant::Time &&
      isa<pre::DateType, pre::TimestampType>(type)) {
    unit = isa<pre::DateType>(type) ? microsPerDay : 1;
  } else if (auto decimal = dyn_cast<pre::DecimalType>(type);
             decimal && constant.kind == Constant::Exact) {
    Rank own = powerOfTen(decimal.getScale()), factor = own / unit;
    if (factor && (digits > maxRank / factor || digits < -maxRank / factor))
      return std::nullopt;
    digits *= factor ? factor : 1;
    unit = factor ? 1 : unit / own;
  } else if (!(constant.kind == Constant::Exact && pre::isInteger(type)) &&
             !(constant.kind == Constant::Truth && type.isInteger(1))) {
    return std::nullopt;
  }
  return Span{{-floorDiv(-digits, unit)}, {floorDiv(digits, unit) + 1}};
}

std::optional<ValueSet> Domain::compare(BinaryOperator op,
                                        ExprAttr constant) const {
  std::optional<Constant> known = read(constant, type);
  std::optional<Span> equal = known ? locate(*known) : std::nullopt;
  if (!equal)
    return std::nullopt;
  ValueSet ordered = values();
  if (nanIsUnordered)
    ordered =
        std::isnan(known->number) ? ValueSet() : ValueSet({least}, {greatest});
  Point first{least}, end{greatest + 1};
  switch (op) {
  case BinaryOperator::Lt:
    return ordered & ValueSet(first, equal->from);
  case BinaryOperator::Le:
    return ordered & ValueSet(first, equal->to);
  case BinaryOperator::Gt:
    return ordered & ValueSet(equal->to, end);
  case BinaryOperator::Ge:
    return ordered & ValueSet(equal->from, end);
  case BinaryOperator::Eq:
    return ordered & ValueSet(equal->from, equal->to);
  case BinaryOperator::Ne:
    return values() - (ordered & ValueSet(equal->from, equal->to));
  default:
    return std::nullopt;
  }
}

std::optional<ValueSet> Domain::among(ArrayRef<ExprAttr> constants) const {
  std::vector<Span> spans;
  size_t floats = 0;
  for (ExprAttr constant : constants) {
    std::optional<ValueSet> equal = compare(BinaryOperator::Eq, constant);
    if (!equal)
      return std::nullopt;
    llvm::append_range(spans, equal->spans());
    floats += read(constant, type)->kind == Constant::Float;
  }
  // One float makes the engine compare the whole list as doubles.
  if (floats && floats < constants.size() && !type.isF64())
    return std::nullopt;
  return ValueSet(std::move(spans));
}

static std::string spellDigits(Rank digits, unsigned scale) {
  Rank rest = digits < 0 ? -digits : digits;
  std::string text;
  for (; rest || text.size() <= scale; rest /= 10)
    text.insert(text.begin(), char('0' + rest % 10));
  if (scale)
    text.insert(text.size() - scale, ".");
  return (digits < 0 ? "-" : "") + text;
}

static std::string spellTime(Rank micros, bool isDate) {
  auto days = int64_t(floorDiv(micros, microsPerDay));
  auto rest = int64_t(micros - Rank(days) * microsPerDay);
  std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(days))};
  std::string text;
  llvm::raw_string_ostream os(text);
  os << llvm::format("%04d-%02u-%02u", int(date.year()), unsigned(date.month()),
                     unsigned(date.day()));
  auto seconds = int(rest / 1'000'000), fraction = int(rest % 1'000'000);
  if (!isDate)
    os << llvm::format(" %02d:%02d:%02d", seconds / 3600, seconds / 60 % 60,
                       seconds % 60);
  if (fraction)
    os << llvm::format(".%06d", fraction);
  return text;
}

ExprAttr Domain::exampleFloat(const Span &span) const {
  double low = floatAt(span.from.rank, type),
         high = floatAt(std::min(span.to.rank, greatest) - 1, type);
  for (double value :
       {0.0, std::ceil(low) == low && low > -0x1p53 ? low : std::floor(high),
        std::ceil(low), low / 2 + high / 2})
    if (low <= value && value <= high && std::fabs(value) < 0x1p53 &&
        (type.isF64() || float(value) == value))
      return pre::makeNumber(type.getContext(), value);
  return pre::makeNumber(type.getContext(), low);
}

ExprAttr Domain::example(const Span &span) const {
  MLIRContext *context = type.getContext();
  if (span.from.rank == nullRank)
    return pre::makeNull(context);
  if (isa<FloatType>(type))
    return exampleFloat(span);
  if (isa<pre::TextType>(type)) {
    // The least text after a constant ends in a NUL.
    std::string text = span.from.text;
    if (!text.empty() && text.back() == '\0')
      for (char last : {'x', '0', ' '})
        if (Point next{0, text.substr(0, text.size() - 1) + last};
            next < span.to)
          return pre::makeText(context, next.text);
    return pre::makeText(context, text);
  }

  Rank rank = std::clamp<Rank>(0, span.from.rank, span.to.rank - 1);
  if (type.isInteger(1))
    return pre::makeBool(context, rank != 0);
  if (pre::isInteger(type) && rank == int64_t(rank))
    return pre::makeInteger(context, int64_t(rank));
  bool isDate = isa<pre::DateType>(type);
  auto decimal = dyn_cast<pre::DecimalType>(type);
  std::string text =
      isDate || isa<pre::TimestampType>(type)
          ? spellTime(isDate ? rank * microsPerDay : rank, isDate)
          : spellDigits(rank, decimal ? decimal.getScale() : 0);
  return pre::makeCast(pre::makeText(context, text), type);
}

} // namespace asap
