// Plans for a SQL engine, and writes its scripts and queries.

#ifndef ASAP_TOOLS_EXPORT_SQL_SQLEXPORT_H
#define ASAP_TOOLS_EXPORT_SQL_SQLEXPORT_H

#include "tools/export/Export.h"
#include "tools/export/sql/Scripts.h"

namespace asap {

/// `plan` is a lowered workload until `planIt`, which is called once, plans it
/// in place. A failure has been reported.
mlir::FailureOr<Export>
exportToSql(mlir::ModuleOp plan, const ScriptOptions &options,
            llvm::function_ref<mlir::LogicalResult()> planIt);

} // namespace asap

#endif // ASAP_TOOLS_EXPORT_SQL_SQLEXPORT_H
