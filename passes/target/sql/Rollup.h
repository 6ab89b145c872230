// All that an export stores of the same rows by the same keys. It has one table
// for each width of pane, with the columns of every measure.

#ifndef ASAP_PASSES_TARGET_SQL_ROLLUP_H
#define ASAP_PASSES_TARGET_SQL_ROLLUP_H

#include "dialects/asap/Ops.h"
#include "passes/target/sql/Profile.h"

namespace asap::sql {

/// How the value of an expression depends on time zones, from least to most.
enum class ZoneUse {
  None,
  /// It cuts a column's times by the calendar, as `date_trunc('day', ts)` does.
  OfColumn,
  /// It also makes times of its own, from dates, constants or intervals.
  OfSession
};

/// Expressions here read the columns of `scan`, whatever projection of it the
/// plan's panes were built from.
struct Rollup {
  struct Measure {
    bool operator==(const Measure &other) const;

    /// Any of the plan's panes that hold it.
    PanesOp panes;
    /// Null if each row weighs 1.
    pre::ExprAttr weight;
    llvm::SmallVector<pre::ExprAttr, 1> item;
  };

  /// One table. Times are in milliseconds.
  struct Level {
    int64_t width = 0, retention = 0;
    double predictedBytes = 0;
    std::string table = {};
  };

  /// With the one measure of `panes`, and no level.
  static Rollup of(PanesOp panes);
  /// The keys of `panes`, in their own order.
  static llvm::SmallVector<pre::ExprAttr> keysOf(PanesOp panes);

  /// Whether the measure of `other` can go in these tables. A state that is a
  /// set of rows, such as a sketch's buckets, shares them with no other. Nor
  /// does a sketch with a sum, whose fine levels it would make far larger.
  bool canHold(const Rollup &other, const Profile &profile) const;
  /// Adds the measure of `other`, and the table that `stored` stands for.
  void add(const Rollup &other, MaterializeOp stored);

  const Level &levelOf(int64_t width) const;
  /// The level that `level` is merged from, or null if it is built from rows.
  const Level *finerThan(const Level &level) const;

  /// All that is computed from a row that passes `condition`.
  llvm::SmallVector<pre::ExprAttr> expressions() const;
  ZoneUse zoneUse() const;

  pre::ScanOp scan;
  /// Null if all rows count.
  pre::ExprAttr condition;
  /// In order of spelling, and each once.
  llvm::SmallVector<pre::ExprAttr> keys;
  llvm::SmallVector<Measure, 2> measures;
  /// Finest first.
  llvm::SmallVector<Level, 2> levels = {};
  /// Names that the profile's scripts build on, for all of one table's rollups
  /// and for the whole plan.
  std::string coverage = {}, plan = {};
};

/// Whether some row makes `expr` an error on the profile's engine.
bool canFailOn(const Profile &profile, pre::ExprAttr expr, pre::SchemaType row);

/// Leaving its operands aside.
ZoneUse zoneUseOf(pre::ExprAttr expr, pre::SchemaType row);

} // namespace asap::sql

#endif // ASAP_PASSES_TARGET_SQL_ROLLUP_H
