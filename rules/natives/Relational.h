// What the natives over relations share. `Relations.pdll` documents them.

#ifndef ASAP_RULES_NATIVES_RELATIONAL_H
#define ASAP_RULES_NATIVES_RELATIONAL_H

#include "dialects/pre/Expr.h"
#include "dialects/pre/Relations.h"
#include "dialects/pre/SqlFailures.h"
#include "rules/natives/Define.h"

namespace asap {

/// Whether `op` outputs a relation, and its expressions read no other plan.
bool isPlainRelation(mlir::Operation *op);

/// The condition of a filter, scan or join that `isPlainRelation`, or `true` if
/// it has none. Null for any other op.
pre::ExprAttr conditionOf(mlir::Operation *op);

/// Whether some row makes one of the projection's expressions an error.
inline bool canFail(pre::ProjectOp project) {
  pre::SchemaType row = pre::schemaOf(project.getInput());
  return llvm::any_of(project.getExprs().getAsRange<pre::ExprAttr>(),
                      [&](pre::ExprAttr expr) { return canFail(expr, row); });
}

inline bool isCall(pre::ExprAttr expr, llvm::StringRef function) {
  return expr.getKind() == pre::ExprKind::Call &&
         expr.getFunction() == function;
}

inline bool isBinary(pre::ExprAttr expr, pre::BinaryOperator op) {
  return expr.getKind() == pre::ExprKind::Binary && expr.getOperator() == op;
}

/// The only one of `measures`, if it has no DISTINCT or filter. Otherwise null.
inline pre::MeasureAttr plainMeasure(mlir::ArrayAttr measures) {
  auto measure = measures.size() == 1
                     ? llvm::dyn_cast<pre::MeasureAttr>(measures[0])
                     : nullptr;
  return measure && !measure.getDistinct() && !measure.getFilter() ? measure
                                                                   : nullptr;
}

/// The x of a `measure` that is `name(x)` with no DISTINCT or filter, or null.
inline pre::ColumnAttr argumentOf(pre::MeasureAttr measure,
                                  llvm::StringRef name) {
  return measure.getName() == name && !measure.getDistinct() &&
                 !measure.getFilter() && measure.getArguments().size() == 1
             ? measure.getArguments()[0].asColumn()
             : nullptr;
}

template <typename Range>
mlir::ArrayAttr listOf(mlir::Builder &builder, const Range &items) {
  return builder.getArrayAttr(llvm::to_vector_of<mlir::Attribute>(items));
}

} // namespace asap

#endif // ASAP_RULES_NATIVES_RELATIONAL_H
