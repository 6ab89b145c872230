// The ops that make state from state.

#include "dialects/asap/OpSupport.h"
#include "dialects/asap/coverage/Checks.h"
#include "dialects/asap/coverage/Coverage.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Relations.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace asap;
using pre::ResultKind, pre::schemaOf, pre::SchemaType;

/// Fails unless the operands are states of one family, size and schema.
static LogicalResult expectAlike(Operation *op) {
  Value first = op->getOperand(0);
  for (auto [index, input] : llvm::enumerate(op->getOperands())) {
    if (failed(expectState(op, input)))
      return failure();
    if (familyOf(input) != familyOf(first))
      return op->emitOpError("needs one family and size, found ")
             << toString(familyOf(first)) << " and "
             << toString(familyOf(input));
    if (input.getType() != first.getType())
      return op->emitOpError("needs one schema, and input ")
             << index << " differs from input 0";
  }
  return success();
}

/// `verb` completes "a family that".
static LogicalResult expectCapable(Operation *op, bool capable,
                                   StringRef verb) {
  if (capable)
    return success();
  return op->emitOpError("needs a family that ")
         << verb << ", and " << familyOf(op->getOperand(0)).getName()
         << " does not";
}

SchemaType SummaryMergeOp::deriveSchema(MLIRContext *context, Adaptor op) {
  if (op.getInputs().empty())
    return SchemaType::getOpenSeries(context, ResultKind::State);
  SchemaType states = schemaOf(op.getInputs()[0]);
  if (!op.getRollup() || !familyOf(op.getInputs()[0]))
    return states;
  SchemaType groups =
      states.isSeries() ? states : states.withKind(ResultKind::Relation);
  return statesOf(reduceSchema(groups, *op.getRollup()), lastTypeOf(states));
}

LogicalResult SummaryMergeOp::verify() {
  if (getInputs().empty())
    return emitOpError("needs an input");
  if (failed(expectAlike(*this)))
    return failure();
  FamilyAttr family = familyOf(getResult());
  if (failed(expectMergeable(*this, family)))
    return failure();
  if (pre::ReductionAttr rollup = getRollupAttr()) {
    if (failed(expectCapable(*this, family.getFamily().rollsUp(), "rolls up")))
      return failure();
    if (getType().isSeries() && failed(expectGrouping(*this, rollup)))
      return failure();
    if (!getType().isSeries() && rollup.getKind() != pre::ReductionKind::By)
      return emitOpError("can group a relation only with 'by'");
  }
  return verifyCoverage(*this);
}

void SummaryMergeOp::estimate(Estimate &out, Estimator &estimator) {
  // Parts may hold different groups, or the same ones at different times.
  double rows = 0;
  for (Value part : getInputs()) {
    rows += estimator.of(part).rows();
    out.count = std::max(out.count, estimator.of(part).count);
  }
  out.rowsEach = rows / out.count;
  if (getRollup())
    estimator.regroup(out, getRollupAttr());
}

std::string SummaryMergeOp::describe() {
  return getRollup() ? "roll up" + groupingSuffix(getRollupAttr()) : "merge";
}

LogicalResult SummarySliceOp::verify() {
  if (failed(expectState(*this, getInput())) ||
      failed(expectMergeable(*this, familyOf(getInput()))) ||
      failed(expectCapable(*this,
                           !familyOf(getInput()).getFamily().holdsAllGroups(),
                           "keeps its groups apart")))
    return failure();
  Coverage covered = CoverageAnalysis().of(getInput());
  pre::ColumnAttr stray;
  if (pre::anyPart(getPredicate(), [&](pre::ExprAttr part) {
        stray = part.asColumn();
        return stray && !covered.isGroupKey(stray);
      }))
    return emitOpError("can test only group keys, and '")
           << pre::toString(stray) << "' is not one of states built "
           << pre::toString(covered.reduction);
  if (covered.rows.isRelation())
    return pre::expectTyped(*this,
                            pre::typeOfCondition(getPredicate(), covered.rows));
  return pre::expectType(getPredicate(), 'b',
                         {covered.rows, 0, /*labelsOnly=*/true},
                         [&] { return emitOpError(); });
}

