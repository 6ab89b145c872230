// What a metric's samples show of its interval and its type.

#ifndef ASAP_TOOLS_FACTS_SAMPLING_H
#define ASAP_TOOLS_FACTS_SAMPLING_H

#include "dialects/pre/Duration.h"
#include "tools/facts/Facts.h"
#include "tools/runtime/data/SampleSource.h"

#include <cmath>

namespace asap::facts {

/// How long Prometheus by default takes a series to outlive its last sample.
inline constexpr int64_t lookback = 5 * msPerMinute;

/// Under `distinct`, `value` means the samples' values and not a label.
inline bool isCountable(std::string_view label) {
  return label != metricNameLabel && label != "value";
}

/// The type that an exporter declares for each family of metrics.
using Declarations = std::map<std::string, std::string>;

/// The families that could declare `metric`: itself, and its name without a
/// suffix such as `_total`.
std::vector<std::string> familiesOf(llvm::StringRef metric);
/// Whether it ends in `_total`, `_bucket` or `_count`.
bool isNamedAsCounter(llvm::StringRef metric);
/// `counter`, `gauge`, or empty if nothing says.
llvm::StringRef declaredType(llvm::StringRef metric,
                             const Declarations &declarations);

class Sampling {
public:
  /// Takes all the samples of one series.
  void add(SampleRun samples);

  /// The usual time between a series' samples, if any has two.
  std::optional<int64_t> interval() const;
  /// Sets the interval and the type.
  void describe(Source &source, const Declarations &declarations) const;

  /// Of the values that are numbers.
  double least = INFINITY, greatest = -INFINITY;

private:
  /// The median of each series.
  std::vector<int64_t> intervals;
  uint64_t rises = 0, falls = 0;
};

} // namespace asap::facts

#endif // ASAP_TOOLS_FACTS_SAMPLING_H
