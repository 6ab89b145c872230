// The ops that build state and read it.

#include "dialects/asap/OpSupport.h"
#include "dialects/pre/Relations.h"
#include <cmath>

using namespace mlir;
using namespace asap;
using pre::ColumnAttr, pre::FieldAttr, pre::ResultKind, pre::schemaOf,
    pre::SchemaType;

SchemaType SummaryAggOp::deriveSchema(MLIRContext *context, Adaptor op) {
  return statesOf(reduceSchema(schemaOf(op.getInput()), op.getReduction()),
                  StateType::get(context, op.getFamily(),
                                 elementOf(op.getInput(), op.getUpdate())));
}

LogicalResult SummaryAggOp::verify() {
  if (schemaOf(getInput()).getKind() == ResultKind::State)
    return emitOpError("needs values, but its input is already state");
  // Items can be counted over all the samples in a group's windows.
  bool groupsWindows =
      getUpdate().hasItem() &&
      schemaOf(getInput()).getKind() == ResultKind::Range &&
      getReduction().getKind() != pre::ReductionKind::PerEntity;
  return failure(
      failed(groupsWindows
                 ? expectGrouping(*this, getReduction())
                 : expectReducible(*this, getInput(), getReduction())) ||
      failed(verifyUpdate(*this, getFamily(), getReduction(), getUpdate())));
}

void SummaryAggOp::estimate(Estimate &out, Estimator &estimator) {
  if (pre::ExprAttr filter = getUpdate().getFilter())
    out.rowsEach *= estimator.selectivity(filter, out.source);
  estimator.regroup(out, getReduction());
}

std::string SummaryAggOp::describe() {
  return toString(getFamily()) + groupingSuffix(getReduction());
}

static SchemaType readSeries(SchemaType states, UpdateAttr ranked) {
  MLIRContext *context = states.getContext();
  if (!ranked || !states.getClosed())
    return states.withValue(ResultKind::Instant, Float64Type::get(context));
  if (ranked.getItemIsSeries())
    return SchemaType::getOpenSeries(context, ResultKind::Instant);
  SmallVector<ColumnAttr> labels = states.getLabels();
  llvm::append_range(labels, ranked.getItem());
  return SchemaType::getClosedSeries(context, labels);
}

static pre::SqlType typeOfAnswer(StatisticAttr statistic, Type element,
                                 UpdateAttr ranked) {
  MLIRContext *context = element.getContext();
  if (ranked)
    return pre::typeOfStatistic(ranked.getWeight() ? "sum" : "count", element);
  if (!llvm::is_contained({"frequency", "total"}, statistic.getName()))
    return pre::typeOfStatistic(statistic.getName(), element);
  return {pre::isInteger(element) ? Type(IntegerType::get(context, 64))
                                  : Float64Type::get(context),
          false};
}

static SchemaType readSchema(Value input, StatisticAttr statistic,
                             ColumnAttr alias) {
  MLIRContext *context = input.getContext();
  SchemaType states = schemaOf(input);
  UpdateAttr ranked = statistic.isTopK() ? updateOf(input) : nullptr;
  auto state = dyn_cast_if_present<StateType>(lastTypeOf(states));
  if (states.isSeries() || !state)
    return readSeries(states, ranked);

  SmallVector<FieldAttr> fields(states.getFields().drop_back());
  SmallVector<ArrayAttr> keys(states.getKeys());
  if (ranked) {
    // In the order of the aggregate whose best rows these are.
    SmallVector<ColumnAttr> columns(ranked.getItem());
    for (FieldAttr key : fields)
      columns.push_back(key.getColumn());
    if (auto rows =
            dyn_cast<SchemaType>(buildOf(input)->getOperand(0).getType())) {
      SchemaType items = reduceSchema(
          rows,
          pre::ReductionAttr::get(context, pre::ReductionKind::By, columns));
      fields.assign(items.getFields().begin(), items.getFields().end());
      keys.assign(items.getKeys().begin(), items.getKeys().end());
    }
  }
  if (!alias)
    alias = ColumnAttr::get(context, "",
                            statistic.isTopK() ? "score" : statistic.getName());
  fields.push_back(
      pre::fieldOf(alias, typeOfAnswer(statistic, state.getElement(), ranked)));
  return SchemaType::getRelation(context, fields, {}, keys);
}

