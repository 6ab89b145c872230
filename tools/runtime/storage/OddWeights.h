// Odd weights are those that a top-k sketch cannot take, such as NaN. They are
// kept beside its states, and added back when the top-k is read. The native
// histograms of a group of series, which no family takes, are kept so too.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_ODDWEIGHTS_H
#define ASAP_TOOLS_RUNTIME_STORAGE_ODDWEIGHTS_H

#include "plugins/host/Family.h"
#include "tools/runtime/storage/Labels.h"

namespace asap::runtime {

struct OddWeight {
  LabelId group, item;
  double weight;
  HistogramPtr histogram;

  /// NaN equals itself here.
  bool operator==(const OddWeight &other) const {
    return group == other.group && item == other.item &&
           std::is_eq(std::strong_order(weight, other.weight));
  }
};

/// Whether a weight is odd: NaN, infinite, large enough to overflow a sum, or
/// negative where the family forbids that.
class OddWeightTest {
public:
  explicit OddWeightTest(const Family &family)
      : ranks(family.answers("topk")),
        least(family.needsNonNegativeWeights() ? 0 : -greatest) {}

  bool operator()(double weight) const {
    return ranks && !(weight >= least && weight <= greatest);
  }

private:
  /// 2^64 of these still have a finite sum.
  static constexpr double greatest = 0x1p900;
  bool ranks;
  double least;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_ODDWEIGHTS_H
