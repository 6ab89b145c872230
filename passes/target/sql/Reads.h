// What an exported statement needs of the user's tables, and how an engine
// checks that they are as the workload declares them.

#ifndef ASAP_PASSES_TARGET_SQL_READS_H
#define ASAP_PASSES_TARGET_SQL_READS_H

#include "passes/target/sql/Emitter.h"

#include <set>

namespace asap {

/// What the engine's time zones must be for a plan to mean what its text does.
enum class ZoneNeed {
  Utc,
  /// Every day must have 24 hours.
  FixedOffset,
  /// An hour must start when one of UTC does.
  WholeHours,
  /// A column must have the session's zone.
  OfSession
};

struct Reads {
  /// Adds what `query` reads, or the columns that filling `level` does.
  void add(pre::QueryOp query, const sql::Profile &profile);
  void add(MaterializeOp level);

  /// The columns of `table` that are read, in the table's order.
  llvm::SmallVector<pre::FieldAttr> fieldsOf(pre::SourceOp table) const;

  /// A condition that is true, or else fails because the zone of the session or
  /// of a column does not meet the need. Empty if there is nothing to check.
  std::string checkZones(const sql::Profile &profile) const;
  /// A SELECT that checks one table likewise, and its columns' types too.
  std::string checkTable(pre::SourceOp table,
                         const sql::Profile &profile) const;

  llvm::SetVector<pre::SourceOp> tables;
  /// The columns that are read, of all tables, computed ones included.
  llvm::DenseSet<pre::ColumnAttr> columns;
  std::set<ZoneNeed> zoneNeeds;
};

} // namespace asap

#endif // ASAP_PASSES_TARGET_SQL_READS_H
