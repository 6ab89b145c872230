// The form of a query between binding and operators. Each column has an
// identity of its own, and a plan may read columns of the queries around it.

#ifndef ASAP_PASSES_FRONTEND_SQL_PLAN_H
#define ASAP_PASSES_FRONTEND_SQL_PLAN_H

#include "dialects/pre/Expr.h"
#include "dialects/pre/Ops.h"
#include "dialects/pre/SqlTypes.h"
#include "passes/frontend/sql/OpaqueColumns.h"
#include "passes/frontend/sql/Tokens.h"
#include "llvm/ADT/SparseBitVector.h"

#include <deque>

namespace asap::sql {

using pre::ColumnAttr;
using pre::ExprAttr;
using pre::MeasureAttr;

constexpr size_t maxPlanSteps = 5000;
constexpr size_t maxColumns = 50000;

/// Abandons the query. `lower` catches this, and no MLIR frame lies between.
[[noreturn]] void reject(size_t position, const llvm::Twine &message);

template <typename T>
T valueOrReject(Result<T> result) {
  if (!result)
    reject(result.error().position, result.error().message);
  return std::move(*result);
}

/// Columns by their number.
using ColumnSet = llvm::SparseBitVector<>;

struct Definition {
  ColumnAttr column;
  ExprAttr expr;
};

struct Order {
  ExprAttr expr;
  bool descending = false, nullsFirst = false;

  bool operator==(const Order &) const = default;
};

/// As in `pre.window`.
struct Frame {
  std::optional<pre::FrameUnit> unit;
  ExprAttr start, end;

  bool operator==(const Frame &) const = default;
};

/// One step. Plans are immutable, so that several may share an input.
struct Plan {
  enum class Kind {
    Scan,      ///< Of `source`, as `outputs`.
    Values,    ///< `rows`, as `outputs`.
    Filter,    ///< By `predicate`.
    Extend,    ///< Adds `definitions`.
    Project,   ///< Has `definitions` alone.
    Aggregate, ///< By `definitions`, with any `measures` as `outputs`.
    Join,      ///< A `join` on `predicate`. A mark is in `outputs`.
    Stack,     ///< A `set` operation on one of `rows` for each input.
    Sort,      ///< By `order`, in each `partition`.
    Limit,     ///< `count` after `skip`, in each `partition`.
    Window     ///< Adds one of `measures`, as one of `outputs`.
  };

  Kind kind;
  size_t position;
  llvm::SmallVector<const Plan *, 2> inputs;
  ExprAttr predicate;
  std::vector<Definition> definitions;
  std::vector<ColumnAttr> outputs;
  std::vector<MeasureAttr> measures;
  std::vector<std::vector<ExprAttr>> rows;
  std::vector<ExprAttr> partition;
  std::vector<Order> order;
  Frame frame;
  pre::SourceOp source;
  pre::JoinKind join = pre::JoinKind::Cross;
  pre::SetKind set = pre::SetKind::Union;
  bool all = true;
  std::optional<int64_t> count, skip;

  // `Plans::add` derives the rest.

  /// The step's index in `Plans`, which is greater than its inputs'.
  size_t index = 0;
  ColumnSet columns;
  /// What this step's own expressions read.
  ColumnSet reads;
  /// What it or any step beneath reads from the queries around it.
  ColumnSet free;

  /// Whether it outputs columns of its inputs.
  bool passesColumns() const;
  bool isGlobalAggregate() const {
    return kind == Kind::Aggregate && definitions.empty();
  }
};

/// Whether a join of this kind outputs no column of its right side.
bool onlyTests(pre::JoinKind kind);

/// `measure` with `change` applied to its arguments and its filter.
MeasureAttr mapExprs(MeasureAttr measure,
                     llvm::function_ref<ExprAttr(ExprAttr)> change);

/// `expr`, which may be null, with each defined column replaced.
ExprAttr substitute(ExprAttr expr, llvm::ArrayRef<Definition> definitions);

/// Owns the plans and the columns of one query.
class Plans {
public:
  explicit Plans(mlir::MLIRContext *context) : context(context) {}

  mlir::MLIRContext *getContext() const { return context; }

  /// `name` is for messages only.
  ColumnAttr addColumn(llvm::StringRef name, pre::SqlType type);
  /// A new column that has the value of `expr`.
  Definition define(llvm::StringRef name, ExprAttr expr);
  /// Columns are numbered in the order in which they are added.
  unsigned columnCount() const { return fields.size(); }
  unsigned numberOf(ColumnAttr column) const { return numbers.at(column); }
  ColumnAttr column(unsigned number) const {
    return fields[number].getColumn();
  }
  void setNullable(unsigned number);

  /// `expr` may be null.
  ColumnSet readsOf(ExprAttr expr) const;
  ColumnSet readsOf(MeasureAttr measure) const;
  pre::Typed check(ExprAttr expr) const;
  pre::Typed check(MeasureAttr measure, bool inWindow) const;
  /// `expr` must have passed `check`.
  pre::SqlType typeOf(ExprAttr expr) const { return *check(expr); }
  bool isOpaque(ExprAttr expr) const { return opaque.contains(expr); }

  const Plan *add(Plan plan);
  /// The same step over other inputs.
  const Plan *over(Plan plan, llvm::ArrayRef<const Plan *> inputs);
  /// These two add no step that would do nothing.
  const Plan *filter(const Plan *input, ExprAttr predicate);
  const Plan *extend(const Plan *input, std::vector<Definition> definitions);
  const Plan *project(const Plan *input, std::vector<Definition> definitions);
  /// An inner join is a cross join if and only if it has no predicate.
  const Plan *join(pre::JoinKind kind, const Plan *left, const Plan *right,
                   ExprAttr predicate, ColumnAttr mark = {});

  const Plan &operator[](size_t index) const { return plans[index]; }

private:
  pre::SchemaType rowOf(const ColumnSet &columns) const;

  mlir::MLIRContext *context;
  std::deque<Plan> plans;
  std::vector<pre::FieldAttr> fields;
  llvm::DenseMap<ColumnAttr, unsigned> numbers;
  OpaqueColumns opaque;
};

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_PLAN_H
