// Chooses the labels of a synthetic metric's series.

#ifndef ASAP_TOOLS_RUNTIME_DATA_SYNTHETICLABELS_H
#define ASAP_TOOLS_RUNTIME_DATA_SYNTHETICLABELS_H

#include "tools/runtime/data/Synthetic.h"

namespace asap {

/// A metric is exposed by a number of targets, each with one series for every
/// bucket. Metrics with the same facts get the same labels, so they join.
class SyntheticLabels {
public:
  explicit SyntheticLabels(const MetricSpec &metric);

  /// At least 1: with no selectors, all the series are one group.
  size_t selectorCount() const { return selectors.size(); }
  /// The buckets that `selector` picks. Just 0 if the metric is no histogram.
  const std::vector<size_t> &bucketsOf(size_t selector) const {
    return selectors[selector].buckets;
  }
  /// 1 if the metric is not a histogram.
  size_t bucketCount() const { return bounds.empty() ? 1 : bounds.size(); }

  /// A target that replaces another differs from it in one label.
  LabelSet labelsOf(size_t selector, int64_t target, size_t bucket,
                    bool isReplacement) const;
  /// Differs for each set of values that selectors force on a target's labels,
  /// and is 0 if `selector` forces none.
  uint64_t variantOf(size_t selector, int64_t target) const;

private:
  struct Dimension {
    std::string name;
    std::vector<std::string> values;
    /// The `values`, and then any more that a selector may need.
    std::vector<std::string> candidates;
  };
  /// For each dimension, the position of a candidate.
  using Values = std::vector<size_t>;
  struct Selector {
    /// For each dimension, whether each candidate passes.
    std::vector<std::vector<bool>> passes;
    std::vector<size_t> buckets, rivals;

    bool picks(const Values &values) const;
  };

  Selector describe(const SelectorSpec &spec) const;
  Values usualValues(int64_t target) const;
  Values valuesFor(const Selector &selector, int64_t target) const;

  std::string metricName;
  /// The label that tells targets apart. The facts say nothing about it.
  std::string identity = "instance";
  std::vector<Dimension> dimensions;
  std::vector<Selector> selectors;
  /// Values of `le`, increasing.
  std::vector<std::string> bounds;
  int64_t targets = 0;
};

/// SplitMix64's output for the `index`th step from `key`.
constexpr uint64_t mixBits(uint64_t key, uint64_t index) {
  uint64_t bits = key + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_DATA_SYNTHETICLABELS_H
