#include "tools/run/NativeHistograms.h"

#include "dialects/pre/NativeHistograms.h"

namespace asap::run {

std::set<std::string> findNativeHistograms(mlir::ModuleOp module) {
  std::set<std::string> metrics;
  for (size_t known = SIZE_MAX; known != metrics.size();) {
    known = metrics.size();
    for (mlir::Operation &reader : *module.getBody()) {
      // A rule that records such a metric reads another.
      auto rule = llvm::dyn_cast<pre::QueryOp>(reader);
      if (!(rule && rule.getRecords()
                ? metrics.contains(rule.getRecords()->str())
                : pre::needsNativeHistograms(&reader)))
        continue;
      mlir::Operation *op = &reader;
      while (op->getNumOperands() > 0)
        op = op->getOperand(0).getDefiningOp();
      if (auto scan = llvm::dyn_cast<pre::ScanOp>(op); scan && scan.getSource())
        metrics.insert(scan.getSource()->str());
    }
  }
  return metrics;
}

} // namespace asap::run
