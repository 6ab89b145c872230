#include "rules/engine/Lineage.h"

using namespace mlir;

namespace asap {

static bool isStep(Operation *op) {
  if (isa<pre::TimeRangeOp>(op))
    return true;
  if (op->getNumOperands() != 1 || pre::isRelation(op->getResult(0)))
    return false;
  if (auto shift = dyn_cast<pre::TimeShiftOp>(op))
    return !shift.isPinned();
  if (auto aggregate = dyn_cast<pre::AggregateOp>(op))
    return aggregate.getReduction().getKind() == pre::ReductionKind::PerEntity;
  return isa<pre::SubqueryOp, pre::FilterOp, pre::ProjectOp>(op);
}

Lineage::Lineage(Value rows) {
  Operation *op = rows.getDefiningOp();
  for (;; op = op->getOperand(0).getDefiningOp()) {
    if (isa<ChoiceOp>(op) && isTransparent(op))
      continue;
    if (!isStep(op))
      break;
    steps.push_back(op);
  }
  std::ranges::reverse(steps);
  auto found = dyn_cast<pre::ScanOp>(op);
  if (!found || !found.getSource())
    return;
  scan = found;
  shapes.push_back(scan.getSourceAttr());
  for (Operation *step : steps)
    shapes.push_back(ArrayAttr::get(
        op->getContext(), {shapes.back(), step->getName().getIdentifier(),
                           step->getPropertiesAsAttribute()}));
}

bool Lineage::isDirect() const {
  return scan &&
         llvm::all_of(steps, llvm::IsaPred<pre::TimeRangeOp, pre::TimeShiftOp>);
}

Value rebuildUnder(OpBuilder &builder, const Lineage &lineage,
                   pre::ExprAttr condition,
                   function_ref<Value(Attribute)> existing) {
  Value rows;
  size_t done = lineage.steps.size();
  while (!(rows = existing(lineage.shapes[done])) && done > 0)
    --done;
  if (!rows) {
    auto scan = cast<pre::ScanOp>(builder.clone(*lineage.scan.operator->()));
    scan.setPredicateAttr(condition);
    rows = scan;
  }
  for (Operation *step : ArrayRef(lineage.steps).drop_front(done)) {
    Operation *copy = builder.clone(*step);
    copy->setOperand(0, rows);
    rows = copy->getResult(0);
  }
  return rows;
}

} // namespace asap
