#include "passes/pass1/Variety.h"

#include "rules/engine/Lineage.h"

using namespace mlir;

LogicalResult asap::checkVariety(ModuleOp module) {
  constexpr size_t maxSelections = 10'000, maxWindows = 2000;
  llvm::DenseMap<Attribute, llvm::SmallDenseSet<Attribute>> selections, windows;
  for (Operation &op : module.getOps()) {
    if (!isa<pre::ScanOp, pre::TimeRangeOp>(op))
      continue;
    Lineage lineage(op.getResult(0));
    if (!lineage.scan)
      continue;
    FlatSymbolRefAttr source = lineage.scan.getSourceAttr();
    selections[source].insert(lineage.scan.getPredicateAttr());
    if (!lineage.steps.empty())
      windows[source].insert(lineage.shapes.back());
    if (selections[source].size() > maxSelections ||
        windows[source].size() > maxWindows)
      return emitError(op.getLoc(), "a workload reads a source with at most ")
             << maxSelections << " different conditions and " << maxWindows
             << " different windows, and '" << source.getValue()
             << "' has more";
  }
  return success();
}
