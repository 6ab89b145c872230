// Finds the parts of a query that some engine reads differently from DuckDB,
// whose meaning the frontend gives them. A profile says which are its engine's.

#ifndef ASAP_PASSES_FRONTEND_SQL_CONSTRUCTS_H
#define ASAP_PASSES_FRONTEND_SQL_CONSTRUCTS_H

#include "mlir/IR/Operation.h"

#include <set>
#include <string>

namespace asap::sql {

/// Names such as `outer_join`, `alias.final` and `call.log`, which
/// docs/reference/profiles.md lists. `ops` are those that `text` was lowered
/// to. Without them, nothing that depends on a column or a type is found.
std::set<std::string> constructsOf(llvm::StringRef text,
                                   llvm::ArrayRef<mlir::Operation *> ops = {});

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_CONSTRUCTS_H
