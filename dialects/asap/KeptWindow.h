// A window's state that is kept from one evaluation to the next, and slides:
// the samples that have entered are added, and those that have left subtracted.

#ifndef ASAP_DIALECTS_ASAP_KEPTWINDOW_H
#define ASAP_DIALECTS_ASAP_KEPTWINDOW_H

#include "dialects/asap/Ops.h"

namespace asap {

/// Whether the family's states subtract with no rounding: they hold whole
/// counts, in any order, and no weights.
inline bool subtractsExactly(const Family &family) {
  return family.subtracts() && family.mergeRule() == MergeRule::Disjoint &&
         !family.takesItems();
}

/// The window that `state` summarizes, if that state can slide.
inline std::optional<RelativeWindow> slidingWindowOf(mlir::Value state) {
  auto build = asWritten(state).getDefiningOp<SummaryAggOp>();
  if (!build || !build.getType().isSeries() || !build.getUpdate().isPlain() ||
      !subtractsExactly(build.getFamily().getFamily()))
    return std::nullopt;
  std::optional<RelativeWindow> window = relativeWindowOf(build.getInput());
  return window && window->offset >= 0 ? window : std::nullopt;
}

inline bool keepsWindow(MaterializeOp stored) {
  return stored.getKept() && familyOf(stored) && !panesOf(stored);
}

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_KEPTWINDOW_H
