// PromQL's trim operators.

#include "tools/runtime/histogram/Spread.h"
#include "tools/runtime/histogram/Statistics.h"

#include <ranges>

namespace asap {
namespace {
/// The share of a bucket that is kept, and the value that stands for it.
struct Part {
  double share = 0, value = 0;
};

/// A bucket with no start is taken to start at 0, if it ends above that.
Part whole(Spread spread) {
  if (std::isinf(spread.upper))
    return {1, std::isinf(spread.lower) ? 0 : spread.lower};
  if (std::isinf(spread.lower))
    return {1, spread.upper > 0 ? spread.upper / 2 : spread.upper};
  return {1, spread.middle()};
}

/// `bound` lies inside the bucket.
Part cut(Spread spread, double bound, bool keepsBelow) {
  // The observations of an endless bucket are all taken to be beyond the bound.
  bool isStartless = std::isinf(spread.lower);
  if (std::isinf(spread.upper))
    return {double(!keepsBelow && !isStartless), bound};
  if (isStartless && spread.upper <= 0)
    return {double(keepsBelow), bound};
  if (isStartless && bound < 0)
    return {};
  if (isStartless)
    spread.lower = 0;
  double below = spread.shareBelow(bound);
  (keepsBelow ? spread.upper : spread.lower) = bound;
  return {keepsBelow ? below : 1 - below, spread.middle()};
}

Histogram trim(const Histogram &histogram, double bound, bool keepsBelow) {
  Histogram result = histogram;
  result.count = result.sum = 0;
  std::vector<BucketInterval> buckets = bucketsOf(histogram);
  auto bucket = buckets.begin();
  bool hasCut = false;
  auto trimNext = [&](double &count) {
    Spread spread(histogram, *bucket++);
    Part kept;
    if (keepsBelow ? spread.upper <= bound && spread.lower < bound
                   : spread.lower >= bound)
      kept = whole(spread);
    else if (spread.lower < bound && bound < spread.upper)
      kept = cut(spread, bound, keepsBelow);
    hasCut |= kept.share != 1;
    count = kept.share == 0 ? 0 : count * kept.share;
    result.count += count;
    result.sum += count * kept.value;
  };
  for (Histogram::Bucket &negative : result.negative | std::views::reverse)
    trimNext(negative.count);
  if (result.zeroCount > 0)
    trimNext(result.zeroCount);
  else if (result.zeroCount != 0)
    ++bucket;
  for (Histogram::Bucket &positive : result.positive)
    trimNext(positive.count);
  result.dropEmptyBuckets();
  return hasCut ? result : histogram;
}
} // namespace

Histogram keepBelow(const Histogram &histogram, double bound) {
  return trim(histogram, bound, /*keepsBelow=*/true);
}

Histogram keepAbove(const Histogram &histogram, double bound) {
  return trim(histogram, bound, /*keepsBelow=*/false);
}

} // namespace asap
