// Finds what keeps a SQL query from stored state, and which fact, promise or
// change to the query would clear the way.

#ifndef ASAP_PASSES_SELECT_EXPLAIN_OBSTACLES_H
#define ASAP_PASSES_SELECT_EXPLAIN_OBSTACLES_H

#include "dialects/pre/Ops.h"

namespace asap {

/// Sets the `obstacles` of each SQL query that is to be explained. Call it on
/// the normalized workload, before there are candidates.
void noteObstacles(mlir::ModuleOp lowered);

/// Clears them where the finished plan reads stored state after all.
void clearPassedObstacles(mlir::ModuleOp plan);

} // namespace asap

#endif // ASAP_PASSES_SELECT_EXPLAIN_OBSTACLES_H
