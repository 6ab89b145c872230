// Writes the times of one table's rows for an export. Panes lie on an axis of
// microseconds since 1970, where a date is its midnight in UTC. A table with no
// time column has all its rows at one point.

#ifndef ASAP_PASSES_TARGET_SQL_TIMEAXIS_H
#define ASAP_PASSES_TARGET_SQL_TIMEAXIS_H

#include "dialects/asap/TimeRange.h"
#include "passes/target/sql/Expressions.h"

namespace asap::sql {

/// Whether the profile's scripts keep panes for any range of time and in any
/// zone. Otherwise they serve trailing windows, in UTC.
inline bool storesAnyRange(const Profile &profile) {
  return profile.has("store.since");
}

std::string plus(const std::string &time, int64_t change);

/// Every time here is SQL for a point on the axis, and a row is called `s`.
class TimeAxis {
public:
  TimeAxis(pre::SourceOp table, ExpressionWriter &writer);

  /// A spelling, which may also use `$table` and `$column`.
  std::string spell(const llvm::Twine &key,
                    llvm::ArrayRef<std::string> arguments = {},
                    llvm::SmallVector<Placeholder> placeholders = {});
  std::string roundDown(const std::string &time, int64_t width);
  std::string roundUp(const std::string &time, int64_t width);

  /// Where the row lies.
  std::string ofRow();
  /// No row that arrives on time from here on lies before this.
  std::string present();
  /// Whether the row is in [from, to). An empty end is open.
  std::string within(const std::string &from, const std::string &to);
  /// Whether the row has no time. Empty if every row has one.
  std::string isMissing();

  /// Every row on the inner side of this point meets `bound`.
  std::string inside(const TimeBound &bound);
  /// Whether the row of `scope` meets `bound`, in a form that lets the engine
  /// skip others.
  std::string meets(const TimeBound &bound, const RowScope &scope);

private:
  std::string compare(const std::string &column, llvm::StringRef op,
                      const std::string &time);
  /// Where the bound's value lies, if `whenExact` holds.
  std::string pointOf(const TimeBound &bound);
  /// A constant condition, or nothing if the point is always exact.
  std::string whenExact(const TimeBound &bound);
  /// The point, moved later or earlier by the most that it can be off.
  std::string withMargin(const TimeBound &bound, bool isLater);

  ExpressionWriter &writer;
  std::string table;
  /// The quoted name of the time column, or nothing.
  std::string column;
  bool isDate = false, isNullable = false;
};

} // namespace asap::sql

#endif // ASAP_PASSES_TARGET_SQL_TIMEAXIS_H
