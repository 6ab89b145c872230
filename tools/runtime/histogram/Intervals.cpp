#include "tools/runtime/histogram/Intervals.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

namespace asap {
namespace {
using enum BucketInterval::Ends;
using Intervals = std::span<const BucketInterval>;

bool isZeroBucket(const BucketInterval &interval) {
  return interval.ends == Both && std::isfinite(interval.upper) &&
         interval.lower == -interval.upper;
}

/// Bounds come as text, from programs that may round their last digit.
bool isNear(double a, double b) {
  return a == b || (std::isfinite(a) && std::abs(a - b) <= 1e-12 * a);
}

/// The index of the exponential bucket that ends `distance` from 0.
int32_t indexEndingAt(double distance, int32_t schema) {
  double exponent = std::isinf(distance) ? 1024 : std::log2(distance);
  return std::lround(std::ldexp(exponent, schema)) + std::isinf(distance);
}

/// With `mayBeCut`, the bucket next to zero may start at a zero threshold,
/// which is not listed if the zero bucket is empty.
std::optional<Histogram> readExponential(Intervals intervals, int32_t schema,
                                         bool mayBeCut) {
  Histogram out{.schema = schema};
  if (auto zero = std::ranges::find_if(intervals, isZeroBucket);
      zero != intervals.end()) {
    out.zeroThreshold = zero->upper;
    out.zeroCount = zero->count;
  }
  for (const BucketInterval &interval : intervals) {
    if (isZeroBucket(interval))
      continue;
    bool isNegative = interval.ends == Lower;
    double inner = isNegative ? -interval.upper : interval.lower;
    double outer = isNegative ? -interval.lower : interval.upper;
    if (inner < 0 || (!isNegative && interval.ends != Upper))
      return std::nullopt;
    int32_t index = indexEndingAt(outer, schema);
    double start = out.upperBound(index - 1);
    if (!isNear(out.upperBound(index), outer))
      return std::nullopt;
    if (!isNear(start, inner)) {
      if (!mayBeCut || inner < start ||
          (out.zeroThreshold != 0 && inner != out.zeroThreshold))
        return std::nullopt;
      out.zeroThreshold = inner;
    }
    (isNegative ? out.negative : out.positive)
        .push_back({index, interval.count});
  }
  std::ranges::reverse(out.negative);
  for (const auto *side : {&out.positive, &out.negative})
    if (!side->empty() &&
        out.upperBound(side->front().index) <= out.zeroThreshold)
      return std::nullopt;
  return out;
}

std::optional<Histogram> readCustom(Intervals intervals) {
  Histogram out{.schema = Histogram::customSchema};
  double reached = -HUGE_VAL;
  for (const BucketInterval &interval : intervals) {
    bool isFirst = interval.ends == Both && std::isinf(interval.lower);
    if (interval.lower < reached || (interval.ends != Upper && !isFirst))
      return std::nullopt;
    if (interval.lower > reached)
      out.bounds.push_back(interval.lower);
    out.positive.push_back({int32_t(out.bounds.size()), interval.count});
    reached = interval.upper;
    if (std::isfinite(reached))
      out.bounds.push_back(reached);
  }
  return out;
}

/// Only they have a zero bucket, mirrored ends, or a root of 2 as a bound.
bool provesExponentialBuckets(const BucketInterval &interval) {
  if (isZeroBucket(interval) || interval.ends == Lower)
    return true;
  if (interval.upper <= 0 || std::isinf(interval.upper))
    return false;
  Histogram finest{.schema = Histogram::maxSchema};
  int32_t index = indexEndingAt(interval.upper, finest.schema);
  return index % (1 << finest.schema) != 0 &&
         isNear(finest.upperBound(index), interval.upper);
}

std::optional<Histogram> readLayout(Intervals intervals) {
  bool isExponential = std::ranges::any_of(intervals, provesExponentialBuckets);
  for (bool mayBeCut : {false, true})
    for (int32_t schema = Histogram::maxSchema;
         schema >= Histogram::minSchema && (isExponential || !mayBeCut);
         --schema)
      if (auto found = readExponential(intervals, schema, mayBeCut))
        return found;
  return readCustom(intervals);
}
} // namespace

std::vector<BucketInterval> bucketsOf(const Histogram &histogram) {
  std::vector<BucketInterval> all;
  all.reserve(histogram.negative.size() + 1 + histogram.positive.size());
  for (auto [index, count] : histogram.negative | std::views::reverse)
    all.push_back({Lower, -histogram.upperBound(index),
                   -histogram.upperBound(index - 1), count});
  if (histogram.zeroCount != 0)
    all.push_back({Both, -histogram.zeroThreshold, histogram.zeroThreshold,
                   histogram.zeroCount});
  for (auto [index, count] : histogram.positive) {
    double lower = histogram.upperBound(index - 1);
    all.push_back({lower == -HUGE_VAL ? Both : Upper, lower,
                   histogram.upperBound(index), count});
  }
  return all;
}

std::vector<BucketInterval> intervalsOf(const Histogram &histogram) {
  std::vector<BucketInterval> all = bucketsOf(histogram);
  if (histogram.hasCustomBuckets())
    return all;
  if (histogram.zeroCount != 0 && !(histogram.zeroCount > 0))
    all.erase(all.begin() + std::ssize(histogram.negative));
  for (BucketInterval &interval : all) {
    if (interval.ends == Upper)
      interval.lower = std::max(interval.lower, histogram.zeroThreshold);
    else if (interval.ends == Lower)
      interval.upper = std::min(interval.upper, -histogram.zeroThreshold);
  }
  return all;
}

tl::expected<Histogram, std::string>
histogramFromIntervals(double count, double sum, Intervals intervals) {
  for (size_t i = 0; i < intervals.size(); ++i) {
    const BucketInterval &interval = intervals[i];
    if (!(interval.lower < interval.upper) &&
        !(isZeroBucket(interval) && interval.upper == 0))
      return tl::unexpected<std::string>(
          "a bucket does not end above its start");
    if (i > 0 && intervals[i - 1].upper >= interval.upper)
      return tl::unexpected<std::string>(
          "the buckets are not in ascending order");
  }
  std::optional<Histogram> found = readLayout(intervals);
  if (!found)
    return tl::unexpected<std::string>("the buckets overlap, or fit no schema");
  found->isLayoutPartial = true;
  found->count = count;
  found->sum = sum;
  found->dropEmptyBuckets();
  return std::move(*found);
}

bool mayHaveCustomBuckets(const Histogram &histogram) {
  return histogram.isLayoutPartial && !histogram.hasCustomBuckets() &&
         histogram.schema <= 0 && histogram.zeroCount == 0 &&
         histogram.negative.empty() && !histogram.positive.empty();
}

Histogram withCustomBuckets(const Histogram &histogram) {
  Histogram out = *readCustom(bucketsOf(histogram));
  out.isLayoutPartial = true;
  out.count = histogram.count;
  out.sum = histogram.sum;
  return out;
}

} // namespace asap
