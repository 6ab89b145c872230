// The tables that a plan keeps on an engine, with their names.

#ifndef ASAP_PASSES_TARGET_SQL_STORES_H
#define ASAP_PASSES_TARGET_SQL_STORES_H

#include "passes/target/sql/Reads.h"

namespace asap {

/// One table of panes.
struct StoredLevel {
  /// Both in milliseconds.
  int64_t width() const { return panesOf(op->getResult(0)).getWidth(); }
  int64_t retention() const {
    return MaterializeOp(op).getRetention().value_or(0);
  }

  MaterializeOp op;
  /// The level that it is merged from, or null if it is built from raw rows.
  MaterializeOp finer;
  std::string table;
};

/// A table of the user's, and the panes of its rows.
struct StoredSource {
  pre::SourceOp table;
  /// What filling the panes reads.
  Reads reads;
  /// The name of the table or view that records how far the panes are complete.
  std::string coverage;
  /// Each comes after its `finer`.
  std::vector<StoredLevel> levels;
};

/// Names the stored panes of `plan`, and tells `environment` of them. Names
/// hold a hash of all that is stored, so that no other plan's tables are
/// mistaken for these.
tl::expected<std::vector<StoredSource>, std::string>
nameStores(mlir::ModuleOp plan, sql::Environment &environment);

} // namespace asap

#endif // ASAP_PASSES_TARGET_SQL_STORES_H
