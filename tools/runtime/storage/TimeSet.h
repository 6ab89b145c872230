// A bound on the times at which something is evaluated or read during a replay.
// From these follow how far ahead samples are loaded and when they are dropped.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_TIMESET_H
#define ASAP_TOOLS_RUNTIME_STORAGE_TIMESET_H

#include <algorithm>
#include <cstdint>

namespace asap::runtime {

/// Later than any time, with room to add durations to it.
inline constexpr int64_t never = int64_t(1) << 61;
/// Schedules and `@` stay within this of 1970: about 18 million years.
inline constexpr int64_t maxTime = never / 4;

/// Some of the times follow the present, which is the time of the current run,
/// and some are fixed. All lie on one grid.
class TimeSet {
public:
  /// No times.
  TimeSet() = default;
  /// The present, when that is `phase` past a multiple of `period` and no
  /// earlier than `from`.
  static TimeSet present(int64_t period, int64_t phase,
                         int64_t from = -maxTime);
  static TimeSet fixed(int64_t time);

  bool empty() const { return following.empty() && pinned.empty(); }
  void add(const TimeSet &other);

  TimeSet shifted(int64_t by) const;
  /// Also the times up to `length` earlier, going back by `step`.
  TimeSet extendedBack(int64_t length, int64_t step = 1) const;
  /// The times that lie on this other grid, from the first to the last.
  TimeSet onGrid(int64_t period, int64_t phase) const;

  /// `never` and `-never` if there are none.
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
  /// The most by which one of the times can be past a multiple of `width`.
  int64_t maxPastMultiple(int64_t width) const;

private:
  struct Interval {
    int64_t first = never, last = -never;
    bool empty() const { return first > last; }
  };
  Interval following, pinned;
  /// None of the times that follow the present is before this.
  int64_t followingFrom = never;
  /// A period of 0 makes a grid of one time.
  int64_t period = 0, phase = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_TIMESET_H
