// Natives that read trailing windows and time buckets out of expressions.

#include "dialects/asap/TimeRange.h"
#include "dialects/pre/Definitions.h"
#include "dialects/pre/SqlTypes.h"
#include "rules/natives/Relational.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

/// Whether the target reads time in whatever zone its session or its columns
/// have. A day is then not always 24 hours, nor an hour on the grid of 1970.
bool hasOwnCalendar(Match &match) {
  DictionaryAttr target = match.deployment().target;
  auto spellings = target ? target.getAs<DictionaryAttr>("spellings") : nullptr;
  return spellings && spellings.contains("store.since");
}

bool countsDays(ExprAttr term) {
  return anyPart(term, [](ExprAttr part) {
    return isCall(part, "interval") && part.getOperands()[1].asInteger() != 0;
  });
}

/// `time` times the time column, plus `clock` times now(), plus `micros`.
struct Linear {
  int64_t time = 0, clock = 0, micros = 0;
};
using MaybeLinear = std::optional<Linear>;

/// `a + factor * b`, unless that is too long a time.
MaybeLinear combine(MaybeLinear a, int64_t factor, MaybeLinear b) {
  int64_t micros = 0;
  if (!a || !b || llvm::MulOverflow(factor, b->micros, micros) ||
      llvm::AddOverflow(a->micros, micros, micros) ||
      micros > maxDuration * microsPerMs || micros < -maxDuration * microsPerMs)
    return std::nullopt;
  return Linear{a->time + factor * b->time, a->clock + factor * b->clock,
                micros};
}

MaybeLinear linearOf(ExprAttr expr, ColumnAttr time) {
  using enum BinaryOperator;
  ArrayRef<ExprAttr> parts = expr.getOperands();
  if (expr.asColumn() == time)
    return Linear{.time = 1};
  if (isCall(expr, "now"))
    return Linear{.clock = 1};
  // Months differ in length. Days do not, in UTC.
  if (isCall(expr, "interval")) {
    std::optional<int64_t> days = parts[1].asInteger(),
                           micros = parts[2].asInteger();
    if (parts[0].asInteger() != 0 || !days || !micros)
      return std::nullopt;
    return combine(Linear{.micros = *micros}, *days,
                   Linear{.micros = msPerDay * microsPerMs});
  }
  if (expr.getKind() == ExprKind::Cast &&
      isa<TimestampType>(expr.getCastType()))
    return linearOf(parts[0], time);
  if (expr.getKind() == ExprKind::Negate)
    return combine(Linear(), -1, linearOf(parts[0], time));
  if (isBinary(expr, Add) || isBinary(expr, Sub))
    return combine(linearOf(parts[0], time), isBinary(expr, Add) ? 1 : -1,
                   linearOf(parts[1], time));
  if (isBinary(expr, Mul))
    for (int side : {0, 1})
      if (std::optional<int64_t> factor = parts[side].asInteger())
        if (MaybeLinear span = linearOf(parts[1 - side], time);
            span && !span->time && !span->clock)
          return combine(Linear(), *factor, span);
  return std::nullopt;
}

/// The time column is above or below now() plus `ms`.
struct Bound {
  bool isLower, isClosed;
  int64_t ms;

  bool isTighterThan(const Bound &other) const {
    return ms == other.ms ? !isClosed : (ms > other.ms) == isLower;
  }
};

std::optional<Bound> boundOf(Match &match, ExprAttr term, SchemaType row) {
  using enum BinaryOperator;
  ColumnAttr time = row.getTime();
  if (!row.isRelation() || !time || !isa<TimestampType>(row.lookup(time)) ||
      term.getKind() != ExprKind::Binary ||
      !llvm::is_contained({Lt, Le, Gt, Ge}, term.getOperator()) ||
      (countsDays(term) && hasOwnCalendar(match)))
    return std::nullopt;
  MaybeLinear difference = combine(linearOf(term.getOperands()[0], time), -1,
                                   linearOf(term.getOperands()[1], time));
  if (!difference || std::abs(difference->time) != 1 ||
      difference->clock != -difference->time ||
      difference->micros % microsPerMs)
    return std::nullopt;
  BinaryOperator op =
      difference->time > 0 ? term.getOperator() : mirror(term.getOperator());
  return Bound{op == Gt || op == Ge, op == Le || op == Ge,
               -difference->time * difference->micros / microsPerMs};
}

