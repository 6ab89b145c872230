// Fits the factors of a linear model to measurements of very different sizes.

#ifndef ASAP_TOOLS_CALIBRATE_FIT_H
#define ASAP_TOOLS_CALIBRATE_FIT_H

#include <span>
#include <vector>

namespace asap::calibrate {

struct Observation {
  /// What each unit cost adds to the prediction, at its starting value.
  std::vector<double> parts;
  /// The part of the prediction that depends on no unit cost.
  double rest = 0;
  double measured = 0;

  double predicted(std::span<const double> factors) const;
};

/// A positive factor for each part, minimizing the sum of log(predicted /
/// measured)^2. A factor that the observations barely constrain stays near 1.
/// `observations` must not be empty.
std::vector<double> fit(std::span<const Observation> observations);

} // namespace asap::calibrate

#endif // ASAP_TOOLS_CALIBRATE_FIT_H
