// Checks l1 and l2 guarantees, for series and tables alike: an item's estimated
// weight must be within error * (the norm of all the weights in its group).

#ifndef ASAP_TOOLS_CHECK_WEIGHTS_H
#define ASAP_TOOLS_CHECK_WEIGHTS_H

#include "tools/check/Comparison.h"

namespace asap::runtime {

inline bool isShareOfNorm(ErrorMetric metric) {
  return metric == ErrorMetric::L1 || metric == ErrorMetric::L2;
}

struct Weighed {
  /// Identifies the row: its labels or columns, except the weight.
  std::string name;
  double weight;
  /// Set only on true weights: the row's group for a top-k, and its group's
  /// norm for a frequency.
  std::string group = {};
  double norm = 0;
  /// Whether a weight of NaN ranks first, as SQL's NaN does. PromQL's ranks
  /// last, and so does NULL.
  bool isNaNFirst = false;
};

/// `all` has every item's true weight. `found` must have k items of each group,
/// or all that it has, each within the error if it `hasScores`; and no item
/// that it leaves out may beat one of them by more than twice the error. Rows
/// that have one name are paired in order of weight. The norm is that of the
/// finite weights.
Comparison compareTopK(std::vector<Weighed> found, std::vector<Weighed> all,
                       size_t k, const Guarantee &guarantee,
                       bool hasScores = true);

/// `found` must have each row of `exact`, within the error.
Comparison compareFrequencies(std::vector<Weighed> found,
                              std::vector<Weighed> exact,
                              const Guarantee &guarantee);

} // namespace asap::runtime

#endif // ASAP_TOOLS_CHECK_WEIGHTS_H
