#include "tools/traffic/Cadence.h"

#include "dialects/pre/Duration.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace asap::traffic {

void Cadence::add(int64_t askedAt, int64_t evaluatedAt) {
  if (count++ == 0) {
    first = last = askedAt;
    anchor = evaluatedAt;
  }
  first = std::min(first, askedAt);
  last = std::max(last, askedAt);
  grid = std::gcd(grid, evaluatedAt - anchor);
}

void Cadence::fade(int64_t memory) {
  if (last - first <= 2 * memory || count < 3)
    return;
  uint64_t gaps = count - 1, kept = gaps / 2;
  first = last - int64_t(double(last - first) * double(kept) / double(gaps));
  count = kept + 1;
}

/// Late and missed requests move a mean by a few percent.
static bool isNear(double mean, int64_t period) {
  return std::abs(mean - double(period)) <= 0.1 * double(period);
}

/// A period that people choose, or else a whole number of the largest unit that
/// keeps it near.
static int64_t rounded(double mean) {
  for (int64_t unit :
       {msPerDay, msPerHour, 5 * msPerMinute, msPerMinute, 30 * msPerSecond,
        5 * msPerSecond, msPerSecond, int64_t(100)})
    if (int64_t period = std::llround(mean / double(unit)) * unit;
        period > 0 && isNear(mean, period))
      return period;
  return std::max<int64_t>(std::llround(mean), 1);
}

std::optional<Cadence::Schedule> Cadence::over(int64_t watched) const {
  if (count < 2 || watched <= 0)
    return std::nullopt;
  // A query that ran all along has up to one period unused at each end.
  double mean = std::min(std::max(double(last - first) / double(count - 1),
                                  double(watched) / double(count + 1)),
                         double(maxDuration) / 2);
  // Any two times lie on some grid.
  if (count > 2 && grid > 0 && isNear(mean, grid))
    return Schedule{grid, anchor - floorToMultiple(anchor, grid)};
  return Schedule{rounded(mean)};
}

} // namespace asap::traffic
