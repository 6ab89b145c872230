// What the sources promise of the rows that a state takes in.

#include "dialects/asap/Items.h"
#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/pre/Facts.h"
#include <cmath>

using namespace mlir;

namespace asap {

using pre::ColumnAttr;

/// The column of a relation's `project` that `column` is a copy of, or null.
static ColumnAttr sourceOf(pre::ProjectOp project, ColumnAttr column) {
  pre::ExprAttr expr = project.getExprOf(column);
  return expr && pre::isRelation(project) ? expr.asColumn() : nullptr;
}

/// Whether each series of `op` has some of the labels of a series of its first
/// input, and no others.
static bool makesNoLabels(Operation *op) {
  if (!pre::schemaOf(op->getResult(0)).isSeries())
    return false;
  if (auto aggregate = dyn_cast<pre::AggregateOp>(op))
    return llvm::none_of(aggregate.getMeasure().getArguments(),
                         [](pre::ExprAttr given) { return given.asText(); });
  return op->hasTrait<trait::KeepsLabels>();
}

GuaranteeAnalysis::Origin GuaranteeAnalysis::originOf(Value rows,
                                                      ColumnAttr column) const {
  bool isLabel = column && column.isLabel();
  Operation *op = rows.getDefiningOp();
  for (; column; op = op->getOperand(0).getDefiningOp()) {
    if (op->hasTrait<trait::OnlyPicksRows>() || (isLabel && makesNoLabels(op)))
      continue;
    auto project = dyn_cast<pre::ProjectOp>(op);
    if (!project)
      break;
    column = sourceOf(project, column);
  }
  auto scan = dyn_cast<pre::ScanOp>(op);
  if (!scan || !scan.getSource() || !column)
    return {};
  return {sources.lookup<pre::SourceOp>(*scan.getSource()), column.getName()};
}

double GuaranteeAnalysis::mostValues(Value rows, ColumnAttr column) const {
  pre::SchemaType schema = pre::schemaOf(rows);
  auto [source, name] = originOf(rows, column);
  DictionaryAttr promised = source ? source.getMaxDistinctAttr() : nullptr;
  auto count = promised ? promised.getAs<IntegerAttr>(name) : nullptr;
  if (!count)
    return INFINITY;
  // NULL, or the lack of a label, is one value more.
  bool mayBeMissing = schema.isSeries() ? name != wholeSeries
                                        : schema.getField(column).getNullable();
  return double(count.getInt()) + mayBeMissing;
}

double GuaranteeAnalysis::mostTuples(Value rows, ArrayRef<ColumnAttr> columns,
                                     bool isComplement) const {
  double most = isComplement ? INFINITY : 1;
  for (ColumnAttr column : columns)
    most *= mostValues(rows, column);
  if (pre::schemaOf(rows).isSeries() &&
      llvm::all_of(columns, [](ColumnAttr c) { return c.isLabel(); }))
    most = std::min(
        most,
        mostValues(rows, ColumnAttr::getLabel(rows.getContext(), wholeSeries)));
  return most;
}

Promises GuaranteeAnalysis::promisesOf(Value rows, ColumnAttr column) const {
  // The inputs of a merge all have one source.
  if (auto build = dyn_cast_if_present<BuildOpInterface>(
          familyOf(rows) ? buildOf(rows) : nullptr))
    return promisesOf(build.getInput(), build.getReduction(),
                      build.getUpdate());

  Promises promises;
  if (auto [source, name] = originOf(rows, column); source)
    if (auto range = pre::promisedRange(source, name))
      std::tie(promises.minValue, promises.maxValue) = *range;
  return promises;
}

Promises GuaranteeAnalysis::promisesOf(Value rows, pre::ReductionAttr keys,
                                       UpdateAttr update) const {
  Promises promises = promisesOf(rows, update.getColumn());
  promises.nonNegativeWeights = update.getNonNegative() || !update.getWeight();
  if (update.hasItem())
    promises.maxDistinct =
        mostTuples(rows, update.getItem(), update.getItemIsSeries());
  promises.maxGroups = mostTuples(rows, keys.getKeys(),
                                  keys.getKind() != pre::ReductionKind::By);
  return promises;
}

Question GuaranteeAnalysis::ask(Value rows, StatisticAttr statistic,
                                pre::ReductionAttr keys,
                                UpdateAttr update) const {
  return {statistic.getName().str(), statistic.getArguments().vec(),
          isBuiltInParts(rows, statistic), promisesOf(rows, keys, update)};
}

bool GuaranteeAnalysis::needsMaxDistinct(SummaryEstimateOp estimate) const {
  FamilyAttr family = familyOf(estimate.getInput());
  Question question = ask(estimate.getInput(), estimate.getStatistic());
  auto bound = [&] {
    constexpr double anyFailure = 0.01;
    ErrorBound found = family.getFamily().bound(family.getParams().vec(),
                                                question, anyFailure);
    return std::pair(found.unknown, found.error);
  };
  auto promised = bound();
  question.promises.maxDistinct = INFINITY;
  return bound() != promised;
}

} // namespace asap
