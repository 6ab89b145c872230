// Compares the result of an evaluation with that of the query as written, under
// the guarantee that the plan gave.

#ifndef ASAP_TOOLS_CHECK_COMPARISON_H
#define ASAP_TOOLS_CHECK_COMPARISON_H

#include "plugins/host/Family.h"
#include "tools/runtime/Runtime.h"

namespace asap::runtime {

struct Guarantee {
  ErrorMetric metric = ErrorMetric::Exact;
  double error = 0;
  /// The probability that a value misses.
  double failure = 0;

  /// If set, a value that only one side has is excused when it is within the
  /// error of one of `thresholds`, or always if `thresholds` is empty.
  bool tolerant = false;
  std::vector<double> thresholds;

  bool allows(double observed) const;
};

/// A quantile query as written, but with q - error and with q + error.
struct RankBounds {
  double error;
  const Evaluation *lower, *upper;
};

struct Comparison {
  uint64_t values = 0;
  /// Values outside the guarantee, `unmatched` ones included.
  uint64_t misses = 0;
  /// Values that only one side has. No failure probability excuses these.
  uint64_t unmatched = 0;
  /// The greatest error of a matched value, in the guarantee's metric; relative
  /// for an exact one. It is infinite if a number stood for NaN, an infinity
  /// or, relatively, 0. A rank error is rounded up to that of the narrowest
  /// bounds that hold the value, and is 1 outside them all.
  double worstError = 0;
  /// A description of the first miss; empty if there is none.
  std::string firstMiss;

  /// Evaluations whose series are right, but not in the order asked for. Each
  /// is also unmatched.
  uint64_t misordered = 0;

  /// Results that differ as a whole, and stand for `count` values.
  static Comparison mismatch(std::string how, uint64_t count = 1) {
    return {count, count, count, 0, std::move(how)};
  }

  Comparison &operator+=(const Comparison &other);
};

/// Whether two values differ by no more than another order of summing would
/// make them. NaN equals NaN.
bool equalUpToRounding(double a, double b);

/// Whether two errors have one cause. A message may go on, after a colon, a
/// comma or a brace, to the first row or series that happened to fail.
bool failAlike(std::string_view a, std::string_view b);

/// The order that a query asks of its series.
enum class SeriesOrder { Any, Ascending, Descending, ByLabels };

/// Finds no miss if `result` is in that order. Series with equal values may
/// swap.
Comparison compareOrder(const Evaluation &result, const Evaluation &reference,
                        SeriesOrder order);

/// The order of series is ignored. A rank guarantee needs `bounds`, narrowest
/// first, with its own error among them.
Comparison compare(const Evaluation &result, const Evaluation &reference,
                   const Guarantee &guarantee = {},
                   std::span<const RankBounds> bounds = {});

} // namespace asap::runtime

#endif // ASAP_TOOLS_CHECK_COMPARISON_H
