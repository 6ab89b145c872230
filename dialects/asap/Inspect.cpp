// Finds things in the graph of ops.

#include "dialects/asap/Windows.h"

using namespace mlir;

namespace asap {

Type lastTypeOf(pre::SchemaType schema) {
  return schema.getFields().empty() ? Type()
                                    : schema.getFields().back().getType();
}

FamilyAttr familyOf(Value value) {
  Type type = lastTypeOf(pre::schemaOf(value));
  if (auto state = dyn_cast_if_present<StateType>(type))
    return state.getFamily();
  if (auto panes = dyn_cast_if_present<PanesType>(type))
    return panes.getFamily();
  return {};
}

PanesType panesOf(Value value) {
  return dyn_cast_if_present<PanesType>(lastTypeOf(pre::schemaOf(value)));
}

StatisticAttr statisticOf(Operation *op) {
  if (auto estimate = dyn_cast<SummaryEstimateOp>(op))
    return estimate.getStatistic();
  if (auto finalize = dyn_cast<FinalizeOp>(op))
    return finalize.getStatistic();
  return {};
}

std::optional<Timing> timingOf(Operation *op) {
  auto timing = op->getAttrOfType<StringAttr>(timingAttrName);
  return timing ? symbolizeTiming(timing) : std::nullopt;
}

Operation *buildOf(Value state) {
  // Types are inferred while parsing, before a cycle can be refused.
  llvm::SmallPtrSet<Operation *, 8> seen;
  for (Operation *op = state.getDefiningOp(); op && seen.insert(op).second;) {
    if (isa<BuildOpInterface, MaintainPopulationOp>(op))
      return op;
    unsigned next = firstStateOperand(op);
    if (next >= op->getNumOperands())
      break;
    op = op->getOperand(next).getDefiningOp();
  }
  return nullptr;
}

UpdateAttr updateOf(Value state) {
  auto build = dyn_cast_if_present<BuildOpInterface>(buildOf(state));
  return build ? build.getUpdate() : nullptr;
}

Value asWritten(Value value) {
  while (isa<ChoiceOp, MaterializeOp>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

bool isTransparent(Operation *op) {
  auto choice = dyn_cast<ChoiceOp>(op);
  return choice ? !choice.getBudget() : isa<MaterializeOp>(op);
}

PanesOp finestPanesOf(Value panes) {
  Operation *op = asWritten(panes).getDefiningOp();
  while (!isa<PanesOp>(op) && buildsPanes(op))
    op = asWritten(op->getOperand(0)).getDefiningOp();
  return dyn_cast<PanesOp>(op);
}

std::optional<RelativeWindow> relativeWindowOf(Value range) {
  auto window = asWritten(range).getDefiningOp<pre::TimeRangeOp>();
  if (!window || window.getKind() != pre::RangeKind::Range)
    return std::nullopt;
  int64_t offset = window.getOffset();
  Value samples = asWritten(window.getInput());
  while (auto shift = samples.getDefiningOp<pre::TimeShiftOp>()) {
    if (shift.isPinned())
      return std::nullopt;
    offset += shift.getOffset().value_or(0);
    samples = asWritten(shift.getInput());
  }
  auto scan = samples.getDefiningOp<pre::ScanOp>();
  if (!scan)
    return std::nullopt;
  return RelativeWindow{scan, window.getLength(), offset, window.getEnds()};
}

void visitInputsFirst(Operation *root, function_ref<bool(Operation *)> done,
                      function_ref<void(Operation *)> visit) {
  if (done(root))
    return;
  SmallVector<std::pair<Operation *, unsigned>> stack = {{root, 0}};
  while (!stack.empty()) {
    auto &[op, next] = stack.back();
    if (next == op->getNumOperands()) {
      visit(stack.pop_back_val().first);
      continue;
    }
    Operation *input = op->getOperand(next++).getDefiningOp();
    if (!done(input))
      stack.emplace_back(input, 0);
  }
}

} // namespace asap
