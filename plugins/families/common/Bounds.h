// What the approximate families' sizing and bounds have in common.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_BOUNDS_H
#define ASAP_PLUGINS_FAMILIES_COMMON_BOUNDS_H

#include "plugins/sdk/FamilyWrapper.h"

#include <cmath>

namespace asap::common {

// The facts that a bound may be missing.
inline constexpr const char *needsNonNegative =
    "the weights are not known to be non-negative: declare the source's range";
inline constexpr const char *needsDistinct =
    "the greatest number of distinct items is not known: declare the source's "
    "max_distinct";
inline constexpr const char *needsMeasurement =
    "its error is not known without a measured accuracy model";

constexpr AsapParameter sizeParameter(const char *name, double min,
                                      double max) {
  return sdk::integerParameter(name, min, max, sdk::MoreAccurate::WhenLarger);
}

inline void requireError(double error) {
  if (!(error > 0))
    throw std::runtime_error("error must be above 0");
}

inline void requireRandomizedTarget(double error, double failure) {
  if (!(failure > 0))
    throw std::runtime_error("it is randomized, so failure must be above 0");
  requireError(error);
}

/// Binary search: the least number for which `holds` is true, at most `high`.
template <typename Holds>
double leastReal(double low, double high, Holds holds) {
  for (int step = 0; step < 64; ++step) {
    double middle = (low + high) / 2;
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

/// The least value of an integer parameter for which `meets` is true.
template <typename Meets>
double leastSize(const AsapParameter &parameter, Meets meets) {
  double low = parameter.min, high = parameter.max;
  if (!meets(high))
    throw std::runtime_error(std::string(parameter.name) + " would be above " +
                             std::to_string(static_cast<uint64_t>(high)));
  while (low < high) {
    double middle = std::floor((low + high) / 2);
    if (meets(middle))
      high = middle;
    else
      low = middle + 1;
  }
  return high;
}

/// The relative error of an estimate whose reciprocal is normal, with this
/// relative standard deviation.
inline double reciprocalNormalError(double deviation, double failure) {
  double spread = deviation * leastReal(0, 40, [&](double z) {
                    return std::erfc(z / std::sqrt(2.0)) <= failure;
                  });
  return failure > 0 && spread < 1 ? spread / (1 - spread) : INFINITY;
}

/// For a statistic that only a deployment's measurements can vouch for.
inline void setMeasured(AsapBound &bound) {
  bound.evidence = AsapEvidenceMeasured;
  bound.unknown = needsMeasurement;
}

/// The most items that `rows` rows can have.
inline double distinctAmong(double rows, const AsapPromises &promises) {
  return std::min(rows, promises.maxDistinct);
}

/// The bytes of a state that lives on the heap, before what it points to.
template <typename State>
constexpr double baseBytes = sizeof(sdk::Slot<State>) + sizeof(State);

/// The answer of a count over no rows: 0 in SQL, and otherwise no row.
inline void addZeroCount(const AsapRead &read, sdk::Output &out) {
  if (read.language == AsapLanguageSQL)
    out.add(0);
}

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_BOUNDS_H
