// Estimates how many different values each column of a relation has, through
// projections and joins.

#ifndef ASAP_PASSES_SELECT_COLUMNVALUES_H
#define ASAP_PASSES_SELECT_COLUMNVALUES_H

#include "dialects/pre/Estimator.h"

namespace asap {

class ColumnValues {
public:
  explicit ColumnValues(mlir::ModuleOp module);

  /// Sets the `values` and the `bucket` of `out`, the estimate of `op`.
  void track(mlir::Operation *op, Estimate &out,
             const Estimator &estimator) const;

private:
  void trackScan(pre::ScanOp scan, Estimate &out) const;

  /// By table and column: the values of the column that it is joined to.
  llvm::DenseMap<std::pair<mlir::Attribute, pre::ColumnAttr>, double> joined;
};

} // namespace asap

#endif // ASAP_PASSES_SELECT_COLUMNVALUES_H
