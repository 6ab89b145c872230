// Fills the database with the tables that a workload reads.

#ifndef ASAP_TOOLS_ASAP_TABLEDATA_H
#define ASAP_TOOLS_ASAP_TABLEDATA_H

#include "tools/asap/TableFiles.h"
#include "tools/runtime/Runtime.h"

namespace asap::run {

// Each of these reports its own failure.

/// Widens `span` to take in the times of the rows.
mlir::LogicalResult loadTables(mlir::ModuleOp module, TableFiles &files,
                               std::optional<TimeSpan> &span);

mlir::LogicalResult synthesizeTables(mlir::ModuleOp module,
                                     const tables::Database &database,
                                     const runtime::Schedule &schedule,
                                     uint64_t seed, uint64_t mostRows);

} // namespace asap::run

#endif // ASAP_TOOLS_ASAP_TABLEDATA_H
