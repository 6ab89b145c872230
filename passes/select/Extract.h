// Turns one pick for each choice into a finished plan.

#ifndef ASAP_PASSES_SELECT_EXTRACT_H
#define ASAP_PASSES_SELECT_EXTRACT_H

#include "mlir/IR/IRMapping.h"
#include "passes/select/Fallback.h"
#include "passes/select/SearchSpace.h"

namespace asap {

/// Writes the plan into `target`, in place of the memo's ops: an op appears
/// once for each context that it runs in. `target` is the memo itself, or a
/// clone that `mapping` leads to. Each query then gets its guarantee, derived
/// afresh.
///
/// Returns the queries whose plan is invalid, cannot be timed or misses its
/// target. If there are any, the queries go on reading the memo.
QueryFaults extractPlan(const SearchSpace &space,
                        const std::vector<solver::NodeId> &picked,
                        const CostModel &costs, mlir::ModuleOp target,
                        const mlir::IRMapping &mapping = {});

} // namespace asap

#endif // ASAP_PASSES_SELECT_EXTRACT_H
