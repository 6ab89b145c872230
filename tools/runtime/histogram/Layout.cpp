#include "tools/runtime/histogram/Layout.h"

#include "tools/runtime/histogram/Intervals.h"

#include <algorithm>
#include <iterator>

namespace asap {
namespace {
using Buckets = std::vector<Histogram::Bucket>;

/// `newIndex` never falls. Buckets that it gives the same index are added up.
template <typename NewIndex>
void renumber(Buckets &buckets, NewIndex newIndex) {
  size_t kept = 0;
  for (auto [old, count] : buckets) {
    int32_t index = newIndex(old);
    if (kept > 0 && buckets[kept - 1].index == index)
      buckets[kept - 1].count += count;
    else
      buckets[kept++] = {index, count};
  }
  buckets.resize(kept);
}

void lowerSchema(Histogram &histogram, int32_t schema) {
  int32_t halvings = histogram.schema - schema;
  for (Buckets *side : {&histogram.positive, &histogram.negative})
    renumber(*side,
             [&](int32_t index) { return ((index - 1) >> halvings) + 1; });
  histogram.schema = schema;
}

/// Each bucket must lie within one of the new ones.
void setBounds(Histogram &histogram, std::vector<double> bounds) {
  renumber(histogram.positive, [&](int32_t index) {
    return std::ranges::lower_bound(bounds, histogram.upperBound(index)) -
           bounds.begin();
  });
  histogram.bounds = std::move(bounds);
}

/// A bucket that holds the threshold joins the zero bucket whole, and so the
/// threshold may end up higher than asked.
void widenZeroBucket(Histogram &histogram, double threshold) {
  while (histogram.zeroThreshold < threshold) {
    histogram.zeroThreshold = threshold;
    for (Buckets *side : {&histogram.positive, &histogram.negative}) {
      auto bucket = side->begin();
      for (; bucket != side->end() &&
             histogram.upperBound(bucket->index - 1) < threshold;
           ++bucket) {
        histogram.zeroCount += bucket->count;
        threshold = std::max(threshold, histogram.upperBound(bucket->index));
      }
      side->erase(side->begin(), bucket);
    }
  }
}

bool splitsBucket(const Histogram &histogram, double bound) {
  auto next = std::ranges::lower_bound(histogram.bounds, bound);
  return (next == histogram.bounds.end() || *next != bound) &&
         std::ranges::binary_search(histogram.positive,
                                    int32_t(next - histogram.bounds.begin()),
                                    {}, &Histogram::Bucket::index);
}

void borrowBounds(Histogram &partial, const Histogram &other) {
  std::vector<double> bounds;
  std::ranges::set_union(partial.bounds, other.bounds,
                         std::back_inserter(bounds));
  std::erase_if(bounds,
                [&](double bound) { return splitsBucket(partial, bound); });
  setBounds(partial, std::move(bounds));
}

void completeLayout(Histogram &partial, const Histogram &other) {
  if (!partial.isLayoutPartial)
    return;
  if (partial.positive.empty() && partial.negative.empty() &&
      (partial.zeroCount == 0 || !other.hasCustomBuckets())) {
    partial.schema = other.schema;
    partial.bounds = other.bounds;
  }
  if (other.hasCustomBuckets() && mayHaveCustomBuckets(partial))
    partial = withCustomBuckets(partial);
  if (partial.hasCustomBuckets() && other.hasCustomBuckets())
    borrowBounds(partial, other);
  auto clearsThreshold = [&](const Buckets &side) {
    return side.empty() ||
           partial.upperBound(side.front().index) > other.zeroThreshold;
  };
  if (partial.zeroCount == 0 && partial.zeroThreshold == 0 &&
      !partial.hasCustomBuckets() && clearsThreshold(partial.positive) &&
      clearsThreshold(partial.negative))
    partial.zeroThreshold = other.zeroThreshold;
}
} // namespace

void completeLayouts(Histogram &a, Histogram &b) {
  completeLayout(a, b);
  completeLayout(b, a);
  // `b` may only now have turned out to have custom buckets.
  completeLayout(a, b);
}

bool alignLayouts(Histogram &a, Histogram &b, Semantics semantics) {
  completeLayouts(a, b);
  if (a.hasCustomBuckets() != b.hasCustomBuckets())
    return false;
  if (a.bounds != b.bounds) {
    if (!semantics.reconcilesCustomBuckets())
      return false;
    std::vector<double> common;
    std::ranges::set_intersection(a.bounds, b.bounds,
                                  std::back_inserter(common));
    setBounds(a, common);
    setBounds(b, std::move(common));
  }
  while (a.zeroThreshold != b.zeroThreshold) {
    widenZeroBucket(a, b.zeroThreshold);
    widenZeroBucket(b, a.zeroThreshold);
  }
  if (a.schema != b.schema)
    lowerSchema(a.schema > b.schema ? a : b, std::min(a.schema, b.schema));
  return true;
}

} // namespace asap
