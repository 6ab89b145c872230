#include "tools/runtime/exec/metricsql/Buckets.h"

#include "dialects/support/Number.h"
#include "tools/runtime/math/Accumulators.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace asap::runtime {

std::optional<BucketBounds> readBounds(const LabelSet &labels) {
  llvm::StringRef range = labelValue(labels, "vmrange");
  auto [from, to] = range.split("...");
  std::optional<double> lower = parseDouble(from);
  std::optional<double> upper =
      range.empty() ? parseDouble(labelValue(labels, "le")) : parseDouble(to);
  if (!upper || std::isnan(*upper) || (!range.empty() && !lower))
    return std::nullopt;
  return BucketBounds{lower, *upper};
}

void Histogram::add(const BucketBounds &bounds, double count, bool isUsed) {
  if (bounds.lower)
    ranges.push_back({*bounds.lower, bounds.upper, count, isUsed});
  else
    buckets.push_back({bounds.upper, count});
}

void Histogram::accumulateRanges() {
  std::ranges::sort(ranges, {}, &Range::upper);
  double reached = 0, total = 0;
  for (const Range &range : ranges) {
    // An unused range is left out, and the next then begins where the last
    // used one ended.
    if (range.isUsed) {
      if (range.lower != reached)
        buckets.push_back({range.lower, total});
      total += range.count > 0 ? range.count : 0;
      buckets.push_back({range.upper, total});
    }
    reached = range.upper;
  }
  if (!ranges.empty() && reached != infinity)
    buckets.push_back({infinity, total});
}

void Histogram::repair() {
  accumulateRanges();
  std::ranges::sort(buckets, {}, &Bucket::bound);
  std::vector<Bucket> merged;
  for (const Bucket &bucket : buckets)
    if (!merged.empty() && merged.back().bound == bucket.bound)
      merged.back().count += bucket.count;
    else
      merged.push_back(bucket);
  buckets = std::move(merged);

  // A count that is missing or too high takes that of the bucket above.
  double above = notANumber;
  for (const Bucket &bucket : buckets)
    above = std::isnan(bucket.count) ? above : bucket.count;
  for (Bucket &bucket : llvm::reverse(buckets))
    above = bucket.count = bucket.count < above ? bucket.count : above;
}

double Histogram::quantile(double q) {
  repair();
  if (std::isnan(q) || buckets.empty() || buckets.back().count == 0)
    return notANumber;
  if (q < 0 || q > 1)
    return std::copysign(infinity, q);
  double rank = q * buckets.back().count;
  Bucket below{0, 0};
  for (const Bucket &bucket : buckets) {
    if (bucket.count <= 0 || bucket.count < rank)
      below = {bucket.bound, std::max(bucket.count, 0.0)};
    else if (std::isinf(bucket.bound))
      break;
    else
      return below.bound + (bucket.bound - below.bound) * (rank - below.count) /
                               (bucket.count - below.count);
  }
  for (const Bucket &bucket : llvm::reverse(buckets))
    if (!std::isinf(bucket.bound))
      return bucket.bound;
  return notANumber;
}

double Histogram::share(double limit) {
  repair();
  if (std::isnan(limit) || buckets.empty())
    return notANumber;
  if (limit < 0)
    return 0;
  auto holder = std::ranges::upper_bound(buckets, limit, {}, &Bucket::bound);
  if (holder == buckets.end())
    return 1;
  Bucket below = holder == buckets.begin() ? Bucket{0, 0} : holder[-1];
  double total = buckets.back().count;
  if (holder->bound == infinity || below.bound == limit)
    return below.count / total;
  return below.count / total + (holder->count - below.count) / total *
                                   (limit - below.bound) /
                                   (holder->bound - below.bound);
}

} // namespace asap::runtime
