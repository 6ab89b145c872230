// Plans rule files and dashboards for Prometheus, and gives the outcome as a
// report or as files.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_PROMETHEUSEXPORT_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_PROMETHEUSEXPORT_H

#include "passes/Planner.h"
#include "tools/export/Export.h"
#include "tools/export/prometheus/Report.h"

namespace asap::prometheus {

/// `files` are those that `lowered` was read from. A failure has been reported.
mlir::FailureOr<Outcome>
planRules(mlir::ModuleOp lowered,
          llvm::ArrayRef<std::unique_ptr<input::YamlFile>> files,
          const Planner &planner, Options options, solver::Search search);

/// The new recording rules, and the user's files rewritten to read them.
mlir::FailureOr<Export> makeExport(const Outcome &outcome);

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_PROMETHEUSEXPORT_H
