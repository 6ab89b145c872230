// Works out each explanation (Explanation.h) from the search that made a plan.

#ifndef ASAP_PASSES_SELECT_EXPLAIN_CANDIDATES_H
#define ASAP_PASSES_SELECT_EXPLAIN_CANDIDATES_H

#include "passes/select/objective/Decision.h"

namespace asap {

/// Explains the queries of `memo` that ask for it. One that misses its latency
/// bound is explained around its fastest plan.
void explainCandidates(mlir::ModuleOp memo, const SelectionInput &input,
                       const Decision &decision,
                       const GuaranteeAnalysis &accuracy);

} // namespace asap

#endif // ASAP_PASSES_SELECT_EXPLAIN_CANDIDATES_H
