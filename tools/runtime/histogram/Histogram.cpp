#include "tools/runtime/histogram/Histogram.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <numbers>

namespace asap {
namespace {
constexpr int32_t finestCount = 1 << Histogram::maxSchema;

/// The finest schema's bounds in [1, 2). Each schema adds one between two of
/// the schema before, with the rounding that Prometheus's bounds have.
std::array<double, finestCount> findMantissas() {
  std::array<double, finestCount> mantissas{1};
  for (int32_t stride = finestCount / 2; stride > 0; stride /= 2) {
    double base = stride == finestCount / 2
                      ? std::nextafter(std::numbers::sqrt2, 0)
                      : std::exp2(double(stride) / finestCount);
    for (int32_t i = stride; i < finestCount; i += 2 * stride)
      mantissas[i] = mantissas[i - stride] * base;
  }
  return mantissas;
}

bool isSame(double a, double b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}
} // namespace

double Histogram::upperBound(int32_t index) const {
  if (hasCustomBuckets()) {
    if (index < 0)
      return -HUGE_VAL;
    return index < std::ssize(bounds) ? bounds[index] : HUGE_VAL;
  }
  static const std::array mantissas = findMantissas();
  int64_t finest = int64_t(index) << (maxSchema - schema);
  // 2^1024 is no float. The bucket after it is for infinite observations.
  if (finest == int64_t(DBL_MAX_EXP) * finestCount)
    return DBL_MAX;
  return std::scalbln(mantissas[finest & (finestCount - 1)],
                      finest >> maxSchema);
}

void Histogram::dropEmptyBuckets() {
  for (std::vector<Bucket> *side : {&positive, &negative})
    std::erase_if(*side, [](Bucket bucket) { return bucket.count == 0; });
}

size_t Histogram::bytes() const {
  return sizeof(Histogram) + bounds.capacity() * sizeof(double) +
         (positive.capacity() + negative.capacity()) * sizeof(Bucket);
}

bool Histogram::operator==(const Histogram &other) const {
  auto isSameBucket = [](Bucket a, Bucket b) {
    return a.index == b.index && isSame(a.count, b.count);
  };
  return hasLayoutOf(other) && isSame(count, other.count) &&
         isSame(sum, other.sum) && isSame(zeroCount, other.zeroCount) &&
         std::ranges::equal(positive, other.positive, isSameBucket) &&
         std::ranges::equal(negative, other.negative, isSameBucket);
}

} // namespace asap
