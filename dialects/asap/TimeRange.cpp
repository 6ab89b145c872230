#include "dialects/asap/TimeRange.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/pre/Definitions.h"
#include "dialects/pre/Relations.h"
#include "dialects/pre/SqlFailures.h"
#include "dialects/pre/SqlTypes.h"

#include <cmath>
#include <numeric>

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

/// The last microsecond of 2028, which also ends a long month, a leap year and
/// a week. So calendar bounds lie furthest back then.
constexpr int64_t latestInCalendar = 21'550 * microsPerDay - 1;

/// Times spread over the parts of a year, a month, a week and a day.
auto sampleTimes() {
  return llvm::map_range(llvm::seq<int64_t>(1, 9), [](int64_t index) {
    return latestInCalendar - index * 4'245'011'013'000;
  });
}

bool isCallOf(ExprAttr expr, StringRef name) {
  return expr.getKind() == ExprKind::Call && expr.getFunction() == name;
}

bool readsNoRow(ExprAttr expr) {
  return !anyPart(expr, [](ExprAttr part) {
    return llvm::is_contained({ExprKind::Column, ExprKind::Scalar,
                               ExprKind::Exists, ExprKind::InSubquery},
                              part.getKind());
  });
}

/// Whether it follows the clock, as a parameter does not.
bool moves(const TimeBound &bound) {
  return timeAt(bound.value, latestInCalendar) !=
         timeAt(bound.value, latestInCalendar - 400 * microsPerDay);
}

/// The unit that `expr` rounds the column `time` down to.
std::optional<Interval> bucketOf(ExprAttr expr, ColumnAttr time) {
  ArrayRef<ExprAttr> parts = expr.getOperands();
  if (isCallOf(expr, "date_trunc") && parts[0].asText() &&
      parts[1].asColumn() == time)
    return intervalOfUnit(parts[0].asText());
  if (isCallOf(expr, "time_bucket") && parts[0].asColumn() == time)
    if (int64_t ms = parts[1].asInteger().value_or(0);
        ms > 0 && ms <= maxDuration)
      return Interval{.micros = ms * microsPerMs};
  if (expr.getKind() != ExprKind::Cast || !isa<DateType>(expr.getCastType()))
    return std::nullopt;
  if (parts[0].asColumn() == time)
    return Interval{.days = 1};
  std::optional<Interval> inner = bucketOf(parts[0], time);
  return inner && inner->micros % microsPerDay == 0 ? inner : std::nullopt;
}

/// Adds the bounds that `subject op compared` sets, where the subject is a
/// bucket of the time column: `day(ts) >= x` is `ts >= x` rounded up to a day.
void addBucketBounds(TimeRange &range, ExprAttr term, ExprAttr subject,
                     BinaryOperator op, ExprAttr compared, Interval unit) {
  using enum BinaryOperator;
  MLIRContext *context = term.getContext();
  ExprAttr rounded =
      unit.micros ? makeCast(compared, TimestampType::get(context)) : compared;
  ExprAttr down = replaceParts(subject, [&](ExprAttr part) {
    return part.asColumn() ? rounded : nullptr;
  });
  // A date starts a day, though an engine may give date_trunc a time's type.
  bool isWhole = unit.days == 1 && isa<DateType>(typeIn(compared, nullptr)) &&
                 !anyPart(compared, [](ExprAttr part) {
                   return isCallOf(part, "date_trunc");
                 });
  if (isWhole)
    down = compared;
  ExprAttr next = makeBinary(Add, down, makeInterval(context, unit));
  if (range.isDate)
    next = makeCast(next, DateType::get(context));
  ExprAttr up = isWhole
                    ? down
                    : makeCall(context, "case",
                               {makeBinary(Lt, down, compared), next, down});
  int64_t bucketMs = range.isDate ? 0 : unit.longestMs();
  if (op != Lt && op != Le)
    range.bounds.push_back(
        {term, compared, op == Gt ? next : up, true, 0, bucketMs});
  if (op != Gt && op != Ge)
    range.bounds.push_back(
        {term, compared, op == Lt ? up : next, false, 0, bucketMs});
}

bool addBounds(TimeRange &range, ExprAttr term) {
  using enum BinaryOperator;
  if (term.getKind() != ExprKind::Binary ||
      !llvm::is_contained({Lt, Le, Gt, Ge, Eq}, term.getOperator()))
    return false;
  bool isMirrored = readsNoRow(term.getOperands()[0]);
  ExprAttr subject = term.getOperands()[isMirrored],
           compared = term.getOperands()[!isMirrored];
  BinaryOperator op =
      isMirrored ? mirror(term.getOperator()) : term.getOperator();
  if (!readsNoRow(compared) ||
      !isa_and_present<DateType, TimestampType>(typeIn(compared, nullptr)) ||
      (!readsClock(compared) && !timeAt(compared, 0)))
    return false;

  bool isColumn = subject.asColumn() == range.time;
  if (isColumn && !range.isDate) {
    if (op != Eq)
      range.bounds.push_back({term, compared, compared, op == Gt || op == Ge,
                              op == Gt || op == Le});
    return op != Eq;
  }
  if (isColumn)
    subject = makeCast(subject, DateType::get(term.getContext()));
  std::optional<Interval> unit = bucketOf(subject, range.time);
  if (!unit || (range.isDate && unit->micros))
    return false;
  addBucketBounds(range, term, subject, op, compared, *unit);
  return true;
}

} // namespace

