#include "dialects/asap/Calendar.h"

#include "dialects/asap/coverage/Domain.h"
#include "dialects/pre/SqlTypes.h"
#include "llvm/ADT/StringSwitch.h"

#include <chrono>

using namespace mlir;
using namespace asap::pre;
namespace chrono = std::chrono;

namespace asap {
namespace {

/// Larger values are not modelled, so no step below can overflow.
constexpr int64_t maxDays = 3'000'000, maxMicros = maxDays * microsPerDay;

struct Known {
  enum Kind { Time, Date, Span, Number } kind;
  /// Microseconds since 1970, or a number.
  int64_t value = 0;
  Interval span = {};

  bool isTemporal() const { return kind == Time || kind == Date; }
};
using MaybeKnown = std::optional<Known>;

chrono::sys_days dayOf(int64_t time) {
  return chrono::sys_days(
      chrono::days(floorToMultiple(time, microsPerDay) / microsPerDay));
}

int64_t startOf(chrono::sys_days day) {
  return day.time_since_epoch().count() * microsPerDay;
}

MaybeKnown scaled(const Interval &span, int64_t factor) {
  auto fits = [&](int64_t part, int64_t most) {
    return std::abs(double(part) * double(factor)) <= double(most);
  };
  if (!fits(span.months, maxDays / 31) || !fits(span.days, maxDays) ||
      !fits(span.micros, maxMicros))
    return std::nullopt;
  return Known{
      Known::Span,
      0,
      {span.months * factor, span.days * factor, span.micros * factor}};
}

/// A day that the new month lacks becomes its last.
int64_t shifted(int64_t time, const Interval &span) {
  chrono::year_month_day date =
      chrono::year_month_day(dayOf(time)) + chrono::months(span.months);
  if (!date.ok())
    date = date.year() / date.month() / chrono::last;
  return time - startOf(dayOf(time)) + startOf(date) +
         span.days * microsPerDay + span.micros;
}

int64_t truncated(int64_t time, const Interval &unit) {
  // 1970 began on a Thursday, and a week begins on a Monday.
  int64_t origin = unit.days == 7 ? 4 * microsPerDay : 0;
  if (unit.months == 0)
    return origin + floorToMultiple(time - origin,
                                    unit.days * microsPerDay + unit.micros);
  chrono::year_month_day date(dayOf(time));
  int64_t month = floorToMultiple(unsigned(date.month()) - 1, unit.months);
  return startOf(date.year() / chrono::month(month + 1) / 1);
}

MaybeKnown partOf(StringRef unit, int64_t time) {
  chrono::year_month_day date(dayOf(time));
  int64_t ms = (time - startOf(dayOf(time))) / microsPerMs;
  auto part = llvm::StringSwitch<std::optional<int64_t>>(unit)
                  .Case("month", unsigned(date.month()))
                  .Case("day", unsigned(date.day()))
                  .Case("dow", chrono::weekday(dayOf(time)).c_encoding())
                  .Case("isodow", chrono::weekday(dayOf(time)).iso_encoding())
                  .Case("hour", ms / msPerHour)
                  .Case("minute", ms % msPerHour / msPerMinute)
                  .Default(std::nullopt);
  return part ? MaybeKnown({Known::Number, *part}) : std::nullopt;
}

MaybeKnown sumOf(Known a, Known b, int64_t sign) {
  if (sign > 0 && (b.isTemporal() && !a.isTemporal()))
    std::swap(a, b);
  if (a.kind == Known::Number && b.kind == Known::Number)
    return Known{Known::Number, a.value + sign * b.value};
  bool addsDays = a.kind == Known::Date && b.kind == Known::Number;
  if (!addsDays && b.kind != Known::Span)
    return std::nullopt;
  MaybeKnown step = scaled(addsDays ? Interval{.days = b.value} : b.span, sign);
  if (step && a.isTemporal())
    return Known{addsDays ? Known::Date : Known::Time,
                 shifted(a.value, step->span)};
  if (!step || a.kind != Known::Span)
    return std::nullopt;
  return scaled({a.span.months + step->span.months,
                 a.span.days + step->span.days,
                 a.span.micros + step->span.micros},
                1);
}

MaybeKnown binaryOf(BinaryOperator op, Known a, Known b) {
  using enum BinaryOperator;
  if (op == Add || op == Sub)
    return sumOf(a, b, op == Add ? 1 : -1);
  if (op == Mul && a.kind == Known::Number)
    std::swap(a, b);
  if (op == Mul && a.kind == Known::Span && b.kind == Known::Number)
    return scaled(a.span, b.value);
  if ((op == Lt || op == Gt) && a.isTemporal() && b.isTemporal())
    return Known{Known::Number,
                 op == Lt ? a.value < b.value : a.value > b.value};
  return std::nullopt;
}

MaybeKnown castOf(Known from, Type to) {
  if (from.kind == Known::Number && isInteger(to))
    return from;
  if (!from.isTemporal() || !isa<DateType, TimestampType>(to))
    return std::nullopt;
  return isa<DateType>(to) ? Known{Known::Date, startOf(dayOf(from.value))}
                           : Known{Known::Time, from.value};
}

MaybeKnown callOf(StringRef name, ArrayRef<Known> arguments) {
  if (name == "interval")
    return scaled({arguments[0].value, arguments[1].value, arguments[2].value},
                  1);
  if (name == "time_bucket" && arguments[1].value > 0 &&
      arguments[1].value <= maxDuration)
    return Known{
        Known::Time,
        floorToMultiple(arguments[0].value, arguments[1].value * microsPerMs)};
  if (name == "integer" || name == "placeholder")
    return arguments[0];
  bool choosesTimes = name == "case" && arguments.size() == 3;
  ArrayRef<Known> choices = arguments.drop_front(choosesTimes);
  if (choices.empty() ||
      !llvm::all_of(choices, std::mem_fn(&Known::isTemporal)))
    return std::nullopt;
  auto [least, greatest] =
      std::ranges::minmax(choices, std::less(), &Known::value);
  Known::Kind kind = std::ranges::min(choices, std::less(), &Known::kind).kind;
  if (choosesTimes)
    return Known{kind, choices[arguments[0].value == 0].value};
  if (name == "least" || name == "greatest")
    return Known{kind, name == "least" ? least.value : greatest.value};
  return std::nullopt;
}

MaybeKnown evaluate(ExprAttr expr, std::optional<int64_t> now);

MaybeKnown evaluateStep(ExprAttr expr, std::optional<int64_t> now) {
  ArrayRef<ExprAttr> operands = expr.getOperands();
  StringRef name = expr.getKind() == ExprKind::Call ? expr.getFunction() : "";
  if (std::optional<int64_t> number = expr.asInteger())
    return Known{Known::Number, *number};
  if (name == "now")
    return now ? MaybeKnown({Known::Time, *now}) : std::nullopt;
  if (expr.getKind() == ExprKind::Cast && operands[0].asText()) {
    auto time = readTime(operands[0].asText(), /*isDate=*/false);
    return time ? castOf({Known::Time, int64_t(*time)}, expr.getCastType())
                : std::nullopt;
  }

  bool hasUnit =
      (name == "date_trunc" || name == "date_part") && operands[0].asText();
  SmallVector<Known, 3> values;
  for (ExprAttr operand : operands.drop_front(hasUnit)) {
    MaybeKnown value = evaluate(operand, now);
    if (!value)
      return std::nullopt;
    values.push_back(*value);
  }
  if (hasUnit) {
    std::optional<Interval> unit = intervalOfUnit(operands[0].asText());
    if (!values[0].isTemporal() || (name == "date_trunc" && !unit))
      return std::nullopt;
    if (name == "date_part")
      return partOf(operands[0].asText(), values[0].value);
    return Known{unit->micros ? Known::Time : Known::Date,
                 truncated(values[0].value, *unit)};
  }
  if (expr.getKind() == ExprKind::Cast)
    return castOf(values[0], expr.getCastType());
  if (expr.getKind() == ExprKind::Binary)
    return binaryOf(expr.getOperator(), values[0], values[1]);
  if (expr.getKind() == ExprKind::Negate && values[0].kind == Known::Span)
    return scaled(values[0].span, -1);
  return name.empty() ? std::nullopt : callOf(name, values);
}

MaybeKnown evaluate(ExprAttr expr, std::optional<int64_t> now) {
  MaybeKnown known = evaluateStep(expr, now);
  return known && known->value <= maxMicros && known->value >= -maxMicros
             ? known
             : std::nullopt;
}

} // namespace

std::optional<Interval> intervalOf(ExprAttr expr) {
  MaybeKnown known = evaluate(expr, std::nullopt);
  return known && known->kind == Known::Span ? std::optional(known->span)
                                             : std::nullopt;
}

ExprAttr makeInterval(MLIRContext *context, Interval interval) {
  return makeCall(context, "interval",
                  {makeInteger(context, interval.months),
                   makeInteger(context, interval.days),
                   makeInteger(context, interval.micros)});
}

std::optional<Interval> intervalOfUnit(StringRef unit) {
  return llvm::StringSwitch<std::optional<Interval>>(unit)
      .Case("second", Interval{.micros = msPerSecond * microsPerMs})
      .Case("minute", Interval{.micros = msPerMinute * microsPerMs})
      .Case("hour", Interval{.micros = msPerHour * microsPerMs})
      .Case("day", Interval{.days = 1})
      .Case("week", Interval{.days = 7})
      .Case("month", Interval{.months = 1})
      .Case("quarter", Interval{.months = 3})
      .Case("year", Interval{.months = 12})
      .Default(std::nullopt);
}

std::optional<int64_t> timeAt(ExprAttr expr, int64_t now) {
  MaybeKnown known = evaluate(expr, now);
  return known && known->isTemporal() ? std::optional(known->value)
                                      : std::nullopt;
}

ExprAttr timestampTextOf(ExprAttr expr) {
  return expr.getKind() == ExprKind::Cast &&
                 isa<TimestampType>(expr.getCastType()) &&
                 expr.getOperands()[0].asText()
             ? expr.getOperands()[0]
             : nullptr;
}

} // namespace asap
