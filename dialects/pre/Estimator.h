// The size of an op's result, and what an op may ask in order to estimate it.

#ifndef ASAP_DIALECTS_PRE_ESTIMATOR_H
#define ASAP_DIALECTS_PRE_ESTIMATOR_H

#include "dialects/pre/Ops.h"

namespace asap {

/// The share of rows that meet a condition of which no fact tells.
inline constexpr double unknownShare = 0.5;

struct Estimate {
  /// The number of series, of states, or of a relation's rows.
  double count = 1;
  /// The rows in each series' window, or in each state.
  double rowsEach = 1;
  /// The total rate at which the source rows arrive.
  double rowsPerMs = 0;
  /// Where its labels or columns come from, if that is known.
  pre::SourceOp source;
  /// A column that holds the time, rounded down to a multiple of `bucketMs`.
  pre::ColumnAttr bucket;
  double bucketMs = 0;
  /// The rows that a table's scan reads, divided by the rows that it keeps.
  double readEach = 1;
  /// How many different values a relation's columns have, where facts tell.
  llvm::SmallDenseMap<pre::ColumnAttr, double, 1> values{0U};

  double rows() const { return count * rowsEach; }
};

/// Knows the sources' facts, and notes each default that replaces one.
class Estimator {
public:
  virtual ~Estimator() = default;
  virtual const Estimate &of(mlir::Value value) const = 0;
  virtual Estimate ofScan(pre::ScanOp scan) = 0;
  /// The share of the rows of `source` that meet `condition`.
  virtual double selectivity(pre::ExprAttr condition, pre::SourceOp source) = 0;
  /// The number of groups that `reduction` makes of `input`.
  virtual double groups(const Estimate &input,
                        pre::ReductionAttr reduction) = 0;
  /// The rows of a table that arrive in `ms`.
  virtual double rowsWithin(const Estimate &table, int64_t ms) = 0;

  double totalCount(mlir::ValueRange inputs) const {
    double total = 0;
    for (mlir::Value input : inputs)
      total += of(input).count;
    return total;
  }
  void filter(Estimate &rows, pre::ExprAttr condition) {
    double share = selectivity(condition, rows.source);
    rows.count *= share;
    rows.rowsPerMs *= share;
  }
  /// Spreads the same rows over the groups of `reduction`.
  void regroup(Estimate &rows, pre::ReductionAttr reduction) {
    double count = groups(rows, reduction);
    rows.rowsEach = std::max(1.0, rows.rows() / count);
    rows.count = count;
  }
};

} // namespace asap

#endif // ASAP_DIALECTS_PRE_ESTIMATOR_H