static LogicalResult verifyAnswers(Operation *op, const Family &family,
                                   StatisticAttr statistic) {
  const Family::Statistic *answer = family.findStatistic(statistic.getName());
  if (!answer) {
    InFlightDiagnostic error = op->emitOpError("asks for '")
                               << statistic.getName() << "', but "
                               << StringRef(family.name()) << " answers only:";
    for (const Family::Statistic &known : family.statistics())
      error << ' ' << known.name;
    return error;
  }
  if (statistic.getArguments().size() != answer->argumentCount)
    return op->emitOpError("gives '")
           << statistic.getName() << "' " << statistic.getArguments().size()
           << " arguments, but it takes " << answer->argumentCount;
  return success();
}

static LogicalResult verifyTopK(Operation *op, StatisticAttr statistic) {
  Value state = op->getOperand(0);
  UpdateAttr update = updateOf(state);
  ArrayRef<double> k = statistic.getArguments();
  if (k.empty() || !std::isfinite(k[0]) || k[0] < 1 || k[0] != std::floor(k[0]))
    return op->emitOpError("needs a positive whole k");
  if (!update.hasItem())
    return op->emitOpError("ranks items, but its state was built with none");
  if (schemaOf(state).isSeries())
    for (ColumnAttr column : update.getItem())
      if (!column.isLabel())
        return op->emitOpError("cannot make a label of the item '")
               << pre::toString(column) << "'";
  return success();
}

static LogicalResult verifyLookup(Operation *op, StatisticAttr statistic) {
  ArrayRef<pre::ExprAttr> item = statistic.getItem();
  if (item.empty() == (statistic.getName() == "frequency"))
    return op->emitOpError("takes 'of' and an item for a frequency, and for "
                           "nothing else");
  if (item.empty())
    return success();
  Value state = op->getOperand(0);
  UpdateAttr update = updateOf(state);
  size_t columns = update.getItemIsSeries() ? 0 : update.getItem().size();
  if (item.size() != columns)
    return op->emitOpError("looks up an item of ")
           << item.size() << " columns, but its state's items have " << columns;
  for (auto [column, value] : llvm::zip(update.getItem(), item))
    if (failed(expectValueOf(op, schemaOf(buildOf(state)->getOperand(0)),
                             column, value)))
      return failure();
  return success();
}

static LogicalResult verifyRead(Operation *op, ColumnAttr alias, bool exact) {
  Value state = op->getOperand(0);
  if (failed(expectState(op, state)))
    return failure();
  const Family &family = familyOf(state).getFamily();
  if (family.isExact() != exact)
    return op->emitOpError("cannot read ")
           << StringRef(family.name()) << " state: use "
           << (exact ? "asap.summary_estimate" : "asap.finalize");
  StatisticAttr statistic = statisticOf(op);
  if (failed(verifyAnswers(op, family, statistic)) ||
      failed(verifyLookup(op, statistic)) ||
      (statistic.isTopK() && failed(verifyTopK(op, statistic))))
    return failure();

  if (schemaOf(state).isSeries())
    return alias ? op->emitOpError("takes 'as' only over a relation")
                 : success();
  size_t items = statistic.isTopK() ? updateOf(state).getItem().size() : 0;
  if (schemaOf(op->getResult(0)).getFields().size() !=
      schemaOf(state).getFields().size() + items)
    return op->emitOpError(
        "gives its answer the name of a group key or an item");
  return success();
}

SchemaType SummaryEstimateOp::deriveSchema(MLIRContext *, Adaptor op) {
  return readSchema(op.getInput(), op.getStatistic(), op.getAliasAttr());
}

LogicalResult SummaryEstimateOp::verify() {
  return verifyRead(*this, getAliasAttr(), /*exact=*/false);
}

std::string SummaryEstimateOp::describe() {
  return "estimate " + toString(getStatistic());
}

SchemaType FinalizeOp::deriveSchema(MLIRContext *, Adaptor op) {
  return readSchema(op.getInput(), op.getStatistic(), op.getAliasAttr());
}

LogicalResult FinalizeOp::verify() {
  return verifyRead(*this, getAliasAttr(), /*exact=*/true);
}

std::string FinalizeOp::describe() { return toString(getStatistic()); }
