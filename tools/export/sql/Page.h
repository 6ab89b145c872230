// The page that comes with a SQL export: the saving, and how to apply and undo
// it.

#ifndef ASAP_TOOLS_EXPORT_SQL_PAGE_H
#define ASAP_TOOLS_EXPORT_SQL_PAGE_H

#include "passes/target/sql/Stores.h"

namespace asap {

struct QueryFile {
  pre::QueryOp query;
  std::string path;
  bool isRewritten;
};

/// As Markdown. `plan` has a target.
std::string writePage(mlir::ModuleOp plan, llvm::ArrayRef<QueryFile> queries,
                      llvm::ArrayRef<StoredSource> sources);

} // namespace asap

#endif // ASAP_TOOLS_EXPORT_SQL_PAGE_H
