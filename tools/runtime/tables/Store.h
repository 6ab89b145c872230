// What a plan keeps in the database while it runs: its families' functions, a
// table for each stored level of panes, and values that several queries share.

#ifndef ASAP_TOOLS_RUNTIME_TABLES_STORE_H
#define ASAP_TOOLS_RUNTIME_TABLES_STORE_H

#include "passes/target/sql/Emitter.h"
#include "tools/runtime/tables/TableRuntime.h"

namespace asap::tables {

class Store {
public:
  Store(const Database &database, const Observer &observer)
      : database(database), observer(observer) {}
  Store(const Store &) = delete;
  Store &operator=(const Store &) = delete;
  /// Drops its tables.
  ~Store();

  /// Finds the families and stores that `queries` use. Call once, first.
  Status prepare(llvm::ArrayRef<pre::QueryOp> queries);

  /// Stores the panes that ingestion has closed by `time`, and drops those that
  /// are past their retention. The first call backfills. What follows is at
  /// that time, which must not go back.
  Status advanceTo(int64_t time);

  /// The same for the panes that these queries build when they run. Those that
  /// are not kept start afresh.
  Status catchUp(llvm::ArrayRef<pre::QueryOp> queries);

  /// Computes once each value that several of `queries` read, and drops the
  /// values of the previous call.
  void share(llvm::ArrayRef<pre::QueryOp> queries);

  /// The outer error means that DuckDB lacks an op; the inner, a failed query.
  tl::expected<tl::expected<Rows, std::string>, std::string>
  evaluate(pre::QueryOp query);

  bool holdsTables() const { return !environment.stored.empty(); }
  size_t diskBytes() const;

private:
  struct Level {
    MaterializeOp op;
    /// Where the panes in its table start, dropped ones included.
    int64_t tableStart = 0;
    llvm::SmallPtrSet<mlir::Operation *, 2> readers = decltype(readers)();
  };

  sql::Span panesToKeep(MaterializeOp level) const;
  Status advance(Level &level);
  Status advanceEach(llvm::function_ref<bool(Level &)> isDue);
  /// Attaches a database file in `TMPDIR`, the first time.
  Status openDisk();
  void dropShared();

  tl::expected<Rows, std::string> query(const std::string &statement) const;
  Status execute(const std::string &statement) const;

  const Database &database;
  const Observer &observer;
  sql::Environment environment{sql::duckDBProfile()};
  /// Finer levels come before those that are merged from them.
  std::vector<Level> levels;
  /// How far back any window reaches from the time of a run.
  int64_t reach = 0;
  /// The query-time `asap.materialize` ops that each query reads, inputs first.
  llvm::DenseMap<mlir::Operation *, std::vector<mlir::Value>> shareable;
  std::vector<mlir::Value> shared;
  /// The name and the folder of the attached database, if there is one.
  std::string disk, diskFolder;
};

} // namespace asap::tables

#endif // ASAP_TOOLS_RUNTIME_TABLES_STORE_H
