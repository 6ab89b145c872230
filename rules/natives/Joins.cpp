// Natives that take an aggregate beneath a join or a filter, to its table.

#include "rules/natives/Joins.h"

#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/pre/TableFacts.h"
#include "rules/engine/Normalizer.h"
#include "rules/natives/Splitter.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

/// Orders tables by their rows. Of two whose rows are not known, one with a
/// time column is taken to be the larger.
std::pair<double, bool> sizeOf(ScanOp scan) {
  constexpr double unknownRows = 1e6;
  return {statedRows(tableOf(scan)).value_or(unknownRows),
          bool(scan.getType().getTime())};
}

std::pair<double, bool> largestTableIn(Value rows) {
  std::pair<double, bool> largest;
  anyUpstream(rows, [&](Operation *op) {
    if (auto scan = dyn_cast<ScanOp>(op); scan && scan.getTable())
      largest = std::max(largest, sizeOf(scan));
    return false;
  });
  return largest;
}

} // namespace

OpOperand *largeSideOf(JoinOp join) {
  for (OpOperand &side : join->getOpOperands()) {
    Value other = join->getOperand(1 - side.getOperandNumber());
    if (!reachesTable(side.get()))
      continue;
    auto own = largestTableIn(side.get()), theirs = largestTableIn(other);
    if (own > theirs || (own == theirs && !reachesTable(other)))
      return &side;
  }
  return nullptr;
}

namespace {

/// Whether the join only asks of its right side which rows match.
bool onlyTestsRight(JoinOp join) {
  using enum JoinKind;
  return llvm::is_contained({Semi, Anti, Mark}, join.getKind());
}

Attribute splitAround(Match &, AggregateOp aggregate, Value rows) {
  if (!isPlainRelation(aggregate) || aggregate.getMeasures().empty())
    return {};
  Operation *step = rows.getDefiningOp();
  OpOperand *input = nullptr;
  if (auto join = dyn_cast<JoinOp>(step)) {
    input = largeSideOf(join);
    // The right side of such a join must keep its number of rows.
    if (input && input->getOperandNumber() == 1 &&
        (onlyTestsRight(join) || join.getKind() == JoinKind::Single))
      return {};
  } else if (isa<FilterOp>(step) && reachesTable(rows)) {
    input = &step->getOpOperand(0);
  }
  if (!input)
    return {};
  Splitter splitter(*input);
  splitter.addAggregate(aggregate);
  return splitter.toAttribute();
}

Attribute splitOfTestedSide(Match &, JoinOp join) {
  OpOperand *input = onlyTestsRight(join) ? largeSideOf(join) : nullptr;
  return input && input->getOperandNumber() == 1
             ? Splitter(*input).toAttribute()
             : nullptr;
}

OpOperand *inputIn(Value rows, DictionaryAttr split) {
  Operation *step = rows.getDefiningOp();
  auto index = split.getAs<IntegerAttr>("input");
  return index && size_t(index.getInt()) < step->getNumOperands()
             ? &step->getOpOperand(index.getInt())
             : nullptr;
}

Value splitRows(Match &, Value rows, DictionaryAttr split) {
  OpOperand *input = inputIn(rows, split);
  return input ? beneathProjection(input->get()) : Value();
}

Value overGroups(Match &match, Value rows, DictionaryAttr split, Value groups) {
  OpOperand *input = inputIn(rows, split);
  if (!input)
    return {};
  Operation *copy = rows.getDefiningOp()->clone();
  copy->setOperand(input->getOperandNumber(), groups);
  if (copy->getAttr("predicate"))
    copy->setAttr("predicate", split.get("condition"));
  inferAgain(copy);
  return match.insert(copy)->getResult(0);
}

} // namespace

std::vector<Native> joinNatives() {
  using enum Native::Kind;
  return {
      define("SplitAround", Constraint, splitAround),
      define("SplitOfTestedSide", Constraint, splitOfTestedSide),
      define("SplitRows", Rewrite, splitRows),
      define("OverGroups", Rewrite, overGroups),
  };
}

} // namespace asap
