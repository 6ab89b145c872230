// Finds which of the defaults that stand in for facts and prices matter, by
// selecting again with other values.

#ifndef ASAP_PASSES_SELECT_EXPLAIN_WHATIF_H
#define ASAP_PASSES_SELECT_EXPLAIN_WHATIF_H

#include "passes/select/objective/Decision.h"

namespace asap {

/// Selects again under other facts, and returns the results in the form of
/// `whatIfAttrName` (Predictions.h). Does not change `memo`.
mlir::ArrayAttr tryOtherFacts(mlir::ModuleOp memo, const SelectionInput &input,
                              const Decision &decision);

} // namespace asap

#endif // ASAP_PASSES_SELECT_EXPLAIN_WHATIF_H
