// A top-k whose items come from an estimate, and whose scores are then computed
// exactly from those items' rows. It keeps the estimate's bound on membership.

#ifndef ASAP_DIALECTS_ASAP_ACCURACY_RESCORING_H
#define ASAP_DIALECTS_ASAP_ACCURACY_RESCORING_H

#include "dialects/asap/Ops.h"

namespace asap {

/// Builds a semi-join: the rows of a relation whose group and item are among
/// those of the estimate `top`.
mlir::Value rowsAmong(mlir::OpBuilder &builder, mlir::Value rows,
                      mlir::Value top);

/// If `op` computes the exact scores of an estimated top-k's items, that
/// estimate. Otherwise null.
SummaryEstimateOp rescoredBy(mlir::Operation *op);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_ACCURACY_RESCORING_H
