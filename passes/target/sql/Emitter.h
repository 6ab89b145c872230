// Writes the relational ops of a plan as SQL statements.

#ifndef ASAP_PASSES_TARGET_SQL_EMITTER_H
#define ASAP_PASSES_TARGET_SQL_EMITTER_H

#include "passes/target/sql/Rollup.h"

namespace asap::sql {

/// The times in [from, to), in microseconds since 1970.
struct Span {
  bool empty() const { return from >= to; }
  Span clippedTo(Span other) const {
    return {std::max(from, other.from), std::min(to, other.to)};
  }

  int64_t from = 0, to = 0;
};

/// A table that holds the result of an `asap.materialize`. Its columns are
/// those of the schema, but panes have their start just before their state.
struct Stored {
  /// The table's name, already quoted.
  std::string table;
  /// If it holds panes, it has all those within this span.
  Span panes;
};

inline std::string storedColumn(size_t index) {
  return "v" + std::to_string(index);
}

/// What the engine has when a statement runs.
struct Environment {
  const Profile &profile;
  /// In microseconds. `now()` is this, and a table's later rows are not read.
  int64_t now = 0;
  /// The values that are in tables. Any other is computed when it is read.
  llvm::DenseMap<mlir::Value, Stored> stored = decltype(stored)();
  /// The name under which each family's kernel is registered.
  llvm::DenseMap<FamilyAttr, std::string> kernels = decltype(kernels)();
  /// Makes each LIMIT also return the rows that tie with its last.
  bool keepsTies = false;
  /// The statement is for the user's own engine, to be run at any time: it
  /// ignores `now` and reads the clock, and sees every row of a table.
  bool isExported = false;
  /// In an export, all that is stored.
  std::vector<const Rollup *> rollups = {};
  /// A suffix for the name of every table that is read.
  std::string tableSuffix;
  /// If not null, a scan names only these columns, so that the statement
  /// outlives a change to any other.
  const llvm::DenseSet<pre::ColumnAttr> *columnsRead = nullptr;
  /// If not empty, SQL that every scanned row `s` must pass too.
  std::string scanCondition;
};

pre::SourceOp sourceOf(pre::ScanOp scan);
/// The parts of the name that a table has on the user's own engine.
llvm::SmallVector<llvm::StringRef> pathOfTable(pre::SourceOp table);
/// That name as SQL, with `suffix` added to its last part.
std::string nameOfTable(pre::SourceOp table, const Profile &profile,
                        llvm::StringRef suffix = "");

/// The error names an op, function or type that the engine lacks.
using Emitted = tl::expected<std::string, std::string>;

/// Whether `query` has a result, and that is a relation.
bool isRelational(pre::QueryOp query);

/// One SELECT that gives the query's columns, named and in order.
Emitted emitQuery(pre::QueryOp query, const Environment &environment);

/// A SELECT of what a `Stored` table holds: the panes that make up `span`, or
/// a value other than panes. A sorted value is refused, since a table has no
/// order.
Emitted emitPanes(mlir::Value panes, Span span, const Environment &environment);
Emitted emitStored(mlir::Value value, const Environment &environment);

/// Which panes of a level to make, and from what. Times are SQL, in
/// microseconds, and may be empty.
struct Filling {
  /// The table of a finer level to merge them from, or nothing for raw rows.
  std::string finer;
  /// The start of the first pane, and the end of the last, are these times
  /// rounded down to the level's grid.
  std::string from, to;
  /// Rows from this time on are left out, whatever their pane.
  std::string before;
  /// An expression of a row's time, `$0`, that splits its pane. It becomes the
  /// column `tag`.
  std::string tag;
  /// What to read raw rows from, if not their table.
  std::string rows;
};

/// For an export, a SELECT of the panes of `level`. It has no WITH clause.
Emitted emitLevel(const Rollup &rollup, const Rollup::Level &level,
                  const Filling &filling, const Environment &environment);
/// The key columns of the rollup's tables, besides `pane`, and any `tag` or
/// `failed`.
llvm::SmallVector<std::string> keysOfLevel(const Rollup &rollup,
                                           const Profile &profile);
/// The rollup's expressions that some row makes an error on that engine. Its
/// tables keep the groups of such rows apart, as `failed`.
llvm::SmallVector<pre::ExprAttr> failingIn(const Rollup &rollup,
                                           const Profile &profile);

/// Why an export could not hold `op`, whatever its inputs. Nothing if it can.
std::optional<std::string> whyUnwritable(mlir::Operation *op,
                                         const Profile &profile);

/// Whether the engine builds, merges and reads such state without a kernel.
bool isBuiltIn(llvm::StringRef family, const Profile &profile);
inline bool isBuiltIn(FamilyAttr family, const Profile &profile) {
  return isBuiltIn(family.getName(), profile);
}

Emitted emitType(mlir::Type type, const Profile &profile);

} // namespace asap::sql

#endif // ASAP_PASSES_TARGET_SQL_EMITTER_H
