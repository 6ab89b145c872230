#include "tools/run/NativeHistograms.h"

#include "dialects/catalog/Measures.h"
#include "dialects/pre/Ops.h"

namespace asap::run {

static bool needsNativeHistograms(mlir::Operation *op) {
  if (auto binary = llvm::dyn_cast<pre::BinaryOp>(op))
    return pre::isTrim(binary.getKind());
  auto aggregate = llvm::dyn_cast<pre::AggregateOp>(op);
  if (!aggregate || aggregate.getType().isRelation())
    return false;
  const catalog::Measure &measure =
      catalog::measure(aggregate.getMeasure().getName());
  pre::SchemaType rows = aggregate.getInput().getType();
  return measure.is(catalog::Measure::OfHistogram) ||
         (measure.is(catalog::Measure::OfBuckets) && !measure.promql.empty() &&
          rows.getClosed() &&
          !rows.getField(aggregate.getReduction().getKeys().front()));
}

std::set<std::string> findNativeHistograms(mlir::ModuleOp module) {
  std::set<std::string> metrics;
  for (size_t known = SIZE_MAX; known != metrics.size();) {
    known = metrics.size();
    for (mlir::Operation &reader : *module.getBody()) {
      // A rule that records such a metric reads another.
      auto rule = llvm::dyn_cast<pre::QueryOp>(reader);
      if (!(rule && rule.getRecords()
                ? metrics.contains(rule.getRecords()->str())
                : needsNativeHistograms(&reader)))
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