/// All that a scan's condition says of its time column relative to now().
struct Bounds {
  Bounds(Match &match, ScanOp scan) {
    for (ExprAttr term : conjunctsOf(scan.getPredicateAttr()))
      if (std::optional<Bound> bound = boundOf(match, term, scan.getType())) {
        terms.push_back(term);
        std::optional<Bound> &known = bound->isLower ? lower : upper;
        if (!known || bound->isTighterThan(*known))
          known = bound;
      }
  }

  int64_t end() const { return upper ? upper->ms : 0; }
  int64_t length() const { return lower ? end() - lower->ms : 0; }
  bool isWindow() const { return length() > 0 && length() <= maxDuration; }

  SmallVector<ExprAttr> terms;
  std::optional<Bound> lower, upper;
};

ExprAttr timeBoundsOf(Match &match, ScanOp scan) {
  SmallVector<ExprAttr> terms = Bounds(match, scan).terms;
  if (scan.getTable())
    for (const TimeBound &bound : TimeRange::of(scan).bounds)
      if (readsClock(bound.term))
        terms.push_back(bound.term);
  return makeAnd(terms);
}

template <bool isForScan>
ExprAttr termsForScan(Match &match, Operation *op) {
  return makeAnd(
      llvm::filter_to_vector(conjunctsOf(conditionOf(op)), [&](ExprAttr term) {
        SchemaType row = schemaOf(op->getResult(0));
        return term.asBool() != true &&
               (!canFail(term, row) || boundOf(match, term, row)) == isForScan;
      }));
}

Attribute boundedLength(Match &match, ScanOp scan) {
  Bounds bounds(match, scan);
  return bounds.isWindow() && makeAnd(bounds.terms) == timeBoundsOf(match, scan)
             ? match.getI64IntegerAttr(bounds.length())
             : nullptr;
}

Attribute boundedOffset(Match &match, ScanOp scan) {
  return match.getI64IntegerAttr(-Bounds(match, scan).end());
}

Attribute boundedEnds(Match &match, ScanOp scan) {
  using enum WindowEnds;
  Bounds bounds(match, scan);
  bool hasStart = bounds.lower && bounds.lower->isClosed;
  WindowEnds ends = hasStart ? Since : After;
  if (bounds.upper && bounds.upper->isClosed)
    ends = hasStart ? Closed : RightClosed;
  else if (bounds.upper)
    ends = hasStart ? LeftClosed : Open;
  return WindowEndsAttr::get(match.getContext(), ends);
}

ExprAttr windowAsCondition(Match &, TimeRangeOp window) {
  return isPlainRelation(window) ? boundsOf(window) : nullptr;
}

/// 0 for a unit whose length varies, and for weeks, since 1970 began on a
/// Thursday.
int64_t msPerUnit(StringRef unit) {
  return llvm::StringSwitch<int64_t>(unit)
      .Case("millisecond", 1)
      .Case("second", msPerSecond)
      .Case("minute", msPerMinute)
      .Case("hour", msPerHour)
      .Case("day", msPerDay)
      .Default(0);
}

ArrayAttr withTimeBuckets(Match &match, ProjectOp project) {
  if (!isPlainRelation(project) || hasOwnCalendar(match))
    return {};
  auto asBucket = [&](ExprAttr part) -> ExprAttr {
    if (!isCall(part, "date_trunc") || !part.getOperands()[0].asText())
      return {};
    int64_t width = msPerUnit(part.getOperands()[0].asText());
    ExprAttr time = part.getOperands()[1];
    if (!width ||
        !isa<TimestampType>(typeIn(time, schemaOf(project.getInput()))))
      return {};
    ExprAttr bucket = makeCall(match.getContext(), "time_bucket",
                               {time, makeInteger(match.getContext(), width)});
    Type type = typeIn(part, schemaOf(project.getInput()));
    return isa<DateType>(type) ? makeCast(bucket, type) : bucket;
  };
  ArrayAttr exprs =
      listOf(match, llvm::map_range(project.getExprs(), [&](Attribute expr) {
               return replaceParts(cast<ExprAttr>(expr), asBucket);
             }));
  return exprs == project.getExprs() ? nullptr : exprs;
}

} // namespace

std::vector<Native> trailingNatives() {
  using enum Native::Kind;
  return {
      define("TimeBoundsOf", Constraint, timeBoundsOf),
      define("TermsForScan", Constraint, termsForScan<true>),
      define("TermsNotForScan", Constraint, termsForScan<false>),
      define("BoundedLength", Constraint, boundedLength),
      define("BoundedOffset", Rewrite, boundedOffset),
      define("BoundedEnds", Rewrite, boundedEnds),
      define("WindowAsCondition", Constraint, windowAsCondition),
      define("WithTimeBuckets", Constraint, withTimeBuckets),
  };
}

} // namespace asap
