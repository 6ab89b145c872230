#include "tools/calibrate/Fit.h"

#include <cmath>
#include <numeric>

namespace asap::calibrate {

double Observation::predicted(std::span<const double> factors) const {
  return std::inner_product(parts.begin(), parts.end(), factors.begin(), rest);
}

static double misfit(std::span<const Observation> observations,
                     std::span<const double> factors) {
  /// What a factor's own distance from 1 counts for, beside one observation.
  constexpr double priorWeight = 0.03;
  double total = 0;
  for (const Observation &seen : observations)
    total += std::pow(std::log(seen.predicted(factors) / seen.measured), 2);
  for (double factor : factors)
    total += priorWeight * std::pow(std::log(factor), 2);
  return total;
}

std::vector<double> fit(std::span<const Observation> observations) {
  std::vector<double> factors(observations[0].parts.size(), 1);
  double least = misfit(observations, factors);
  // Each factor moves in turn while that helps, in ever smaller steps.
  for (double step = 2; step > 1.001;) {
    double before = least;
    for (double &factor : factors)
      for (double change : {step, 1 / step}) {
        factor *= change;
        if (double tried = misfit(observations, factors); tried < least)
          least = tried;
        else
          factor /= change;
      }
    if (least > before - 1e-9)
      step = std::sqrt(step);
  }
  return factors;
}

} // namespace asap::calibrate
