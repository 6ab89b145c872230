// A native histogram: the value of a sample that is not a float.

#ifndef ASAP_TOOLS_RUNTIME_HISTOGRAM_HISTOGRAM_H
#define ASAP_TOOLS_RUNTIME_HISTOGRAM_HISTOGRAM_H

#include <cstdint>
#include <memory>
#include <vector>

namespace asap {

/// With a `schema` s from -4 to 8, positive bucket i holds the observations in
/// (b^(i-1), b^i], where b = 2^(2^-s), and negative bucket i mirrors it. With
/// custom buckets, positive bucket i holds (bounds[i-1], bounds[i]], and the
/// first and the last reach to infinity.
struct Histogram {
  struct Bucket {
    int32_t index;
    double count;
  };
  static constexpr int32_t minSchema = -4, maxSchema = 8, customSchema = -53;

  int32_t schema = 0;
  /// It was read from a list of the buckets that are not empty, as the query
  /// API gives. Then `bounds` lacks the others, and a histogram with no bucket
  /// or no zero count does not know its schema or its zero threshold.
  bool isLayoutPartial = false;
  double count = 0, sum = 0;
  /// The zero bucket holds [-zeroThreshold, zeroThreshold].
  double zeroThreshold = 0, zeroCount = 0;
  /// By ascending index. No count is 0.
  std::vector<Bucket> positive, negative;
  /// Finite and ascending.
  std::vector<double> bounds;

  bool hasCustomBuckets() const { return schema == customSchema; }
  /// Where positive bucket `index` ends, and the next one starts.
  double upperBound(int32_t index) const;
  bool hasLayoutOf(const Histogram &other) const {
    return schema == other.schema && zeroThreshold == other.zeroThreshold &&
           bounds == other.bounds;
  }
  void dropEmptyBuckets();
  /// The memory that it takes.
  size_t bytes() const;

  /// The same layout and the same numbers. NaN equals itself here.
  bool operator==(const Histogram &other) const;
};

using HistogramPtr = std::shared_ptr<const Histogram>;

inline HistogramPtr shareHistogram(Histogram histogram) {
  return std::make_shared<const Histogram>(std::move(histogram));
}

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_HISTOGRAM_HISTOGRAM_H
