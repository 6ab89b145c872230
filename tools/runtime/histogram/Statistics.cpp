#include "tools/runtime/histogram/Statistics.h"

#include "tools/runtime/histogram/Spread.h"
#include "tools/runtime/math/Accumulators.h"

#include <algorithm>

namespace asap {
using runtime::infinity;
using runtime::notANumber;

double histogramQuantile(const Histogram &histogram, double q,
                         Semantics semantics) {
  if (q < 0 || q > 1)
    return q < 0 ? -infinity : infinity;
  if (histogram.count == 0 || std::isnan(q))
    return notANumber;

  // The rank is counted from the nearer end. Observations of NaN are in no
  // bucket and rank last, so with those it is counted from the start.
  bool hasNaNs = std::isnan(histogram.sum), fromStart = hasNaNs || q < 0.5;
  double rank = (fromStart ? q : 1 - q) * histogram.count, passed = 0;
  std::vector<BucketInterval> buckets = intervalsOf(histogram);
  if (!fromStart)
    std::ranges::reverse(buckets);
  BucketInterval bucket{};
  for (const BucketInterval &next : buckets) {
    bucket = next;
    passed += next.count;
    if (passed >= rank)
      break;
  }

  Spread spread(histogram, bucket);
  spread.isLogarithmic &= semantics.interpolatesExponentially();
  if (histogram.hasCustomBuckets() && spread.lower == -infinity) {
    if (spread.upper <= 0)
      return spread.upper;
    spread.lower = 0;
  } else if (histogram.hasCustomBuckets() && spread.upper == infinity) {
    return spread.lower;
  }
  passed = std::min(passed, histogram.count);
  if (passed < rank)
    return hasNaNs ? notANumber : spread.upper;
  double within = fromStart ? rank - (passed - bucket.count) : passed - rank;
  return spread.valueAt(within / bucket.count);
}

double histogramFraction(const Histogram &histogram, double lower, double upper,
                         Semantics semantics) {
  if (histogram.count == 0 || std::isnan(lower) || std::isnan(upper))
    return notANumber;
  if (lower >= upper)
    return 0;
  std::vector<BucketInterval> buckets = intervalsOf(histogram);
  // Observations of NaN are in no bucket, and lie between no bounds.
  double numbers = histogram.count;
  if (std::isnan(histogram.sum)) {
    numbers = 0;
    for (const BucketInterval &bucket : buckets)
      numbers += bucket.count;
  }

  auto rankOf = [&](double value) {
    double rank = 0;
    for (const BucketInterval &bucket : buckets) {
      Spread spread(histogram, bucket);
      spread.isLogarithmic &= semantics.interpolatesExponentially();
      if (histogram.hasCustomBuckets() && spread.lower < 0 && spread.upper >= 0)
        spread.lower = 0;
      if (value <= spread.lower)
        return std::min(rank, numbers);
      if (value < spread.upper) {
        double share = spread.lower == -infinity ? 1 : spread.shareBelow(value);
        return std::min(rank + bucket.count * share, numbers);
      }
      rank += bucket.count;
    }
    return numbers;
  };
  return (rankOf(upper) - rankOf(lower)) / histogram.count;
}

double histogramVariance(const Histogram &histogram) {
  double mean = histogram.sum / histogram.count;
  runtime::Sum squares;
  for (const BucketInterval &bucket : intervalsOf(histogram)) {
    Spread spread(histogram, bucket);
    bool isZeroBucket = !histogram.hasCustomBuckets() && !spread.isLogarithmic;
    double distance = (isZeroBucket ? 0 : spread.middle()) - mean;
    squares.add(bucket.count * distance * distance);
  }
  return squares.result() / histogram.count;
}

} // namespace asap