std::string SummarySliceOp::describe() {
  return "slice where " + pre::toString(getPredicate());
}

LogicalResult SummarySubtractOp::verify() {
  return failure(
      failed(expectAlike(*this)) ||
      failed(expectCapable(*this, familyOf(getLhs()).getFamily().subtracts(),
                           "subtracts")) ||
      failed(verifyCoverage(*this)));
}

void SummarySubtractOp::estimate(Estimate &out, Estimator &estimator) {
  out.rowsEach = std::max(1.0, out.rowsEach - estimator.of(getRhs()).rowsEach);
}

LogicalResult SummaryDeleteOp::verify() {
  if (failed(expectState(*this, getInput())) ||
      failed(expectCapable(*this, familyOf(getInput()).getFamily().deletes(),
                           "deletes")))
    return failure();
  UpdateAttr update = updateOf(getInput());
  bool isListed = llvm::is_contained(update.getItem(), getKey());
  bool isItem =
      update.getItemIsSeries() ? getKey().isLabel() && !isListed : isListed;
  if (!isItem && !CoverageAnalysis().of(getInput()).isGroupKey(getKey()))
    return emitOpError("needs a group key or an item column, found '")
           << pre::toString(getKey()) << "'";
  return expectValueOf(*this, schemaOf(buildOf(getInput())->getOperand(0)),
                       getKey(), getValue());
}

SchemaType SummaryJoinOp::deriveSchema(MLIRContext *context, Adaptor op) {
  SchemaType states = schemaOf(op.getLhs());
  auto state = dyn_cast_if_present<StateType>(lastTypeOf(states));
  if (!state)
    return states;
  return statesOf(states,
                  StateType::get(context, op.getFamily(), state.getElement()));
}

LogicalResult SummaryJoinOp::verify() {
  if (failed(expectAlike(*this)))
    return failure();
  MergeRule rule = familyOf(getLhs()).getFamily().mergeRule();
  if (failed(expectCapable(
          *this, rule != MergeRule::None && rule != MergeRule::Ordered,
          "merges in any order")))
    return failure();
  for (auto [index, input] : llvm::enumerate(getOperands()))
    if (UpdateAttr update = updateOf(input);
        update.getItemIsSeries() || update.getItem() != ArrayRef(getKey()))
      return emitOpError("needs '") << pre::toString(getKey())
                                    << "' to be the item of input " << index;
  if (getFamily().getFamily().isExact() &&
      !familyOf(getLhs()).getFamily().isExact())
    return emitOpError("cannot make exact state from ")
           << familyOf(getLhs()).getName() << " states";
  return success();
}

LogicalResult ExtensionOp::verify() {
  if (getExtension().empty())
    return emitOpError("needs a name");
  if (failed(expectState(*this, getInput())))
    return failure();
  if (!getNeeds())
    return success();
  const Family &family = familyOf(getInput()).getFamily();
  for (StringRef need : getNeedsAttr().getAsValueRange<StringAttr>()) {
    auto [capable, verb] =
        llvm::StringSwitch<std::pair<bool, StringRef>>(need)
            .Case("merge", {family.mergeRule() != MergeRule::None, "merges"})
            .Case("rollup", {family.rollsUp(), "rolls up"})
            .Case("subtract", {family.subtracts(), "subtracts"})
            .Case("delete", {family.deletes(), "deletes"})
            .Default({false, ""});
    if (verb.empty())
      return emitOpError("can need merge, rollup, subtract or delete, found '")
             << need << "'";
    if (failed(expectCapable(*this, capable, verb)))
      return failure();
  }
  return success();
}
