// One SQL statement under construction: a WITH clause that has a step or a few
// for each op. Every column of a step has a generated name that is unique in
// the statement, so no name of the user's can capture another.

#ifndef ASAP_PASSES_TARGET_SQL_STATEMENT_H
#define ASAP_PASSES_TARGET_SQL_STATEMENT_H

#include "passes/target/sql/Emitter.h"
#include "passes/target/sql/Expressions.h"

#include "llvm/ADT/StringSet.h"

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

class Statement {
public:
  /// `anyOp` is in the module whose tables the statement may read.
  Statement(const Environment &environment, mlir::Operation *anyOp);

  /// Adds the steps that compute `value`, unless it has them.
  Relation relationOf(mlir::Value value);
  /// The keys, start and state of each pane in `span`, whose ends are on their
  /// grid.
  Relation panesIn(mlir::Value panes, Span span);
  /// The whole statement, which gives the columns these names.
  Emitted finish(const Relation &result, llvm::ArrayRef<std::string> names);
  /// The whole statement that `emitLevel` describes.
  Emitted define(MaterializeOp level, const Filling &filling);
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

  // Statement.cpp
  std::string newColumn();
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
  Relation rowsIn(mlir::Value scan, Span span);
  /// Covers `span` with states from the first `levels` levels and from raw
  /// rows.
  void tile(mlir::Operation *op, size_t levels, Span span,
            llvm::SmallVectorImpl<Relation> &pieces);

  // BuiltIn.cpp
  Names spellBuiltIn(FamilyAttr family, const llvm::Twine &step,
                     llvm::ArrayRef<std::string> arguments,
                     llvm::ArrayRef<Placeholder> placeholders = {});
  /// One text to group by in place of a state's keys and its `paneKeys`, or
  /// nothing unless that is faster.
  std::string packedKeyOf(mlir::Value state, const RowScope &scope,
                          llvm::ArrayRef<std::string> paneKeys);
  Relation buildBuiltIn(mlir::Value state, const Relation &rows, Names keys,
                        const std::string &weight, const Names &item,
                        const std::string &packedKey);
  Relation mergeBuiltIn(mlir::Value state, const Relation &states, Names keys);
  Relation readBuiltIn(mlir::Operation *read, Relation states);
  /// Drops the rows that a stored state can do without.
  Relation trim(mlir::Value state, const Relation &states, bool isFromRows);

  // Exported.cpp
  /// Nested spans: the window's, and then that which each level and the coarser
  /// ones cover together. Each is inside the one before, and may be empty.
  struct Cuts {
    Names starts, ends;
  };
  /// Gives the text keys of stored `panes` the types of the table's columns.
  Relation withTableTypes(const Relation &panes, MaterializeOp level);
  Cuts cutsOf(WindowMergeOp op, llvm::ArrayRef<MaterializeOp> levels);
  /// The times in microseconds, as SQL, between which a window lies. There is
  /// an end even if the window has none.
  std::pair<std::string, std::string> boundsOf(int64_t length, int64_t offset,
                                               pre::WindowEnds ends);
  Relation rowsBetween(mlir::Value rows, const std::string &from,
                       const std::string &to);
  Relation readLevel(MaterializeOp level, llvm::ArrayRef<std::string> extraKeys,
                     llvm::ArrayRef<std::string> conditions);
  Relation emitExported(WindowMergeOp op);

  const Environment &environment;
  ExpressionWriter writer;
  /// In lower case. A step of the same name would hide the table.
  llvm::StringSet<> tables;
  std::vector<Step> steps;
  llvm::DenseMap<mlir::Operation *, Relation> emitted;
  llvm::StringMap<Cuts> knownCuts;
  size_t columnCount = 0;
  /// Whether steps are written inside their readers, and not in a WITH clause.
  bool nestsSteps = false;
};

} // namespace asap::sql

#endif // ASAP_PASSES_TARGET_SQL_STATEMENT_H
