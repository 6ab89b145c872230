// Works out, in UTC, the times and intervals that expressions of now() and
// constants stand for.

#ifndef ASAP_DIALECTS_ASAP_CALENDAR_H
#define ASAP_DIALECTS_ASAP_CALENDAR_H

#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"

namespace asap {

inline constexpr int64_t microsPerMs = 1000;
inline constexpr int64_t microsPerDay = msPerDay * microsPerMs;

/// Months differ in length, and so do days in a zone with summer time.
struct Interval {
  int64_t months = 0, days = 0, micros = 0;

  /// The most that it can last, in milliseconds.
  int64_t longestMs() const {
    return (31 * months + days) * msPerDay + micros / microsPerMs;
  }
};

/// Nothing unless `expr` is an interval that is the same at any time.
std::optional<Interval> intervalOf(pre::ExprAttr expr);
pre::ExprAttr makeInterval(mlir::MLIRContext *context, Interval interval);

/// The length of a unit of `date_trunc`, from a second to a year.
std::optional<Interval> intervalOfUnit(llvm::StringRef unit);

/// The time or date `expr` at `now`, both in microseconds since 1970. Nothing
/// if it reads a row, or uses a function that is not modelled here.
std::optional<int64_t> timeAt(pre::ExprAttr expr, int64_t now);

/// The text of a cast of a constant to a timestamp, or null.
pre::ExprAttr timestampTextOf(pre::ExprAttr expr);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_CALENDAR_H
