#include "tools/runtime/math/Quantiles.h"

#include "tools/runtime/math/Accumulators.h"

#include <algorithm>
#include <optional>

namespace asap::runtime {
namespace {

std::optional<double> answerOutsideUnitRange(double q) {
  if (q >= 0 && q <= 1)
    return std::nullopt;
  return std::isnan(q) ? notANumber : std::copysign(infinity, q);
}

/// The values at `rank` and the rank after it, or the same twice at the end.
std::pair<double, double> selectPair(std::vector<double> &values, size_t rank) {
  auto at = values.begin() + rank;
  std::nth_element(values.begin(), at, values.end());
  return {*at, at + 1 == values.end()
                   ? *at
                   : *std::min_element(at + 1, values.end())};
}

/// Floyd and Rivest's idea: a small sample brackets the rank, so that one pass
/// without branches leaves few values to select from. Fails if the bracket
/// misses or a value is NaN.
std::optional<std::pair<double, double>>
selectPairBySampling(std::span<const double> values, size_t rank) {
  size_t sampleSize = std::min<size_t>(values.size() / 10, 512);
  if (sampleSize < 64)
    return std::nullopt;
  thread_local std::vector<double> kept;
  kept.clear();
  for (size_t i = 0; i < sampleSize; ++i)
    kept.push_back(values[i * values.size() / sampleSize]);
  if (std::ranges::any_of(kept, [](double x) { return std::isnan(x); }))
    return std::nullopt;
  double share = double(rank) / values.size();
  double margin = 3 * std::sqrt(sampleSize * share * (1 - share)) + 3;
  double from = share * sampleSize - margin, to = share * sampleSize + margin;
  double low = from < 0 ? -infinity : selectPair(kept, from).first;
  double high = to >= sampleSize ? infinity : selectPair(kept, to).first;

  thread_local std::vector<double> inside;
  inside.resize(std::max(inside.size(), values.size()));
  size_t notBelow = 0, notAbove = 0, count = 0;
  double *out = inside.data();
  for (double x : values) {
    out[count] = x;
    size_t fromLow = x >= low, toHigh = x <= high;
    count += fromLow & toHigh;
    notBelow += fromLow;
    notAbove += toHigh;
  }
  size_t below = notAbove - count;
  if (below + notBelow != values.size() || rank < below ||
      std::min(rank + 1, values.size() - 1) >= notAbove)
    return std::nullopt;
  kept.assign(out, out + count);
  return selectPair(kept, rank - below);
}

std::pair<double, double> valuesAtRank(std::span<const double> values,
                                       size_t rank) {
  if (auto pair = selectPairBySampling(values, rank))
    return *pair;
  thread_local std::vector<double> numbers;
  numbers.assign(values.begin(), values.end());
  size_t skipped =
      std::erase_if(numbers, [](double x) { return std::isnan(x); });
  if (rank < skipped)
    return {notANumber, notANumber};
  return selectPair(numbers, rank - skipped);
}

/// Sorts the buckets and adds up those with one bound, such as "1" and "1.0".
/// Returns whether the last bound is +Inf, as a complete histogram's is.
bool putInOrder(std::vector<Bucket> &buckets) {
  std::ranges::sort(buckets, [](const Bucket &a, const Bucket &b) {
    return a.bound < b.bound || (std::isnan(a.bound) && !std::isnan(b.bound));
  });
  size_t last = 0;
  for (size_t i = 1; i < buckets.size(); ++i) {
    if (buckets[i].bound == buckets[last].bound)
      buckets[last].count += buckets[i].count;
    else
      buckets[++last] = buckets[i];
  }
  buckets.resize(last + 1);
  return buckets.back().bound == infinity;
}

thread_local size_t repairedBuckets = 0;

/// Flattens decreases, and increases so small that they are only rounding.
void makeMonotonic(std::vector<Bucket> &buckets) {
  constexpr double tolerance = 1e-12;
  for (size_t i = 1; i < buckets.size(); ++i) {
    double before = buckets[i - 1].count, &count = buckets[i].count;
    double rounding = tolerance * (std::abs(count) + std::abs(before));
    repairedBuckets += count < before && !(before - count < rounding);
    if (count < before || count - before < rounding)
      count = before;
  }
}

/// How many observations are at most `x`. A bucket that is open at either end
/// has them all at its infinite end.
double observationsUpTo(double x, const std::vector<Bucket> &buckets) {
  double total = buckets.back().count;
  Bucket before{buckets.front().bound > 0 ? 0 : -infinity, 0};
  for (const Bucket &bucket : buckets) {
    if (x <= before.bound)
      return std::min(before.count, total);
    if (x < bucket.bound) {
      if (before.bound == -infinity)
        return std::min(bucket.count, total);
      return std::min(before.count + (bucket.count - before.count) *
                                         (x - before.bound) /
                                         (bucket.bound - before.bound),
                      total);
    }
    before = bucket;
  }
  return total;
}

} // namespace

double quantile(double q, std::span<const double> values) {
  if (auto answer = answerOutsideUnitRange(q))
    return *answer;
  double rank = q * double(values.size() - 1);
  double weight = rank - std::floor(rank);
  auto [lower, upper] = valuesAtRank(values, size_t(rank));
  return lower * (1 - weight) + upper * weight;
}

double medianAbsoluteDeviation(std::span<const double> values) {
  if (std::ranges::any_of(values, [](double x) { return std::isnan(x); }))
    return notANumber;
  double median = quantile(0.5, values);
  std::vector<double> distances(values.begin(), values.end());
  for (double &x : distances)
    x = std::abs(x - median);
  return quantile(0.5, distances);
}

size_t countRepairedBuckets() { return repairedBuckets; }

double bucketQuantile(double q, std::vector<Bucket> &buckets) {
  if (auto answer = answerOutsideUnitRange(q))
    return *answer;
  if (!putInOrder(buckets) || buckets.size() < 2)
    return notANumber;
  makeMonotonic(buckets);
  if (buckets.back().count == 0)
    return notANumber;
  double rank = q * buckets.back().count;
  auto open = buckets.end() - 1;
  auto found =
      std::partition_point(buckets.begin(), open, [&](const Bucket &bucket) {
        return !(bucket.count >= rank);
      });
  if (found == open)
    return open[-1].bound;
  if (found == buckets.begin() && found->bound <= 0)
    return found->bound;
  Bucket before = found == buckets.begin() ? Bucket{0, 0} : found[-1];
  return before.bound +
         (found->bound - before.bound) *
             ((rank - before.count) / (found->count - before.count));
}

double bucketFraction(double lower, double upper,
                      std::vector<Bucket> &buckets) {
  if (!putInOrder(buckets) || buckets.back().count == 0 || std::isnan(lower) ||
      std::isnan(upper))
    return notANumber;
  if (lower >= upper)
    return 0;
  return (observationsUpTo(upper, buckets) - observationsUpTo(lower, buckets)) /
         buckets.back().count;
}

} // namespace asap::runtime
