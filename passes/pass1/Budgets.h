// Turns each query's accuracy target into budgets for the aggregates beneath
// it.

#ifndef ASAP_PASSES_PASS1_BUDGETS_H
#define ASAP_PASSES_PASS1_BUDGETS_H

#include "rules/engine/Memo.h"

namespace asap {

/// Any mix of candidates within these budgets meets the query's target. A query
/// that gets none has a note that says why. Ops that a budgeted query shares
/// with another are copied first.
Budgets pushBudgets(mlir::ModuleOp module);

/// If the query's target states no metric, and so is relative: the other
/// metrics in which some family can bound its error.
llvm::SmallVector<ErrorMetric>
weakerMetricsFor(pre::QueryOp query, const GuaranteeAnalysis &accuracy);

} // namespace asap

#endif // ASAP_PASSES_PASS1_BUDGETS_H
