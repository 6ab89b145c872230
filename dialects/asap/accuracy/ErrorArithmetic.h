// The error of a number that is computed from numbers with errors.

#ifndef ASAP_DIALECTS_ASAP_ACCURACY_ERRORARITHMETIC_H
#define ASAP_DIALECTS_ASAP_ACCURACY_ERRORARITHMETIC_H

#include "dialects/pre/Attributes.h"

namespace asap {

struct ValueError {
  ErrorMetric metric = ErrorMetric::Exact;
  double error = 0;
  /// The true value is known to be at least 0.
  bool nonNegative = false;
  /// Its value, if it is a constant.
  std::optional<double> constant;

  bool isExact() const { return metric == ErrorMetric::Exact; }
};

/// An error, or why there is no bound on it.
using Derived = tl::expected<ValueError, std::string>;

/// Fails for a metric, such as rank, that says nothing of how far off a value
/// is.
Derived expectValueMetric(const ValueError &error);

/// An error that covers both `a` and `b`.
Derived either(const ValueError &a, const ValueError &b);
Derived arithmetic(pre::BinaryOperator op, const ValueError &a,
                   const ValueError &b);
/// The error of `measure` over at most `count` values that each have `error`.
Derived reduced(llvm::StringRef measure, const ValueError &error, double count);

/// `leaf` gives the error of each column and `scalar(n)`.
Derived errorOf(pre::ExprAttr expr,
                llvm::function_ref<Derived(pre::ExprAttr)> leaf);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_ACCURACY_ERRORARITHMETIC_H
