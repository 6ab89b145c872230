// Describes an aggregate of expressions, which a rule then builds as up to
// three ops: a projection, the aggregate, and a projection of its results.
// `Groupings.pdll` has the rewrites that do so.

#ifndef ASAP_RULES_NATIVES_GROUPING_H
#define ASAP_RULES_NATIVES_GROUPING_H

#include "dialects/asap/FixedRange.h"
#include "dialects/pre/Definitions.h"
#include "rules/natives/Relational.h"
#include "llvm/ADT/MapVector.h"

namespace asap {

/// Its methods take expressions over the rows that are grouped, and return
/// expressions over the aggregate's output.
class Grouping {
public:
  /// Measures are named `qualifier.0`, `qualifier.1`...
  explicit Grouping(mlir::MLIRContext *context,
                    llvm::StringRef qualifier = "asap.total")
      : context(context), qualifier(qualifier) {}
  /// Has the keys of `aggregate`, as keys and as results, over its input
  /// without any projection on top.
  static Grouping withKeysOf(pre::AggregateOp aggregate);

  /// A null `name` is made from the expression.
  pre::ExprAttr key(pre::ExprAttr expr, pre::ColumnAttr name = {});
  /// The arguments of `measure` may be any expressions.
  pre::ExprAttr measure(pre::MeasureAttr measure, pre::ColumnAttr name = {});
  pre::ExprAttr measure(llvm::StringRef name,
                        llvm::ArrayRef<pre::ExprAttr> arguments,
                        pre::ExprAttr filter = {});
  /// An argument that is NULL unless `filter`, which may be null, holds.
  pre::ExprAttr onlyWhere(pre::ExprAttr value, pre::ExprAttr filter);
  void addResult(pre::ColumnAttr name, pre::ExprAttr expr);

  bool hasKeys() const { return !keys.empty(); }
  bool hasMeasures() const { return !measures.empty(); }
  /// Null if an expression was null, or two would have had one name.
  mlir::DictionaryAttr toAttribute() const;

private:
  pre::ColumnAttr define(pre::ExprAttr expr, pre::ColumnAttr name);
  pre::ColumnAttr nameFor(pre::ExprAttr expr, llvm::StringRef kind) const;

  mlir::MLIRContext *context;
  llvm::StringRef qualifier;
  llvm::MapVector<pre::ColumnAttr, pre::ExprAttr> columns, results;
  llvm::SetVector<pre::ColumnAttr> keys;
  llvm::SetVector<pre::MeasureAttr> measures;
  llvm::DenseMap<pre::ExprAttr, pre::ColumnAttr> filtered;
  bool isValid = true;
};

/// `expr` over `beneathProjection(rows)`. Null if it would be too large.
pre::ExprAttr overUnprojected(mlir::Value rows, pre::ExprAttr expr);
/// The same for the arguments and the filter of one of its measures.
pre::MeasureAttr overUnprojected(pre::AggregateOp aggregate,
                                 pre::MeasureAttr measure);

/// Whether only joins, filters, projections and a window lie between `rows` and
/// some table.
bool reachesTable(mlir::Value rows);

/// Whether values of this type that are equal are also the same in every way.
/// 0.0 and -0.0 are not, nor are a month and 30 days.
bool isPlainKeyType(mlir::Type type);

/// `expr`, of the type `from`, as a value of the type `to`.
inline pre::ExprAttr converted(pre::ExprAttr expr, mlir::Type from,
                               mlir::Type to) {
  return from == to ? expr : pre::makeCast(expr, to);
}

/// A copy of `op` whose first input is `input`.
mlir::Value copyOver(Match &match, mlir::Operation *op, mlir::Value input);
/// A copy of a scan, or of a window on one, with another condition or none.
mlir::Value withScanCondition(Match &match, mlir::Value rows,
                              pre::ExprAttr condition);

} // namespace asap

#endif // ASAP_RULES_NATIVES_GROUPING_H
