// Grafana's arithmetic of time: ranges, steps and the built-in intervals.

#ifndef ASAP_TOOLS_INPUT_DASHBOARD_INTERVALS_H
#define ASAP_TOOLS_INPUT_DASHBOARD_INTERVALS_H

#include "tools/input/Field.h"

namespace asap::input {

/// `30s`, `>30s`, `1M`, or seconds with no unit. Nothing at all is 0.
Parsed<int64_t> parseInterval(llvm::StringRef text);

/// In the longest unit that fits, with the rest cut off: 90s is `1m`.
std::string formatInterval(int64_t interval);

/// The round interval that divides `span` into about so many points.
int64_t divideSpan(int64_t span, int64_t points);

struct TimeRange {
  /// The length. For a range that grows, such as "today so far", its longest.
  int64_t span;
  bool isRelative, endsNow;
};

/// Each end is relative, as `now-1h` and `now/d` are, or both are dates.
Parsed<TimeRange> parseTimeRange(llvm::StringRef from, llvm::StringRef to);

/// What a panel and one of its targets say of their resolution.
struct Resolution {
  int64_t span, points;
  /// The panel's "Min interval" and the target's "Min step", as saved.
  std::string minInterval, minStep;
  int64_t factor;
};

struct Intervals {
  int64_t step, rateInterval;
};

Parsed<Intervals> computeIntervals(const Resolution &resolution);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_DASHBOARD_INTERVALS_H
