// One SQL statement under construction: a WITH clause that has a step or a few
// for each op. Every column of a step has a generated name that is unique in
// the statement, so no name of the user's can capture another.

#ifndef ASAP_PASSES_TARGET_SQL_STATEMENT_H
#define ASAP_PASSES_TARGET_SQL_STATEMENT_H

#include "passes/target/sql/Emitter.h"
#include "passes/target/sql/TimeAxis.h"

#include "llvm/ADT/StringSet.h"

#include <list>
#include <set>

namespace asap::sql {

struct OrderKey {
  std::string column;
  bool descending = false, nullsFirst = false;
};
using Order = llvm::SmallVector<OrderKey, 2>;

/// The rows of a step, which may have more columns than are listed.
struct Relation {
  size_t step = 0;
  /// In the order of the schema's fields.
  Names columns;
  /// SQL keeps no order between steps, so it is applied only where it shows.
  Order order;
};

/// `before` and the list, or nothing if the list is empty.
std::string clause(llvm::StringRef before, llvm::ArrayRef<std::string> list,
                   llvm::StringRef separator = ", ");
std::string orderBy(const Order &order, const std::string &qualifier = "");

/// The columns that hold one state, after those of its group. With `keys`, a
/// state is a row for each value of them, such as a bucket.
struct StateShape {
  static StateShape of(mlir::Value state, const Profile &profile);
  size_t width() const { return keys + cells; }

  size_t keys = 0, cells = 1;
  bool isKeyedByItem = false;
};

/// The names of `count` columns of a rollup's table, such as `k0` and `k1`.
Names numbered(char letter, size_t from, size_t count);
size_t stateColumnsOf(llvm::ArrayRef<Rollup::Measure> measures,
                      const Profile &profile);

class Statement {
public:
  /// `anyOp` is in the module whose tables the statement may read.
  Statement(const Environment &environment, mlir::Operation *anyOp);

  /// In an export, call this first, with the statement's result.
  void findViews(mlir::Value root);
  /// Adds the steps that compute `value`, unless it has them.
  Relation relationOf(mlir::Value value);
  /// The keys, start and state of each pane in `span`, whose ends are on their
  /// grid.
  Relation panesIn(mlir::Value panes, Span span);
  /// The whole statement, which gives the columns these names.
  Emitted finish(const Relation &result, llvm::ArrayRef<std::string> names);
  /// The whole statement that `emitLevel` describes.
  Emitted define(const Rollup &rollup, const Rollup::Level &level,
                 Filling filling);
  /// Writes `op` over stand-ins for its inputs, and returns any refusal.
  std::string tryAlone(mlir::Operation *op);

private:
  struct Step {
    std::string name, select;
    /// Whether it only picks from a table's rows, which is cheaper to repeat
    /// for each reader than to store.
    bool isCheap;
    unsigned readers = 0;
  };

  struct Groups;
  /// All that the statement needs of one rollup, in one range of time.
  struct Reading {
    /// Null if nothing is stored.
    const Rollup *stored;
    /// With only the measures that are read.
    Rollup wanted;
    TimeRange range;
    /// Of the levels that are read.
    std::set<int64_t> widths = {};
    const Groups *groups = nullptr;
  };
  /// A row for each group: its keys, and then each state of the reading.
  struct Groups {
    Relation rows;
    size_t keys;
    const Reading *reading;
  };
  /// An op that has a row for each of `groups`, as an expression for each
  /// field.
  struct View {
    const Groups *groups;
    Names values = {};
  };

  // Statement.cpp
  std::string newColumn();
  /// A name for the constant `value` if the engine has such names, or else it.
  std::string constant(const std::string &value);
  /// The name by which a new step reads `input`.
  std::string read(const Relation &input);
  /// Adds a step that has a column for each of `values`.
  Relation select(llvm::ArrayRef<std::string> values, const std::string &rest,
                  bool isCheap = false);
  /// The same, keeping the order of `input`, whose columns have `qualifier`.
  Relation selectInOrder(Names values, const std::string &rest,
                         const Relation &input,
                         const std::string &qualifier = "",
                         bool isCheap = false);
  Relation where(const Relation &input, const std::string &condition,
                 bool isCheap = false);
  /// `values` of each row of `input`. It takes no step if they are its columns.
  Relation compute(const Relation &input, const Names &values,
                   bool isCheap = false);
  /// `input` with one more column, which is last.
  Relation extend(const Relation &input, const std::string &value);
  Relation group(const Relation &input, const Names &keys,
                 llvm::ArrayRef<std::string> aggregates);
  Relation stack(llvm::ArrayRef<Relation> inputs,
                 llvm::StringRef setOperator = "UNION ALL");
  llvm::SmallVector<Relation> widenedInputs(mlir::Operation *op);
  std::string selectAll(const Relation &input);
  static RowScope scopeOf(mlir::Value value, const Relation &relation,
                          const std::string &qualifier = "");
  RowScope scopeOf(mlir::Value input, mlir::ValueRange reads = {});

  // Relations.cpp
  Relation emit(mlir::Operation *op);
  Relation emit(pre::ScanOp op);
  Relation emit(pre::ValuesOp op);
  Relation emit(pre::TimeRangeOp op);
  Relation emit(pre::FilterOp op);
  Relation emit(pre::ProjectOp op);
  Relation emit(pre::AggregateOp op);
  Relation emit(pre::JoinOp op);
  Relation emit(pre::SetOp op);
  Relation emit(pre::ConcatOp op);
  Relation emit(pre::DedupOp op);
  Relation emit(pre::SortOp op);
  Relation emit(pre::LimitOp op);
  Relation emit(pre::WindowOp op);
  /// The rows of each partition from place `skip` + 1 on, `count` at most.
  Relation pickRows(const Relation &input, const Names &partition,
                    const Order &order, uint64_t skip,
                    std::optional<uint64_t> count);
  std::string frameOf(pre::WindowOp op);
  std::string within(const std::string &time, Span span);
  Span windowOf(int64_t length, int64_t offset, pre::WindowEnds ends) const;
  /// The condition on time by which a scan or a time range keeps a row of
  /// `scope`. Empty if it has none, and for any other op.
  std::string timesKeptBy(mlir::Operation *op, const RowScope &scope);

