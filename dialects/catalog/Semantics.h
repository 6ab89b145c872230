// What PromQL means in one release of Prometheus, wherever releases differ.

#ifndef ASAP_DIALECTS_CATALOG_SEMANTICS_H
#define ASAP_DIALECTS_CATALOG_SEMANTICS_H

#include <string>
#include <string_view>
#include <tl/expected.hpp>

namespace asap {

struct Semantics {
  int major = 3, minor = 14;

  /// Reads `2.42`, `v3.5.1` or `3`, which is the newest.
  static tl::expected<Semantics, std::string> parse(std::string_view version);
  /// `version` is one that `parse` reads, or is empty for the newest.
  static Semantics of(std::string_view version) {
    return version.empty() ? Semantics() : *parse(version);
  }

  bool isBefore(int otherMajor, int otherMinor = 0) const {
    return major < otherMajor || (major == otherMajor && minor < otherMinor);
  }

  /// A range, the lookback and a subquery include their start.
  bool closesRanges() const { return isBefore(3); }
  bool dotMatchesNewline() const { return !isBefore(3); }
  /// Its name for `double_exponential_smoothing`.
  bool hasHoltWinters() const { return isBefore(3); }
  bool atan2KeepsName() const { return isBefore(2, 47); }
  /// `stddev` and `stdvar` of a group of one are 0, even if that is NaN.
  bool givesLoneValuesNoSpread() const { return isBefore(3); }
  /// Two matches that are ambiguous are no error if a comparison drops one.
  bool checksMatchesAfterFilter() const { return isBefore(3, 9); }
  /// `rate` cuts the gap before a window's first sample to where the counter
  /// was 0, and only then asks whether the gap is too long to extrapolate over.
  bool cutsGapAtZeroFirst() const { return isBefore(2, 51); }

  /// Otherwise a quantile is interpolated linearly in every bucket.
  bool interpolatesExponentially() const { return !isBefore(3); }
  /// `rate` is not coarsened by a first sample that a reset follows at once.
  bool skipsLayoutBeforeReset() const { return !isBefore(3, 3); }
  /// `rate` does not extrapolate a native histogram's count below 0.
  bool stopsHistogramsAtZero() const { return !isBefore(3, 6); }
  /// Histograms with different custom buckets add up over their common bounds.
  bool reconcilesCustomBuckets() const { return !isBefore(3, 8); }
};

} // namespace asap

#endif // ASAP_DIALECTS_CATALOG_SEMANTICS_H
