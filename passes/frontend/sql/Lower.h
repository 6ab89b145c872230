// Lowers the text of one SQL query to operators of the `pre` dialect.

#ifndef ASAP_PASSES_FRONTEND_SQL_LOWER_H
#define ASAP_PASSES_FRONTEND_SQL_LOWER_H

#include "passes/frontend/sql/Catalog.h"

namespace asap::sql {

struct LoweredQuery {
  mlir::Value rows;
  /// What the result calls its columns.
  mlir::ArrayAttr names;
};

/// `parameters` holds the values of `$1`, `$2`..., and may be null. `locate`
/// maps a position in `text` to a location. An error builds no ops.
Result<LoweredQuery> lower(llvm::StringRef text, mlir::ArrayAttr parameters,
                           const Catalog &catalog, mlir::OpBuilder &builder,
                           llvm::function_ref<mlir::Location(size_t)> locate);

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_LOWER_H
