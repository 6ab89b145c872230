// A superset of the times at which something is evaluated or read.
// It decides how far ahead samples are loaded, and when they are dropped.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_TIMESET_H
#define ASAP_TOOLS_RUNTIME_STORAGE_TIMESET_H

#include <algorithm>
#include <cstdint>

namespace asap::runtime {

/// Later than any time, with room to add durations to it.
inline constexpr int64_t never = int64_t(1) << 61;
/// Schedules and `@` stay within this of 1970: about 18 million years.
inline constexpr int64_t maxTime = never / 4;

/// The times in (start, end].
struct Span {
  int64_t start, end;
  bool empty() const { return start >= end; }
};

/// Two intervals on one grid: one relative to the present (the time of the
/// current run), as for `x[5m]`, and one of fixed times, as for `x @ 100`.
class TimeSet {
public:
  /// No times.
  TimeSet() = default;
  /// The times of a query that runs at `phase + n * period`, from `from` on.
  static TimeSet present(int64_t period, int64_t phase,
                         int64_t from = -maxTime);
  static TimeSet fixed(int64_t time);

  bool empty() const { return following.empty() && pinned.empty(); }
  void add(const TimeSet &other);

  TimeSet shifted(int64_t by) const;
  /// Also the times up to `length` earlier, going back by `step`.
  TimeSet extendedBack(int64_t length, int64_t step = 1) const;
  /// The same intervals, on the grid `phase + n * period`.
  TimeSet onGrid(int64_t period, int64_t phase) const;

  /// For an empty set, `earliest` is `never` and `latest` is `-never`.
  int64_t earliest(int64_t now) const {
    return std::min(following.empty()
                        ? never
                        : std::max(now + following.first, followingFrom),
                    pinned.first);
  }
  int64_t earliestEver() const { return std::min(followingFrom, pinned.first); }
  int64_t latest(int64_t now) const {
    return std::max(following.empty() ? -never : now + following.last,
                    pinned.last);
  }
  /// The greatest `t mod width` of any time t on the grid.
  int64_t maxPastMultiple(int64_t width) const;

private:
  struct Interval {
    int64_t first = never, last = -never;
    bool empty() const { return first > last; }
  };
  Interval following, pinned;
  /// A lower bound on the times in `following`, whatever the present is.
  int64_t followingFrom = never;
  /// A period of 0 makes a grid of one time.
  int64_t period = 0, phase = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_TIMESET_H
