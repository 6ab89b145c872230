#include "tools/runtime/storage/TimeSet.h"

#include "dialects/pre/Duration.h"

#include <numeric>

namespace asap::runtime {

TimeSet TimeSet::present(int64_t period, int64_t phase, int64_t from) {
  TimeSet set;
  set.following = {0, 0};
  set.followingFrom = from;
  return set.onGrid(period, phase);
}

TimeSet TimeSet::fixed(int64_t time) {
  TimeSet set;
  set.pinned = {time, time};
  return set.onGrid(0, time);
}

void TimeSet::add(const TimeSet &other) {
  if (other.empty())
    return;
  if (empty())
    *this = other;
  auto cover = [](Interval &a, Interval b) {
    a = {std::min(a.first, b.first), std::max(a.last, b.last)};
  };
  cover(following, other.following);
  cover(pinned, other.pinned);
  followingFrom = std::min(followingFrom, other.followingFrom);
  period = std::gcd(std::gcd(period, other.period), phase - other.phase);
}

TimeSet TimeSet::shifted(int64_t by) const {
  TimeSet set = onGrid(period, phase + by);
  for (Interval *part : {&set.following, &set.pinned})
    if (!part->empty())
      *part = {part->first + by, part->last + by};
  if (!following.empty())
    set.followingFrom += by;
  return set;
}

TimeSet TimeSet::extendedBack(int64_t length, int64_t step) const {
  TimeSet set = onGrid(std::gcd(period, step), phase);
  for (Interval *part : {&set.following, &set.pinned})
    if (!part->empty())
      part->first -= length;
  if (!following.empty())
    set.followingFrom -= length;
  return set;
}

TimeSet TimeSet::onGrid(int64_t period, int64_t phase) const {
  TimeSet set = *this;
  set.period = period;
  set.phase = phase;
  return set;
}

int64_t TimeSet::maxPastMultiple(int64_t width) const {
  int64_t spacing = std::gcd(period, width);
  return width - spacing + (phase - floorToMultiple(phase, spacing));
}

} // namespace asap::runtime
