// The ops that keep a population and read it.

#include "dialects/asap/OpSupport.h"
#include "dialects/pre/Relations.h"
#include <cmath>

using namespace mlir;
using namespace asap;
using pre::ResultKind, pre::schemaOf, pre::SchemaType;

SchemaType MaintainPopulationOp::deriveSchema(MLIRContext *context,
                                              Adaptor op) {
  SchemaType rows = schemaOf(op.getInput());
  // Only states of series have a time column.
  if (rows.isRelation())
    rows =
        SchemaType::getRelation(context, rows.getFields(), {}, rows.getKeys());
  return rows.withKind(ResultKind::State);
}

static bool isPopulation(Value rows) {
  if (pre::isRelation(rows))
    return asWritten(rows).getDefiningOp<pre::ScanOp>();
  auto current = asWritten(rows).getDefiningOp<pre::TimeRangeOp>();
  return current && current.getKind() == pre::RangeKind::Instant &&
         current.getInput().getDefiningOp<pre::ScanOp>();
}

LogicalResult MaintainPopulationOp::verify() {
  if (!isPopulation(getInput()))
    return emitOpError(
        "needs a table's scan, or an instant selector with no shift");
  SchemaType rows = schemaOf(getInput());
  if (failed(expectReducible(*this, getInput(), getReduction())) ||
      failed(expectColumns(*this, rows, getColumn())))
    return failure();
  pre::FieldAttr field = rows.getField(getColumn());
  if (!field.getType().isF64() || field.getNullable())
    return emitOpError("needs an f64 that is never NULL, found '")
           << pre::toString(field) << "'";
  return success();
}

/// Null unless `state` is a population.
static MaintainPopulationOp populationOf(Value state) {
  if (schemaOf(state).getKind() != ResultKind::State)
    return {};
  return dyn_cast_if_present<MaintainPopulationOp>(buildOf(state));
}

SchemaType EvaluatePopulationOp::deriveSchema(MLIRContext *context,
                                              Adaptor op) {
  MaintainPopulationOp population = populationOf(op.getInput());
  auto rows = population
                  ? dyn_cast<SchemaType>(population->getOperand(0).getType())
                  : nullptr;
  if (!rows)
    return schemaOf(op.getInput());
  if (op.getStatistic().isTopK())
    return rows;
  SchemaType groups = reduceSchema(rows, population.getReduction());
  if (!rows.isRelation())
    return groups;
  StringRef name = op.getStatistic().getName();
  SmallVector<pre::FieldAttr> fields(groups.getFields());
  fields.push_back(pre::fieldOf(
      op.getAlias().value_or(pre::ColumnAttr::get(context, "", name)),
      pre::typeOfStatistic(name, Float64Type::get(context))));
  return SchemaType::getRelation(context, fields, {}, groups.getKeys());
}

LogicalResult EvaluatePopulationOp::verify() {
  MaintainPopulationOp population = populationOf(getInput());
  if (!population)
    return emitOpError("needs the output of asap.maintain_population");
  StatisticAttr statistic = getStatistic();
  bool isQuantile = statistic.getName() == "quantile";
  bool takesNumber = isQuantile || statistic.isTopK();
  if (!(takesNumber ||
        llvm::is_contained({"sum", "count", "avg"}, statistic.getName())) ||
      statistic.getArguments().size() != size_t(takesNumber) ||
      !statistic.getItem().empty())
    return emitOpError("computes sum, count, avg, quantile(q) or topk(k), "
                       "found '")
           << toString(statistic) << "'";

  double number = takesNumber ? statistic.getArguments()[0] : 0;
  if (isQuantile && !population.getQuantiles())
    return emitOpError("needs a population that was kept with 'quantiles'");
  if (isQuantile && !std::isfinite(number))
    return emitOpError("needs a finite q");
  uint64_t maxK = population.getMaxK().value_or(0);
  if (statistic.isTopK() &&
      (number < 1 || number > double(maxK) || number != std::floor(number)))
    return emitOpError("needs a whole k from 1 to the population's max_k, "
                       "which is ")
           << maxK;

  bool addsColumn = getType().isRelation() && !statistic.isTopK();
  if (getAlias() && !addsColumn)
    return emitOpError(
        "takes 'as' only for a column that it adds to a relation");
  if (addsColumn && getType().getFields().size() ==
                        population.getReduction().getKeys().size())
    return emitOpError("gives its answer the name of a group key");
  return success();
}

void EvaluatePopulationOp::estimate(Estimate &out, Estimator &estimator) {
  double groups =
      estimator.groups(out, populationOf(getInput()).getReduction());
  out.count = std::min(out.count, groups * getStatistic().getRowsPerState());
}

std::string EvaluatePopulationOp::describe() {
  return toString(getStatistic());
}
