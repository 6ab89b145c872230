// Tells which operators are meant for native histograms.

#ifndef ASAP_DIALECTS_PRE_NATIVEHISTOGRAMS_H
#define ASAP_DIALECTS_PRE_NATIVEHISTOGRAMS_H

#include "dialects/catalog/Measures.h"
#include "dialects/pre/Ops.h"

namespace asap::pre {

/// Whether `op` gives nothing for floats: `histogram_count`, say, or
/// `histogram_quantile` of series that cannot have an `le`.
inline bool needsNativeHistograms(mlir::Operation *op) {
  if (auto binary = llvm::dyn_cast<BinaryOp>(op))
    return isTrim(binary.getKind());
  auto aggregate = llvm::dyn_cast<AggregateOp>(op);
  if (!aggregate || aggregate.getType().isRelation())
    return false;
  const catalog::Measure &measure =
      catalog::measure(aggregate.getMeasure().getName());
  SchemaType rows = aggregate.getInput().getType();
  return measure.is(catalog::Measure::OfHistogram) ||
         (measure.is(catalog::Measure::OfBuckets) && !measure.promql.empty() &&
          rows.getClosed() &&
          !rows.getField(ColumnAttr::getLabel(op->getContext(), "le")));
}

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_NATIVEHISTOGRAMS_H
