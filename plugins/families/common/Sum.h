// Neumaier's compensated sum, which is also what Prometheus computes.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_SUM_H
#define ASAP_PLUGINS_FAMILIES_COMMON_SUM_H

#include <cmath>

namespace asap::common {

struct Sum {
  double sum = 0;
  /// What rounding took from `sum`. Meaningless once that is not finite.
  double lost = 0;

  void add(double value) {
    double total = sum + value;
    double absorbed = total - sum;
    double error = (sum - (total - absorbed)) + (value - absorbed);
    // The form above needs no comparison, but can overflow before `total`.
    if (!std::isfinite(error)) [[unlikely]]
      error = std::abs(sum) >= std::abs(value) ? (sum - total) + value
                                               : (value - total) + sum;
    lost += error;
    sum = total;
  }
};

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_SUM_H
