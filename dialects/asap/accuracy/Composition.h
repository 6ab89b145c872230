// Propagates the error of estimates up through exact operators. Budgets are
// split by running this on trial errors, so the two cannot disagree.

#ifndef ASAP_DIALECTS_ASAP_ACCURACY_COMPOSITION_H
#define ASAP_DIALECTS_ASAP_ACCURACY_COMPOSITION_H

#include "dialects/asap/Ops.h"
#include "dialects/asap/accuracy/ErrorArithmetic.h"
#include "llvm/ADT/MapVector.h"
#include <cmath>

namespace asap {

/// What is uncertain about one op's result.
struct Uncertainty {
  enum class Rows {
    Exact,
    /// They are an estimated top-k.
    TopK,
    /// They were picked or ordered by comparing estimates.
    Compared
  };
  /// How many of one estimating op's values an output value depends on. Their
  /// failure probabilities add up.
  struct Reliance {
    /// Whether it depends on all the values of an evaluation, as a sum does.
    bool onAll = false;
    /// The evaluations that it depends on: more than 1 under a subquery.
    double times = 1;
    /// The most values in one evaluation, given the sources' promises.
    double outputs = INFINITY;

    double count(bool wholeResult) const {
      return (onAll || wholeResult ? outputs : 1) * times;
    }
  };

  /// The columns that are estimates.
  llvm::SmallMapVector<pre::ColumnAttr, ValueError, 1> columns;
  Rows rows = Rows::Exact;
  /// The error of the values that were compared to pick or order the rows.
  ValueError compared;
  /// The ops that the errors come from.
  llvm::SmallMapVector<mlir::Operation *, Reliance, 1> sources;
  /// The most rows that there can be.
  double mostRows = INFINITY;
  /// If not empty, why no bound holds.
  std::string unknown;

  bool isExact() const { return sources.empty(); }
  /// One error that covers every column and comparison.
  Derived worst() const;
};

/// `sourceAt` says what an op's own error is, or gives nothing for an op that
/// adds none. `tolerant` allows comparisons of estimates.
Uncertainty compose(
    mlir::Value value, bool tolerant,
    llvm::function_ref<std::optional<Uncertainty>(mlir::Operation *)> sourceAt);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_ACCURACY_COMPOSITION_H
