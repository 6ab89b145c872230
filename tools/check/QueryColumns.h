// Changes a copy of a relational query to output what a check needs, such as
// its sort keys or the rows that its limit leaves out.

#ifndef ASAP_TOOLS_CHECK_QUERYCOLUMNS_H
#define ASAP_TOOLS_CHECK_QUERYCOLUMNS_H

#include "dialects/pre/Ops.h"

namespace asap::runtime {

struct TracedColumns {
  mlir::Operation *op;
  /// The result's columns, as expressions over the output of `op`.
  llvm::SmallVector<pre::ExprAttr> columns;
};

/// Follows `result` down through projections, stores and the ops that `passes`,
/// which must keep their input's columns.
TracedColumns traceColumns(mlir::Value result,
                           llvm::function_ref<bool(mlir::Operation *)> passes);

/// Makes `query` output these expressions over `rows`.
void outputColumns(pre::QueryOp query, mlir::Value rows,
                   llvm::ArrayRef<pre::ExprAttr> columns);

} // namespace asap::runtime

#endif // ASAP_TOOLS_CHECK_QUERYCOLUMNS_H
