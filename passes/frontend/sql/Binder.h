// Resolves the names in a parsed query, checks its types, and builds its plan.
// Each `Bind*.cpp` file has one part of it. Any method may `reject`.

#ifndef ASAP_PASSES_FRONTEND_SQL_BINDER_H
#define ASAP_PASSES_FRONTEND_SQL_BINDER_H

#include "passes/frontend/sql/Lower.h"
#include "passes/frontend/sql/Parser.h"
#include "passes/frontend/sql/Plan.h"

#include <variant>

namespace asap::sql {

/// Terms are counted after aliases, BETWEEN and CASE are expanded.
constexpr size_t maxExprTerms = 200000;
constexpr size_t maxGroupingSets = 256;

/// A column as the query's text can refer to it.
struct Named {
  llvm::StringRef table, name;
  ExprAttr expr;
  /// A column that USING has merged is reached only through its table.
  bool needsTable = false;
};

struct Relation {
  const Plan *plan = nullptr;
  std::vector<Named> columns;
};

struct Scope {
  llvm::ArrayRef<Named> columns;
  const Scope *outer = nullptr;

  /// Looks in this scope alone. `table` may be empty. Null if there is none.
  ExprAttr find(llvm::StringRef table, llvm::StringRef name,
                size_t position) const;
};

/// A subquery that is yet to be joined to the rows that use it.
struct Subquery {
  enum class Use {
    Scalar,
    /// Puts in `result` whether any of its rows passes the comparison.
    Test,
    /// Keeps the outer rows for which that is true, or is false.
    KeepTrue,
    KeepFalse
  };

  Use use;
  const Plan *plan;
  std::vector<ExprAttr> columns;
  /// What is compared with `columns`. Empty for EXISTS.
  std::vector<ExprAttr> tested;
  pre::BinaryOperator comparison = pre::BinaryOperator::Eq;
  /// For ALL, which is false if any row fails the comparison.
  bool seeksFailure = false;
  ColumnAttr result;
};

/// An operation that an expression needs, deferred until its input plan exists:
/// a filter, a subquery or a window function.
struct Step {
  size_t position;
  std::variant<ExprAttr, Subquery, Plan> work;
};

/// What the expressions in one part of a query may use.
struct Clause {
  llvm::StringRef name;
  /// Whether aggregates are allowed, which means that it runs after grouping.
  bool aggregates = false;
  bool windows = false;
  /// Whether an alias wins over a column that is not grouped.
  bool prefersAliases = false;
};

/// One SELECT, while it is being bound.
struct Select {
  struct Target {
    llvm::StringRef name;
    size_t position;
    /// Null for a column of `*`.
    const Node *node = nullptr;
    bool isAlias = false;
    /// Null until something first needs it.
    ExprAttr expr;
  };

  Scope scope;
  /// Columns with lower numbers belong to the queries around it.
  unsigned firstColumn = 0;
  Clause clause;
  std::vector<Target> targets;
  /// A target sees only the aliases before it.
  size_t visibleTargets = 0;
  Nodes namedWindows;

  /// The steps that run before grouping, and those that run after.
  std::vector<Step> early, late;
  /// What aggregates, windows and late subqueries give.
  ColumnSet lateColumns;
  ColumnSet subqueryResults;
  /// Where columns are read after grouping, for messages.
  std::vector<std::pair<ColumnAttr, size_t>> mentions;

  bool isGrouped = false;
  std::vector<Definition> keys;
  /// Each is a set of indices into `keys`.
  std::vector<ColumnSet> groupingSets;
  llvm::MapVector<MeasureAttr, ColumnAttr> measures;
  /// The result of each GROUPING(), and the keys that it asks about.
  std::vector<std::pair<ColumnAttr, std::vector<unsigned>>> groupings;

  std::vector<Step> &steps() { return clause.aggregates ? late : early; }
};

class Binder {
public:
  Binder(const Tree &tree, mlir::ArrayAttr parameters, const Catalog &catalog,
         Plans &plans)
      : tree(tree), parameters(parameters), catalog(catalog), plans(plans),
        context(plans.getContext()) {}

  /// Each column of the result is a new one.
  Relation bindQuery(const Node &node, const Scope *outer, size_t position);

private:
  using Exprs = llvm::SmallVector<ExprAttr>;
  using SelectStmt = PgQuery__SelectStmt;
  using FuncCall = PgQuery__FuncCall;

  size_t at(int location) const { return tree.position(location); }

  // BindQuery.cpp
  Relation bindSelect(const SelectStmt &query, const Scope *outer,
                      size_t position);
  void bindWith(const PgQuery__WithClause &with, const Scope *outer);
  Relation bindSetOperation(const SelectStmt &query, const Scope *outer,
                            size_t position);
  Relation bindValues(Nodes rows, const Scope *outer, size_t position);
  /// Gives a plan of `rows` its outputs, which take `names`.
  Relation addRows(Plan plan, llvm::ArrayRef<llvm::StringRef> names);
  void listTargets(Nodes list, Select &select);
  ExprAttr bindTarget(size_t index, Select &select);
  /// Null unless `node` is an integer.
  ExprAttr bindOrdinal(const Node &node, Select &select);
  /// Binds a key of ORDER BY or DISTINCT ON, where output names take priority.
  ExprAttr bindOutputKey(const Node &node, Select &select);
  Order orderOf(const PgQuery__SortBy &key, ExprAttr expr);
  const Plan *keepDistinct(const Plan *plan, Select &select,
                           std::vector<Order> &order, size_t position);
  const Plan *sortAndLimit(const Plan *plan, Plan step);
  std::optional<int64_t> bindCount(const Node *node, llvm::StringRef clause);

