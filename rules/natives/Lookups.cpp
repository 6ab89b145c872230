// Natives that pick the rows of given items: the one that a count asks about,
// or those of a top-k.

#include "dialects/asap/Items.h"
#include "dialects/asap/accuracy/Rescoring.h"
#include "rules/natives/Define.h"

using namespace mlir;

namespace asap {
namespace {

using pre::ExprAttr;

Attribute eachLookup(Match &match, pre::AggregateOp count) {
  return match.slot(
      [&] { return llvm::to_vector_of<Attribute>(lookupsOf(count)); });
}

Attribute frequencyOf(Match &match, ExprAttr lookup) {
  if (!lookedUpIn(lookup))
    return {};
  return StatisticAttr::get(match.getContext(), "frequency",
                            match.getDenseF64ArrayAttr({}),
                            lookup.getOperands().drop_front());
}

Attribute itemOf(Match &match, ExprAttr lookup) {
  pre::ColumnAttr column = lookedUpIn(lookup);
  if (!column)
    return {};
  return UpdateAttr::get(match.getContext(), /*weight=*/{}, column,
                         /*itemIsSeries=*/false, /*nonNegative=*/true,
                         /*filter=*/{});
}

Value withoutLookup(Match &match, Operation *op, Attribute lookup) {
  auto count = dyn_cast<pre::AggregateOp>(op);
  if (!count || count.getMeasures().empty())
    return op->getResult(0);
  if (count.getMeasure().getFilter())
    return count.getInput();
  return withoutTerm(match, count.getInput(), dyn_cast<ExprAttr>(lookup));
}

bool isRelation(Match &, Value rows) { return pre::isRelation(rows); }

Value among(Match &match, Value rows, Value top) {
  return pre::schemaOf(top).getFields().empty() ? rows
                                                : rowsAmong(match, rows, top);
}

} // namespace

std::vector<Native> lookupNatives() {
  using enum Native::Kind;
  return {
      define("EachLookup", Constraint, eachLookup),
      define("FrequencyOf", Constraint, frequencyOf),
      define("ItemOf", Constraint, itemOf),
      define("WithoutLookup", Rewrite, withoutLookup),
      define("IsRelation", Constraint, isRelation),
      define("RowsAmong", Rewrite, among),
  };
}

} // namespace asap