  // Guards.cpp
  /// `predicate` over the rows of `inputs`, whose own conditions guard it too.
  std::string conditionOver(mlir::ValueRange inputs, pre::ExprAttr predicate,
                            const RowScope &scope);

  // States.cpp
  Relation emit(SummaryAggOp op);
  Relation emit(SummaryMergeOp op);
  Relation emit(SummarySliceOp op);
  Relation emit(WindowMergeOp op);
  Relation emit(RangeMergeOp op);
  Relation emitRead(mlir::Operation *op);
  std::string spellState(FamilyAttr family, const llvm::Twine &step,
                         llvm::ArrayRef<std::string> arguments);
  std::string itemOf(llvm::ArrayRef<std::string> values,
                     llvm::ArrayRef<mlir::Type> types, size_t groupFields = 0);
  /// The last `extraKeys` columns of `rows` group them too.
  template <typename BuildOp>
  Relation buildFrom(BuildOp op, Relation rows, size_t extraKeys);
  Relation build(PanesOp op, const Relation &rows, size_t extraKeys);
  /// `states` are like those of `state`. With no `keys`, all that they have.
  Relation mergeStates(mlir::Value state, const Relation &states,
                       std::optional<Names> keys = std::nullopt);
  Relation readStored(const Stored &stored, size_t columns,
                      const std::string &condition = "");
  std::string timeOf(mlir::Value scan, const RowScope &scope);
  Relation rowsIn(mlir::Value scan, Span span);
  /// Covers `span` with states from the first `levels` levels and from raw
  /// rows.
  void tile(mlir::Operation *op, size_t levels, Span span,
            llvm::SmallVectorImpl<Relation> &pieces);
  /// The same with every level, for a span that may have no end.
  llvm::SmallVector<Relation, 4> tileAll(mlir::Operation *op, Span span);

  // BuiltIn.cpp
  Names spellBuiltIn(mlir::Value state, const llvm::Twine &step,
                     llvm::ArrayRef<std::string> arguments,
                     llvm::ArrayRef<Placeholder> placeholders = {});
  /// The aggregates that build a state, or merge those in `columns`. A state
  /// that is a set of rows adds its own keys to `keys`.
  Names buildCells(mlir::Value state, Names &keys, const std::string &weight,
                   const Names &item);
  Names mergeCells(mlir::Value state, Names &keys,
                   llvm::ArrayRef<std::string> columns);
  /// What `read` gives of a state of one row, if one expression does it.
  std::optional<std::string> answerFromCells(mlir::Operation *read,
                                             llvm::ArrayRef<std::string> cells);
  Relation readBuiltIn(mlir::Operation *read, Relation states);
  /// Drops the rows that a stored state can do without.
  Relation trim(mlir::Value state, const Relation &states, bool isFromRows);

  // Exported.cpp
  /// The columns of a table whose row is called `s`.
  RowScope rowOf(pre::ScanOp scan);
  /// FROM and WHERE for the rollup's rows that meet `conditions`, in its own
  /// table or else in `table`.
  std::string rowsOf(const Rollup &rollup, std::string table, Names conditions);
  /// `rows` have the rollup's expressions, and then any further keys.
  Relation buildRollup(const Rollup &rollup, const Relation &rows);
  Relation mergeRollup(llvm::ArrayRef<Rollup::Measure> measures,
                       const Relation &states, Names keys);
  Relation panesFromRows(const Rollup &rollup, TimeAxis &axis, int64_t width,
                         const Filling &filling);
  void tryRange(RangeMergeOp op);

  // Tiling.cpp
  /// The first and last times at which `levels` may serve the reading.
  std::pair<std::string, std::string>
  limitsOf(const Reading &reading, TimeAxis &axis,
           llvm::ArrayRef<const Rollup::Level *> levels, size_t recent);
  /// The states of the reading's raw rows that meet one of `edges`.
  Relation buildEdges(const Reading &reading, TimeAxis &axis,
                      llvm::ArrayRef<std::string> edges);
  Names storedColumnsOf(const Reading &reading);
  Relation readRollup(const Reading &reading);

  // Groups.cpp
  void planReadings(mlir::Value root);
  std::optional<View> deriveView(mlir::Operation *op);
  View viewOfMerge(mlir::Operation *op, Reading &reading);
  /// `values` of those of `states` that meet `condition`, or with no condition,
  /// of their merge by `keys`.
  View narrow(const View &states, Names values, const Names &keys,
              const std::string &condition);

  const Environment &environment;
  ExpressionWriter writer;
  /// In lower case. A step of the same name would hide the table.
  llvm::StringSet<> tables;
  std::vector<Step> steps;
  llvm::DenseMap<mlir::Operation *, Relation> emitted;
  /// Definitions that come before the steps.
  Names constants;
  std::list<Reading> readings;
  llvm::DenseMap<mlir::Operation *, Reading *> readingOf;
  std::list<Groups> groups;
  llvm::StringMap<const Groups *> narrowed;
  llvm::DenseMap<mlir::Operation *, View> views;
  size_t columnCount = 0;
  /// Whether steps are written inside their readers, and not in a WITH clause.
  bool nestsSteps = false;
};

} // namespace asap::sql

#endif // ASAP_PASSES_TARGET_SQL_STATEMENT_H