  // BindFrom.cpp
  Relation bindFrom(Nodes items, const Scope *outer, size_t position);
  Relation bindFromItem(const Node &node, const Scope *outer, size_t position);
  Relation bindTable(const PgQuery__RangeVar &table);
  Relation bindJoin(const PgQuery__JoinExpr &join, const Scope *outer,
                    size_t position);
  ExprAttr mergeColumns(const PgQuery__JoinExpr &join, Relation &left,
                        Relation &right);
  void rename(Relation &relation, llvm::StringRef table, Nodes columns,
              size_t position);

  // BindGroups.cpp
  void bindGroupBy(const SelectStmt &query, Select &select, size_t position);
  std::vector<ColumnSet> bindGroupingItem(const Node &node, Select &select);
  ColumnSet bindKeys(const Node &node, Select &select);
  ExprAttr bindGrouping(const PgQuery__GroupingFunc &call, Select &select);
  const Plan *aggregate(const Plan *input, Select &select, size_t position);
  /// `expr` over the groups of `select`, if it has any. `rows` has them.
  ExprAttr regroup(ExprAttr expr, const Select &select, const Plan *rows,
                   size_t position);
  void expectGrouped(const ColumnSet &reads, const Select &select,
                     const Plan *rows, size_t position);

  // BindSubqueries.cpp
  /// Binds a WHERE, HAVING or ON condition, as steps of `select`.
  void bindFilter(const Node &node, Select &select);
  Subquery bindSubquery(const PgQuery__SubLink &link, Select &select);
  ExprAttr bindSubqueryValue(const PgQuery__SubLink &link, Select &select);
  /// `grouped` is null for steps that come before grouping.
  const Plan *apply(const Plan *plan, llvm::ArrayRef<Step> steps,
                    const Select *grouped = nullptr);
  const Plan *joinSubquery(const Plan *plan, const Subquery &subquery);

  // BindExprs.cpp
  ExprAttr bindExpr(const Node &node, Select &select);
  ExprAttr bindUnchecked(const Node &node, Select &select);
  Exprs bindExprs(Nodes nodes, Select &select);
  ExprAttr bindCondition(const Node &node, Select &select);
  /// Binds an expression that must read no column and hold no subquery.
  ExprAttr bindConstant(const Node &node, llvm::StringRef clause);
  ExprAttr checked(ExprAttr expr, size_t position);
  ExprAttr bindColumn(const PgQuery__ColumnRef &reference, Select &select);
  ExprAttr bindAlias(llvm::StringRef name, Select &select, size_t position);
  ExprAttr bindOperator(const PgQuery__AExpr &expr, Select &select);
  ExprAttr bindInfix(llvm::StringRef name, ExprAttr lhs, ExprAttr rhs,
                     int location);
  ExprAttr bindCase(const PgQuery__CaseExpr &expr, Select &select);
  ExprAttr compare(pre::BinaryOperator op, ExprAttr lhs, ExprAttr rhs,
                   size_t position);
  ExprAttr call(llvm::StringRef name, llvm::ArrayRef<ExprAttr> arguments) {
    return pre::makeCall(context, name, arguments);
  }

  // BindLiterals.cpp
  ExprAttr bindLiteral(const PgQuery__AConst &literal);
  /// Like a string literal, a parameter is text until `coerce` reads it.
  ExprAttr bindParameter(const PgQuery__ParamRef &parameter);
  ExprAttr bindCast(const PgQuery__TypeCast &cast, Select &select);
  ExprAttr makeInterval(int64_t months, int64_t days, int64_t microseconds);
  /// A string literal is read as `type`. Anything else stays as it is.
  ExprAttr coerce(ExprAttr expr, mlir::Type type, size_t position);
  /// Reads the string literals among `exprs` as the type of the others.
  void unify(llvm::MutableArrayRef<ExprAttr> exprs, size_t position);

  // BindCalls.cpp
  ExprAttr bindCall(const FuncCall &call, Select &select);
  ExprAttr bindFunction(llvm::StringRef name, Exprs arguments, size_t position);
  ExprAttr bindTimeBucket(const Exprs &arguments, size_t position);
  MeasureAttr bindMeasure(const FuncCall &call, llvm::StringRef name,
                          Select &select);
  ExprAttr bindAggregate(const FuncCall &call, llvm::StringRef name,
                         Select &select);

  // BindWindows.cpp
  ExprAttr bindWindow(const FuncCall &call, llvm::StringRef name,
                      Select &select);
  void bindOver(const PgQuery__WindowDef &over, Nodes named, Select &select,
                Plan &window);
  void bindFrame(const PgQuery__WindowDef &over, Plan &window);

  struct Extent {
    size_t terms = 1, depth = 1;
  };
  Extent extentOf(ExprAttr expr);

  const Tree &tree;
  mlir::ArrayAttr parameters;
  const Catalog &catalog;
  Plans &plans;
  mlir::MLIRContext *context;
  /// The common table expressions in scope, the innermost last.
  std::vector<std::pair<llvm::StringRef, Relation>> commonTables;
  llvm::DenseMap<ExprAttr, Extent> extents;
  /// The nesting depth of the expression being bound, through any aliases.
  size_t depth = 0;
};

/// Whether `expr` is a string literal or a parameter that has no other type
/// yet.
bool takesTypeFromPlace(ExprAttr expr);

/// The operator that `name` spells, if it is a comparison.
std::optional<pre::BinaryOperator> comparisonNamed(llvm::StringRef name);

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_BINDER_H
