// Counts the panes that a store holds and that a window reads, averaged over
// evaluation times.

#ifndef ASAP_PASSES_SELECT_WINDOWSHAPES_H
#define ASAP_PASSES_SELECT_WINDOWSHAPES_H

#include "dialects/asap/TimeRange.h"
#include "passes/select/Context.h"

namespace asap {

/// `count` panes that each cover `length` of time.
struct PaneGroup {
  double length, count;
};
using PaneGroups = llvm::SmallVector<PaneGroup, 1>;

/// The closed panes that serve windows within the last `span`.
PaneGroups closedPanesOf(mlir::Value panes, int64_t span);
/// The panes that are still being filled.
PaneGroup openPanesOf(mlir::Value panes);

struct Tiling {
  /// What is merged or subtracted, for each level.
  llvm::SmallVector<PaneGroups, 2> levels;
  /// The time that is read from raw rows.
  double uncovered;
};
Tiling tilingOf(WindowMergeOp window, const Context &context);
/// `rows` are those of the range's scan.
Tiling tilingOf(RangeMergeOp range, const Estimate &rows);

} // namespace asap

#endif // ASAP_PASSES_SELECT_WINDOWSHAPES_H
