// Measures of one series over a window, computed from its raw samples. They
// share no code with the summary families, so each can check the other.

#ifndef ASAP_TOOLS_RUNTIME_MATH_RANGEFUNCTIONS_H
#define ASAP_TOOLS_RUNTIME_MATH_RANGEFUNCTIONS_H

#include "dialects/catalog/Semantics.h"
#include "tools/runtime/math/SampleValue.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace asap::runtime {

/// A view of consecutive samples of one series, without stale markers.
struct Samples {
  std::span<const int64_t> times;
  std::span<const double> values;
  /// Empty, or with an entry for each sample, which is null for a float.
  std::span<const HistogramPtr> histograms;

  size_t size() const { return times.size(); }
  bool empty() const { return times.empty(); }
  Samples slice(size_t from, size_t to) const {
    return {times.subspan(from, to - from), values.subspan(from, to - from),
            histograms.empty() ? histograms
                               : histograms.subspan(from, to - from)};
  }
};

/// What a measure may read besides the samples.
struct RangeCall {
  /// The window is (start, end], or in Prometheus 2 [start, end].
  int64_t start, end;
  /// The evaluation time, which an offset sets apart from `end`.
  int64_t time;
  std::span<const double> arguments;
  Semantics semantics;
};

/// Takes at least one sample. Gives nothing when it needs more.
struct RangeFunction {
  using OfFloats = std::optional<double> (*)(Samples, const RangeCall &);
  using OfMixed = std::optional<SampleValue> (*)(Samples, const RangeCall &);

  OfFloats ofFloats = nullptr;
  /// For a window that holds a native histogram. Null if it skips those.
  OfMixed ofMixed = nullptr;

  explicit operator bool() const { return ofFloats; }
  /// Takes only floats.
  std::optional<double> operator()(Samples samples,
                                   const RangeCall &call) const {
    return ofFloats(samples, call);
  }
  std::optional<SampleValue> ofAny(Samples samples,
                                   const RangeCall &call) const;
};

/// Empty if no measure has this name.
RangeFunction findRangeFunction(std::string_view measure);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_MATH_RANGEFUNCTIONS_H
