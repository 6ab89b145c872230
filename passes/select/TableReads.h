// How many rows an engine touches to read a table, given what its sort key and
// partitions let it skip, and to join tables in an order of its own choosing.

#ifndef ASAP_PASSES_SELECT_TABLEREADS_H
#define ASAP_PASSES_SELECT_TABLEREADS_H

#include "dialects/pre/Estimator.h"

namespace asap {

/// The share of a table's rows in any stretch of time that `scan` cannot skip.
double unskippedShare(pre::ScanOp scan, const Estimator &rows);

/// The rows that `scan` reads for even the shortest stretch of time.
double leastRowsRead(pre::ScanOp scan, const Estimator &rows);

/// The rows that are read for `kept`: a table's scan, or a window on one.
double rowsReadFor(mlir::Value kept, const Estimator &rows);

/// The rows of tables that `op` reads besides those that it takes in: the ones
/// that its scans turn down or cannot skip, and those around a window's edges.
double tableRowsReadBy(mlir::Operation *op, const Estimator &rows);

/// The rows that a join takes in. Inner joins are priced as if in a good order,
/// in which none gives more rows than its tables or the last join have.
double rowsJoinedBy(pre::JoinOp join, const Estimator &rows);

} // namespace asap

#endif // ASAP_PASSES_SELECT_TABLEREADS_H
