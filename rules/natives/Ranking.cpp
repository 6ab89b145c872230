// Natives that find how many rows a ranking keeps.

#include "rules/natives/Relational.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

bool picksRows(Match &, AggregateOp aggregate) {
  return !aggregate.getMeasures().empty() && aggregate.getMeasure().picksRows();
}

Attribute leadingCountOf(Match &, LimitOp limit) {
  return limit.getSkip().value_or(0) == 0 ? limit.getCountAttr() : nullptr;
}

/// The greatest value of `rank` that `term` lets through, if it lets through
/// every positive one below it too.
std::optional<int64_t> capOf(ExprAttr term, ColumnAttr rank) {
  using enum BinaryOperator;
  if (term.getKind() != ExprKind::Binary ||
      term.getOperands()[0].asColumn() != rank)
    return std::nullopt;
  std::optional<int64_t> bound = term.getOperands()[1].asInteger();
  if (!bound || *bound < 1)
    return std::nullopt;
  if (term.getOperator() == Lt)
    return *bound - 1;
  return term.getOperator() == Le || (term.getOperator() == Eq && *bound == 1)
             ? bound
             : std::nullopt;
}

ExprAttr rowNumberCaps(Match &, ExprAttr condition, MeasureAttr function) {
  if (function.getName() != "row_number")
    return {};
  SmallVector<ExprAttr> terms = conjunctsOf(condition);
  llvm::erase_if(
      terms, [&](ExprAttr term) { return !capOf(term, function.getOutput()); });
  return makeAnd(terms);
}

Attribute leastCap(Match &match, ExprAttr caps, MeasureAttr function) {
  std::optional<int64_t> least;
  for (ExprAttr term : conjunctsOf(caps))
    if (std::optional<int64_t> cap = capOf(term, function.getOutput()))
      least = std::min(*cap, least.value_or(*cap));
  return least ? match.getI64IntegerAttr(*least) : nullptr;
}

ArrayAttr firstBy(Match &match, ArrayAttr order, IntegerAttr count) {
  auto key = order.size() == 1 ? dyn_cast<SortKeyAttr>(order[0]) : nullptr;
  if (!key || key.getNullsFirst() || !count.getType().isSignlessInteger(64) ||
      count.getInt() < 1)
    return {};
  MLIRContext *context = match.getContext();
  return match.getArrayAttr(MeasureAttr::get(
      context, key.getDescending() ? "topk" : "bottomk",
      {makeColumn(key.getColumn()), makeInteger(context, count.getInt())}));
}

} // namespace

std::vector<Native> rankingNatives() {
  using enum Native::Kind;
  return {
      define("PicksRows", Constraint, picksRows),
      define("LeadingCountOf", Constraint, leadingCountOf),
      define("RowNumberCaps", Constraint, rowNumberCaps),
      define("LeastCap", Constraint, leastCap),
      define("FirstBy", Constraint, firstBy),
  };
}

} // namespace asap
