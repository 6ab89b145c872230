#include "dialects/pre/Definitions.h"

#include "dialects/pre/Expr.h"

using namespace mlir;

namespace asap::pre {

SmallVector<ColumnAttr> columnsReadBy(ExprAttr expr) {
  llvm::SmallSetVector<ColumnAttr, 4> columns;
  if (expr)
    anyPart(expr, [&](ExprAttr part) {
      if (part.asColumn())
        columns.insert(part.asColumn());
      return false;
    });
  return SmallVector<ColumnAttr>(columns.getArrayRef());
}

std::optional<Definition> definitionOf(Value rows, ColumnAttr column) {
  Operation *op = rows.getDefiningOp();
  if (auto project = dyn_cast<ProjectOp>(op)) {
    ExprAttr expr = project.getExprOf(column);
    return expr ? std::optional(Definition{project.getInput(), expr})
                : std::nullopt;
  }
  auto aggregate = dyn_cast<AggregateOp>(op);
  bool isMeasured =
      aggregate &&
      llvm::any_of(
          aggregate.getMeasures().getAsRange<MeasureAttr>(),
          [&](MeasureAttr measure) { return measure.getAlias() == column; });
  if (isMeasured || isa<ConcatOp, SetOp>(op))
    return std::nullopt;
  for (Value input : op->getOperands())
    if (schemaOf(input).getField(column))
      return Definition{input, makeColumn(column)};
  return std::nullopt;
}

ExprAttr inlineProjection(ExprAttr expr, ProjectOp project) {
  constexpr int mostAddedParts = 2000;
  int added = 0;
  bool fits = true;
  ExprAttr inlined = replaceParts(expr, [&](ExprAttr part) -> ExprAttr {
    if (!part.asColumn())
      return {};
    ExprAttr definition = project.getExprOf(part.asColumn());
    if (definition && !definition.asColumn())
      anyPart(definition, [&](ExprAttr) { return ++added > mostAddedParts; });
    fits &= definition && added <= mostAddedParts;
    return fits ? definition : part;
  });
  return fits ? inlined : nullptr;
}

TableColumn tableColumnOf(Value rows, ColumnAttr column) {
  while (column) {
    if (auto scan = rows.getDefiningOp<ScanOp>())
      return scan.getTable() ? TableColumn{scan, column} : TableColumn();
    std::optional<Definition> definition = definitionOf(rows, column);
    if (!definition)
      break;
    rows = definition->rows;
    column = definition->expr.asColumn();
  }
  return {};
}

ScanOp tableScanOf(Value rows) {
  if (auto window = rows.getDefiningOp<TimeRangeOp>())
    rows = window.getInput();
  auto scan = rows.getDefiningOp<ScanOp>();
  return scan && scan.getTable() ? scan : nullptr;
}

ExprAttr boundsOf(TimeRangeOp window) {
  return boundsOf(window.getType().getTime(), window.getLength(),
                  window.getOffset(), window.getEnds());
}

ExprAttr boundsOf(ColumnAttr time, int64_t length, int64_t offset,
                  WindowEnds ends) {
  using enum BinaryOperator;
  constexpr int64_t microsPerMs = 1000;
  MLIRContext *context = time.getContext();
  auto compare = [&](BinaryOperator op, int64_t msAgo) {
    ExprAttr zero = makeInteger(context, 0);
    ExprAttr span =
        makeCall(context, "interval",
                 {zero, zero, makeInteger(context, msAgo * microsPerMs)});
    return makeBinary(op, makeColumn(time),
                      makeBinary(Sub, makeCall(context, "now"), span));
  };
  SmallVector<ExprAttr> terms = {
      compare(includesStart(ends) ? Ge : Gt, offset + length)};
  if (!isEndless(ends))
    terms.push_back(compare(includesEnd(ends) ? Le : Lt, offset));
  return makeAnd(terms);
}

} // namespace asap::pre
