// Proves that numbers are never negative. Some families' error bounds need that
// of a build's weights, and a relative error survives a sum only with it.

#ifndef ASAP_DIALECTS_ASAP_WEIGHTS_H
#define ASAP_DIALECTS_ASAP_WEIGHTS_H

#include "dialects/asap/Ops.h"

namespace asap {

/// `weight` is a column of `rows`, a constant, or null for 1. Only what a
/// source declares counts as proof: its `range`, or that it is a counter.
bool isNonNegative(mlir::Value rows, pre::ExprAttr weight);

/// The same for a term of a sum. That may also be computed with `+`, `*` and
/// `/`, which can give a NaN that no summary would take as a weight.
bool isNonNegativeTerm(mlir::Value rows, pre::ColumnAttr column);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_WEIGHTS_H
