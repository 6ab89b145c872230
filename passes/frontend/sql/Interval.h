// The text of an interval, such as `1 day 12 hours`.

#ifndef ASAP_PASSES_FRONTEND_SQL_INTERVAL_H
#define ASAP_PASSES_FRONTEND_SQL_INTERVAL_H

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace asap::sql {

struct Interval {
  int64_t months = 0, days = 0, microseconds = 0;
};

/// An interval of one `word`, such as `day` or `HOURS`.
std::optional<Interval> intervalUnit(llvm::StringRef word);

/// Numbers with units, then an optional `hh:mm[:ss]`. Only hours and shorter
/// units take a fraction. Nothing if it is malformed or out of range.
std::optional<Interval> parseInterval(llvm::StringRef text);

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_INTERVAL_H
