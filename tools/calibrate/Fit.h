// Fits the factors of a linear model to measurements of very different sizes.

#ifndef ASAP_TOOLS_CALIBRATE_FIT_H
#define ASAP_TOOLS_CALIBRATE_FIT_H

#include <span>
#include <vector>

namespace asap::calibrate {

struct Observation {
  /// What each unit cost adds to the prediction, at its starting value.
  std::vector<double> parts;
  /// What none of them explains.
  double rest = 0;
  double measured = 0;

  double predicted(std::span<const double> factors) const;
};

/// A positive factor for each part, which minimizes the squared logarithms of
/// predicted over measured. One that the observations say little about stays
/// near 1. There is at least one observation.
std::vector<double> fit(std::span<const Observation> observations);

} // namespace asap::calibrate

#endif // ASAP_TOOLS_CALIBRATE_FIT_H
