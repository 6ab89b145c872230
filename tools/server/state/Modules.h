// The IR of a served plan. Only planning and routing need it.

#ifndef ASAP_TOOLS_SERVER_STATE_MODULES_H
#define ASAP_TOOLS_SERVER_STATE_MODULES_H

#include "passes/Planner.h"
#include "passes/target/serve/Follows.h"
#include "tools/server/state/Cutting.h"
#include "tools/server/state/ServedPlan.h"

namespace asap::server {

struct ServedPlan::Modules {
  std::unique_ptr<Planner> planner;
  /// The workload before planning, and after.
  mlir::OwningOpRef<mlir::ModuleOp> written, planned;
  std::vector<pre::QueryOp> writtenQueries, plannedQueries;
  /// One for each feed.
  std::vector<serve::Follow> follows;
  /// The places of the queries, by `shapeOf` as written. The strictest is
  /// first.
  llvm::DenseMap<size_t, std::vector<size_t>> byShape;

  /// Finds a feed for each scan that the plan of `query` reads itself, under
  /// these conditions. Nothing if one has none.
  std::optional<Placement> place(size_t query, const Binding &binding);
};

/// What in this PromQL the upstream's release may compute otherwise, if
/// anything.
std::optional<std::string> whyNotReproduced(std::string_view text,
                                            const Setup &setup);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_MODULES_H