FieldAttr timeFieldOf(SchemaType table) {
  if (table.getTime())
    return table.getField(table.getTime());
  auto times = llvm::filter_to_vector(table.getFields(), [](FieldAttr field) {
    return isa<DateType, TimestampType>(field.getType());
  });
  return times.size() == 1 && isa<DateType>(times[0].getType()) ? times[0]
                                                                : nullptr;
}

TimeRange TimeRange::of(ScanOp scan) {
  TimeRange range;
  if (FieldAttr time = timeFieldOf(scan.getType()))
    range = {time.getColumn(), isa<DateType>(time.getType())};
  SmallVector<ExprAttr> rest;
  for (ExprAttr term : conjunctsOf(scan.getPredicateAttr()))
    if (!range.time || !addBounds(range, term))
      rest.push_back(term);
  range.rest = makeAnd(rest);
  return range;
}

TimeRange TimeRange::ofWindow(ColumnAttr time, int64_t length, int64_t offset,
                              WindowEnds ends) {
  TimeRange range{time};
  for (ExprAttr term : conjunctsOf(boundsOf(time, length, offset, ends)))
    addBounds(range, term);
  return range;
}

std::optional<std::pair<int64_t, int64_t>> TimeRange::at(int64_t now) const {
  int64_t from = INT64_MIN, to = INT64_MAX;
  for (const TimeBound &bound : bounds) {
    std::optional<int64_t> value = timeAt(bound.value, now);
    if (!value)
      return std::nullopt;
    if (bound.isLower)
      from = std::max(from, *value + bound.nudge);
    else
      to = std::min(to, *value + bound.nudge);
  }
  return std::pair(from, to);
}

int64_t TimeRange::reach() const {
  int64_t least = forever;
  for (const TimeBound &bound : lower()) {
    std::optional<int64_t> start = timeAt(bound.value, latestInCalendar);
    if (!start || !moves(bound))
      continue;
    // Other months are longer, and summer time adds an hour.
    int64_t ms = std::max<int64_t>(0, latestInCalendar - *start) / microsPerMs,
            spare = ms > 7 * msPerDay ? msPerDay : msPerHour;
    least = std::min(least, spare - floorToMultiple(-ms, spare));
  }
  return least;
}

std::optional<int64_t> TimeRange::typicalMs() const {
  // The planner has no clock to compare a fixed time with.
  TimeRange alike = *this;
  bool startMoves = llvm::any_of(lower(), moves);
  llvm::erase_if(alike.bounds, [&](const TimeBound &bound) {
    return moves(bound) != startMoves;
  });
  if (alike.lower().empty() || (!startMoves && alike.upper().empty()))
    return std::nullopt;
  int64_t total = 0;
  for (int64_t now : sampleTimes()) {
    auto span = alike.at(now);
    if (!span)
      return std::nullopt;
    int64_t end = startMoves ? std::min(span->second, now) : span->second;
    total += std::max<int64_t>(0, end - span->first) / microsPerMs;
  }
  return std::clamp<int64_t>(total / llvm::range_size(sampleTimes()), 1,
                             forever);
}

int64_t TimeRange::alignmentMs(bool isLower) const {
  int64_t grid = microsPerDay;
  for (const TimeBound &bound : bounds)
    if (bound.isLower == isLower)
      for (int64_t now : sampleTimes())
        grid = std::gcd(grid, timeAt(bound.value, now).value_or(1));
  return std::max<int64_t>(1, grid / microsPerMs);
}

int64_t spanOf(const Estimate &rows) {
  return std::llround(
      std::fmax(1, std::fmin(rows.count / rows.rowsPerMs, forever - 1)));
}

TimeRange timeRangeOf(RangeMergeOp merge) {
  return TimeRange::of(merge.getInput().getDefiningOp<ScanOp>());
}

int64_t retentionFor(RangeMergeOp merge, size_t index) {
  OperandRange levels = merge.getLevels();
  // Such a store holds the ranges of all its readers.
  if (auto hull = fixedRangeOf(scanOf(finestPanesOf(levels[index]))))
    return hull->lengthMs();
  TimeRange range = timeRangeOf(merge);
  // Of a range that only grows, fine panes serve only the newest end.
  bool servesOldest =
      !range.lower().empty() && panesOf(levels[index]).getWidth() >= msPerHour;
  if (range.reach() < forever || !range.upper().empty() || servesOldest ||
      index + 1 == levels.size())
    return range.reach();
  return 2 * panesOf(levels[index + 1]).getWidth();
}

} // namespace asap
