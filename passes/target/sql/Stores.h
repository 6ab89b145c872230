// The tables that a plan keeps on an engine, with their names.

#ifndef ASAP_PASSES_TARGET_SQL_STORES_H
#define ASAP_PASSES_TARGET_SQL_STORES_H

#include "passes/target/sql/Reads.h"

namespace asap {

/// A table of the user's, and the panes of its rows.
struct StoredSource {
  pre::SourceOp table;
  /// What filling the panes reads.
  Reads reads;
  std::vector<sql::Rollup> rollups;
};

/// Groups the stored panes of `plan` into rollups, names their tables, and
/// tells `environment` of them, which must not outlive the result. Names hold a
/// hash of all that is stored, so that no other plan's tables are mistaken for
/// these.
tl::expected<std::vector<StoredSource>, std::string>
nameStores(mlir::ModuleOp plan, sql::Environment &environment);

} // namespace asap

#endif // ASAP_PASSES_TARGET_SQL_STORES_H
