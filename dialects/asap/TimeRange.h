// Splits the condition of a table's scan into bounds on its time column, which
// may be any expressions of now() and constants, and the rest.

#ifndef ASAP_DIALECTS_ASAP_TIMERANGE_H
#define ASAP_DIALECTS_ASAP_TIMERANGE_H

#include "dialects/asap/Calendar.h"
#include "dialects/asap/Ops.h"
#include "dialects/pre/Estimator.h"

namespace asap {

/// The retention of panes that never expire.
inline constexpr int64_t forever = 100 * msPerYear;

/// The column along which a table's panes lie: its time column, or else its
/// only date. Null if it has neither.
pre::FieldAttr timeFieldOf(pre::SchemaType table);

/// A row is at or after a lower bound's `value` + `nudge`, and before an upper
/// one's. On a date column the value is a date.
struct TimeBound {
  /// The term that it comes from, and that term's side that reads no row.
  pre::ExprAttr term, compared;
  pre::ExprAttr value;
  bool isLower;
  /// 1 microsecond for `ts > x` and `ts <= x`.
  int64_t nudge = 0;
  /// If the term tests a bucket of a timestamp, the bucket's greatest length.
  int64_t bucketMs = 0;
};

struct TimeRange {
  static TimeRange of(pre::ScanOp scan);
  /// The bounds of a trailing window on the column `time`.
  static TimeRange ofWindow(pre::ColumnAttr time, int64_t length,
                            int64_t offset, pre::WindowEnds ends);

  auto lower() const { return llvm::make_filter_range(bounds, isOn<true>); }
  auto upper() const { return llvm::make_filter_range(bounds, isOn<false>); }

  /// The times [from, to) at `now`, in microseconds. An end with no bound is
  /// the least or greatest integer. Nothing if a bound cannot be worked out.
  std::optional<std::pair<int64_t, int64_t>> at(int64_t now) const;
  /// The most that it starts before now, or `forever`. In milliseconds.
  int64_t reach() const;
  /// Its mean length. Nothing if it grows with the table.
  std::optional<int64_t> typicalMs() const;
  /// The widest grid, up to a day, on which that end always lies.
  int64_t alignmentMs(bool isLower) const;

  /// Null for a table with no time column, whose rows all fall in one pane.
  pre::ColumnAttr time;
  bool isDate = false;
  llvm::SmallVector<TimeBound, 2> bounds = {};
  /// Null if there are no other terms.
  pre::ExprAttr rest = {};

private:
  template <bool isLower>
  static bool isOn(const TimeBound &bound) {
    return bound.isLower == isLower;
  }
};

/// The milliseconds in which a table's `rows` arrive.
int64_t spanOf(const Estimate &rows);

TimeRange timeRangeOf(RangeMergeOp merge);
/// How long the level of `merge` at `index` must keep its panes.
int64_t retentionFor(RangeMergeOp merge, size_t index);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_TIMERANGE_H
