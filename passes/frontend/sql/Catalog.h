// Finds the source that a table's name in a query stands for.

#ifndef ASAP_PASSES_FRONTEND_SQL_CATALOG_H
#define ASAP_PASSES_FRONTEND_SQL_CATALOG_H

#include "dialects/pre/Ops.h"
#include "passes/frontend/sql/Tokens.h"

namespace asap::sql {

/// The tables that a query may read.
class Catalog {
public:
  explicit Catalog(mlir::ModuleOp module);

  /// `path` is a name's parts, such as `prod` and `events`. A source that has
  /// this very name wins over one that differs in case.
  ///
  /// If only `events` is declared, `prod.events` becomes a source of its own
  /// with the same columns and facts, and likewise the other way round. Only
  /// the engine knows whether the two names have the same rows.
  Result<pre::SourceOp> find(llvm::ArrayRef<llvm::StringRef> path,
                             size_t position) const;

private:
  Result<pre::SourceOp> findDeclared(llvm::StringRef name,
                                     size_t position) const;

  mlir::ModuleOp module;
  /// By the last part of their names, in lower case.
  llvm::StringMap<llvm::SmallVector<pre::SourceOp, 1>> tables;
  /// The sources that `find` has added, by their names in lower case.
  mutable llvm::StringMap<pre::SourceOp> copies;
};

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_CATALOG_H
