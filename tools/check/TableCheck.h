// Checks a plan's relational queries against the same queries as written.

#ifndef ASAP_TOOLS_CHECK_TABLECHECK_H
#define ASAP_TOOLS_CHECK_TABLECHECK_H

#include "dialects/pre/Ops.h"
#include "tools/check/Reference.h"
#include "tools/runtime/tables/TableRuntime.h"

namespace asap::tables {

struct PlanCheck {
  /// One for each `pre.query`, in module order; empty unless it is relational.
  std::vector<runtime::QueryCheck> queries;
  runtime::Statistics planned, unplanned;
};

/// For each of the query's columns, whether it is computed from an estimate.
std::vector<bool> findEstimates(pre::QueryOp query);

/// Replays `written` and then `plan`, which has the same queries, and compares
/// their rows, in the order that each query asks for. A column that comes from
/// an estimate is held to the query's guarantee, and any other must be exact.
///
/// No rule has touched `written`. Only `normalized` shows what a top-k picks
/// from, so it serves for l1 and l2 errors, once it agrees with `written`.
tl::expected<PlanCheck, std::string>
check(mlir::ModuleOp written, mlir::ModuleOp normalized, mlir::ModuleOp plan,
      const Database &database, const runtime::Schedule &schedule,
      const Observer &ofWritten, const Observer &ofPlan);

} // namespace asap::tables

#endif // ASAP_TOOLS_CHECK_TABLECHECK_H
