// Decorrelation: turns a correlated subquery or lateral join into plain joins.

#ifndef ASAP_PASSES_FRONTEND_SQL_DECORRELATE_H
#define ASAP_PASSES_FRONTEND_SQL_DECORRELATE_H

#include "passes/frontend/sql/Plan.h"

namespace asap::sql {

/// Joins each row of `left` with what `right` gives for that row. If `right`
/// reads `left`, then `kind` is neither `right` nor `full`.
///
/// Where it can, this lifts the conditions that read `left` into the join.
/// Otherwise it computes `right` once for each distinct value that it reads.
/// What `right` reads from further out stays free, for a later call to settle.
const Plan *joinDependent(Plans &plans, pre::JoinKind kind, const Plan *left,
                          const Plan *right, ExprAttr predicate,
                          ColumnAttr mark = {});

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_DECORRELATE_H
