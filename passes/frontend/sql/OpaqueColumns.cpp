#include "passes/frontend/sql/OpaqueColumns.h"

#include "passes/frontend/sql/Plan.h"
#include "passes/frontend/sql/Schema.h"

using namespace mlir;

namespace asap::sql {
using pre::ExprKind;

const OpaqueColumns::Origin *OpaqueColumns::find(ExprAttr expr) const {
  auto found = origins.find(expr.asColumn());
  return found == origins.end() ? nullptr : &found->second;
}

static bool isCall(ExprAttr expr, std::initializer_list<StringRef> names) {
  return expr.getKind() == ExprKind::Call &&
         llvm::is_contained(names, expr.getFunction());
}

static bool ordersOperands(ExprAttr expr) {
  using enum pre::BinaryOperator;
  return isCall(expr, {"greatest", "least"}) ||
         (expr.getKind() == ExprKind::Binary &&
          llvm::is_contained({Lt, Le, Gt, Ge}, expr.getOperator()));
}

void OpaqueColumns::check(ExprAttr expr, Use use, size_t position) const {
  if (!expr)
    return;
  if (const Origin *origin = find(expr)) {
    if (origin->type != unparsedType)
      reject(position, "not supported: computing with the " + origin->type +
                           " column " + quote(origin->name) +
                           "; to use its text, declare it as text");
    if (use == Use::Order)
      reject(position,
             "cannot order by " + quote(origin->name) +
                 ", which looks like numbers or dates but is read as text; to "
                 "order its text, declare it as text");
    return;
  }
  bool isText = expr.getKind() == ExprKind::Cast &&
                isa<pre::TextType>(expr.getCastType());
  // These give one of their operands, to be used as they are.
  bool picks = isCall(expr, {"coalesce", "nullif", "case", "trim"});
  Use within = ordersOperands(expr) ? Use::Order : picks ? use : Use::Value;
  for (ExprAttr operand : expr.getOperands()) {
    // A blob is held decoded, where DuckDB's cast would escape it.
    const Origin *origin = find(operand);
    if (!origin ||
        !(isCall(expr, {"is_null"}) || (isText && origin->type != "blob")))
      check(operand, within, position);
  }
}

void OpaqueColumns::check(MeasureAttr measure, size_t position) const {
  StringRef name = measure.getName();
  bool orders = name == "min" || name == "max" || name.starts_with("quantile");
  for (ExprAttr argument : measure.getArguments())
    if (name != "count" || !contains(argument))
      check(argument, orders ? Use::Order : Use::Value, position);
  check(measure.getFilter(), Use::Value, position);
}

void OpaqueColumns::passOn(ExprAttr from, ColumnAttr to, size_t position) {
  if (const Origin *origin = find(from))
    origins.try_emplace(to, Origin(*origin));
  else
    check(from, Use::Value, position);
}

void OpaqueColumns::follow(const Plan &step) {
  if (step.kind == Plan::Kind::Scan)
    if (auto types = step.source->getAttrOfType<DictionaryAttr>(opaqueAttrName))
      for (ColumnAttr output : step.outputs)
        if (auto type = types.getAs<StringAttr>(output.getName()))
          origins[output] = {output.getName(), type};
  if (origins.empty())
    return;

  size_t position = step.position;
  bool comparesRows = step.kind == Plan::Kind::Aggregate ||
                      (step.kind == Plan::Kind::Stack &&
                       !(step.all && step.set == pre::SetKind::Union));
  auto define = [&](ExprAttr value, ColumnAttr column) {
    if (comparesRows)
      check(value, Use::Value, position);
    passOn(value, column, position);
  };
  for (const auto &[column, value] : step.definitions)
    define(value, column);
  for (const std::vector<ExprAttr> &row : step.rows)
    for (auto [value, column] : llvm::zip(row, step.outputs))
      define(value, column);
  check(step.predicate, Use::Value, position);
  for (MeasureAttr measure : step.measures)
    check(measure, position);
  for (ExprAttr key : step.partition)
    check(key, Use::Value, position);
  for (const Order &key : step.order)
    check(key.expr, Use::Order, position);
}

} // namespace asap::sql
