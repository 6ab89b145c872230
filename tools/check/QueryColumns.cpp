#include "tools/check/QueryColumns.h"

#include "dialects/asap/Ops.h"
#include "dialects/pre/Expr.h"

using namespace mlir;

namespace asap::runtime {

using pre::ColumnAttr, pre::ExprAttr;

TracedColumns traceColumns(Value result,
                           function_ref<bool(Operation *)> passes) {
  auto shown = llvm::to_vector_of<ExprAttr>(
      llvm::map_range(pre::schemaOf(result).getColumns(), pre::makeColumn));
  Operation *op = result.getDefiningOp();
  for (; (isa<pre::ProjectOp, MaterializeOp>(op) || passes(op)) &&
         op->getNumOperands() == 1;
       op = op->getOperand(0).getDefiningOp()) {
    auto project = dyn_cast<pre::ProjectOp>(op);
    auto definition = [&](ExprAttr part) {
      for (auto [name, expr] :
           llvm::zip(project.getColumns(), project.getExprs()))
        if (name == part.asColumn())
          return cast<ExprAttr>(expr);
      return ExprAttr();
    };
    for (ExprAttr &expr : shown)
      expr = project ? pre::replaceParts(expr, definition) : expr;
  }
  return {op, shown};
}

void outputColumns(pre::QueryOp query, Value rows, ArrayRef<ExprAttr> columns) {
  OpBuilder builder(query);
  SmallVector<Attribute> names, fields, exprs;
  for (ExprAttr expr : columns) {
    std::string name = "c" + std::to_string(names.size());
    names.push_back(builder.getStringAttr(name));
    fields.push_back(ColumnAttr::get(builder.getContext(), "", name));
    exprs.push_back(expr);
  }
  query.getInputMutable().assign(
      pre::ProjectOp::create(builder, query.getLoc(), rows, ValueRange(),
                             builder.getArrayAttr(fields),
                             builder.getArrayAttr(exprs))
          .getResult());
  query.setColumnsAttr(builder.getArrayAttr(names));
}

} // namespace asap::runtime
