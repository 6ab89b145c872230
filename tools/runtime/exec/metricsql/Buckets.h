// Histograms as VictoriaMetrics reads them, from `le` or `vmrange` buckets.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_BUCKETS_H
#define ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_BUCKETS_H

#include "tools/runtime/math/Quantiles.h"
#include "tools/runtime/storage/Labels.h"

#include <optional>

namespace asap::runtime {

/// A bucket's range of values. Only a `vmrange` bucket has a `lower` bound.
struct BucketBounds {
  std::optional<double> lower;
  double upper;
};

/// Nothing if the series is not a bucket.
std::optional<BucketBounds> readBounds(const LabelSet &labels);

class Histogram {
public:
  /// `count` is NaN in a gap. `isUsed` says whether it is above 0 at any step.
  void add(const BucketBounds &bounds, double count, bool isUsed);

  /// Call only once, after the last `add`. NaN means no answer.
  double quantile(double q);
  /// The share of the values that are at most `limit`.
  double share(double limit);

private:
  struct Range {
    double lower, upper, count;
    bool isUsed;
  };

  void accumulateRanges();
  /// Leaves `buckets` in order, with counts that never fall.
  void repair();

  std::vector<Range> ranges;
  std::vector<Bucket> buckets;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_BUCKETS_H
