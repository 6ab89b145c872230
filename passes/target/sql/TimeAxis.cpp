#include "passes/target/sql/TimeAxis.h"

#include "dialects/pre/SqlTypes.h"
#include "passes/target/sql/Emitter.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::formatv;

namespace asap::sql {

/// Later than any row.
constexpr int64_t endOfTime = 4'000'000'000'000'000'000;

std::string plus(const std::string &time, int64_t change) {
  return change == 0 ? time
                     : formatv("({0} {1} {2})", time, change < 0 ? '-' : '+',
                               std::abs(change));
}

TimeAxis::TimeAxis(pre::SourceOp source, ExpressionWriter &writer)
    : writer(writer), table(nameOfTable(source, writer.profile)) {
  pre::FieldAttr time = timeFieldOf(cast<pre::SchemaType>(*source.getTable()));
  if (!time)
    return;
  column = writer.profile.quoteName(time.getColumn().getName());
  isDate = isa<pre::DateType>(time.getType());
  isNullable = time.getNullable();
}

std::string TimeAxis::spell(const Twine &key, ArrayRef<std::string> arguments,
                            SmallVector<Placeholder> placeholders) {
  placeholders.append({{"table", table}, {"column", column}});
  return writer.spell(key, arguments, placeholders);
}

std::string TimeAxis::roundDown(const std::string &time, int64_t width) {
  return writer.profile.has("round_down")
             ? writer.spell("round_down", {time, std::to_string(width)})
             : formatv("({0} - {0} % {1})", time, width);
}

std::string TimeAxis::roundUp(const std::string &time, int64_t width) {
  return roundDown(plus(time, width - 1), width);
}

std::string TimeAxis::ofRow() {
  // The first pane of all is never read, since times before 1970 round to it.
  if (column.empty())
    return std::to_string(microsPerDay);
  return spell(isDate                               ? "store.date.micros"
               : writer.profile.has("store.micros") ? "store.micros"
                                                    : "micros",
               "s." + column);
}

std::string TimeAxis::present() {
  StringRef key = isDate || column.empty() ? "store.date.now" : "store.now";
  return spell(writer.profile.has(key) ? key : "now");
}

std::string TimeAxis::compare(const std::string &value, StringRef op,
                              const std::string &time) {
  if (column.empty())
    return formatv("{0} {1} {2}", microsPerDay, op, time);
  StringRef key = isDate                                ? "store.date.instant"
                  : writer.profile.has("store.instant") ? "store.instant"
                                                        : "instant";
  return formatv("{0} {1} {2}", value, op, spell(key, {time, value}));
}

std::string TimeAxis::within(const std::string &from, const std::string &to) {
  Names conditions;
  if (!from.empty())
    conditions.push_back(compare("s." + column, ">=", from));
  if (!to.empty())
    conditions.push_back(compare("s." + column, "<", to));
  if (conditions.empty())
    return column.empty() ? "true" : "s." + column + " IS NOT NULL";
  return llvm::join(conditions, " AND ");
}

std::string TimeAxis::isMissing() {
  return isNullable ? "s." + column + " IS NULL" : "";
}

/// The microseconds that `value` is before now(), if that is all it says.
static std::optional<int64_t> fixedAgeOf(pre::ExprAttr value) {
  auto isNow = [](pre::ExprAttr expr) {
    return expr.getKind() == pre::ExprKind::Call && expr.getFunction() == "now";
  };
  if (isNow(value))
    return 0;
  if (value.getKind() != pre::ExprKind::Binary ||
      value.getOperator() != pre::BinaryOperator::Sub ||
      !isNow(value.getOperands()[0]))
    return std::nullopt;
  std::optional<Interval> age = intervalOf(value.getOperands()[1]);
  return age && age->months == 0 && age->days == 0 ? std::optional(age->micros)
                                                   : std::nullopt;
}

std::string TimeAxis::pointOf(const TimeBound &bound) {
  if (std::optional<int64_t> age = fixedAgeOf(bound.value);
      age && (!storesAnyRange(writer.profile) ||
              writer.profile.has("store.fixed_lengths")))
    return plus(writer.spell("now"), bound.nudge - *age);
  // Bare text is read as the column's own type would read it.
  pre::ExprAttr text = timestampTextOf(bound.value);
  return plus(spell(isDate ? "store.date.micros" : "store.bound",
                    writer.expression(text ? text : bound.value, RowScope()),
                    {{"tightest", bound.isLower ? "greatest" : "least"}}),
              bound.nudge);
}

std::string TimeAxis::whenExact(const TimeBound &bound) {
  StringRef key = bound.bucketMs ? "store.same_buckets" : "store.steady";
  if (isDate || !writer.profile.has(key) ||
      (!bound.bucketMs && !pre::readsClock(bound.compared)))
    return {};
  return spell(key, writer.expression(bound.compared, RowScope()));
}

std::string TimeAxis::withMargin(const TimeBound &bound, bool isLater) {
  std::string isExact = whenExact(bound);
  if (isExact.empty())
    return pointOf(bound);
  // Clocks change by an hour or two, and zones differ by up to 26.
  int64_t ms = bound.bucketMs ? bound.bucketMs + 2 * msPerDay : 2 * msPerHour;
  return formatv("({0} {1} CASE WHEN {2} THEN 0 ELSE {3} END)", pointOf(bound),
                 isLater ? '+' : '-', isExact, ms * microsPerMs);
}

std::string TimeAxis::inside(const TimeBound &bound) {
  // An hour that occurs twice is read as the later one, so a time on the wall
  // that is past a lower bound is always past it.
  std::string point = bound.isLower && !bound.bucketMs
                          ? pointOf(bound)
                          : withMargin(bound, bound.isLower);
  pre::Typed typed = pre::sqlTypeOf(bound.value, nullptr);
  if (typed && !typed->nullable)
    return point;
  return formatv("coalesce({0}, {1})", point, bound.isLower ? endOfTime : 0);
}

std::string TimeAxis::meets(const TimeBound &bound, const RowScope &scope) {
  auto side = [&](const std::string &point) {
    return compare(scope[timeFieldOf(scope.row).getColumn()],
                   bound.isLower ? ">=" : "<", point);
  };
  if (isDate || !storesAnyRange(writer.profile))
    return side(pointOf(bound));
  std::string term = writer.expression(bound.term, scope);
  // Such an engine would convert each row's time to the bound's zone.
  if (std::string isExact = whenExact(bound);
      !isExact.empty() && writer.profile.has("store.steady"))
    return formatv("CASE WHEN {0} THEN {1} ELSE {2} END", isExact,
                   side(pointOf(bound)), term);
  return bound.bucketMs
             ? term + " AND " + side(withMargin(bound, !bound.isLower))
             : term;
}

} // namespace asap::sql
