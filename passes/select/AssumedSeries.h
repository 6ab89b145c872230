// How many series a selector picks, where no fact tells of its metric's labels.
// Each of the metric's selectors is taken to have series of its own, and to
// pick those of the selectors that only add matchers to it. So with 1,000 each,
// m{job="a", code="500"} picks 1,000 series, and beside it m{job="a"} 2,000.
// The cost model and the synthetic data both follow this.

#ifndef ASAP_PASSES_SELECT_ASSUMEDSERIES_H
#define ASAP_PASSES_SELECT_ASSUMEDSERIES_H

#include "dialects/pre/Ops.h"
#include "llvm/ADT/SetVector.h"

namespace asap {

/// Whether the condition `narrow` has all the matchers of `wide`. Either may be
/// null.
bool hasMatchersOf(pre::ExprAttr narrow, pre::ExprAttr wide);

class AssumedSeries {
public:
  explicit AssumedSeries(mlir::ModuleOp module);

  /// The conditions of the metric's selectors, which may be null. There are
  /// none if a fact tells of its labels, or if a rule records it. An empty name
  /// stands for the selectors that give none.
  llvm::ArrayRef<pre::ExprAttr> selectorsOf(llvm::StringRef metric) const;
  /// How many series each of them has: an equal share of `series` if the source
  /// states that, and otherwise the default.
  double ownSeriesOf(llvm::StringRef metric) const;

  /// Nothing if the scan's metric has no `selectorsOf`.
  std::optional<double> pickedBy(pre::ScanOp scan);

private:
  struct Metric {
    llvm::SetVector<pre::ExprAttr> selectors;
    std::optional<int64_t> statedSeries;
    llvm::DenseMap<pre::ExprAttr, double> picked;
  };
  llvm::StringMap<Metric> metrics;
};

} // namespace asap

#endif // ASAP_PASSES_SELECT_ASSUMEDSERIES_H
