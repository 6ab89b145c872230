// Natives for the reads that a maintained population can answer.

#include "rules/natives/Relational.h"
#include <cmath>

using namespace mlir;

namespace asap {
namespace {

bool isCurrentSeries(Match &, Value rows) {
  auto current = rows.getDefiningOp<pre::TimeRangeOp>();
  return current && current.getKind() == pre::RangeKind::Instant &&
         current.getInput().getDefiningOp<pre::ScanOp>();
}

Attribute orderStatistic(Match &match, pre::AggregateOp aggregate) {
  pre::MeasureAttr measure = plainMeasure(aggregate.getMeasures());
  if (!measure)
    return {};
  bool isTopK = measure.getName() == "topk";
  if (!isTopK && measure.getName() != "quantile")
    return {};
  double number = measure.getArguments()[1].asNumber().value_or(NAN);
  if (!std::isfinite(number) || (isTopK && (number < 1 || number > 0x1p53 ||
                                            number != std::floor(number))))
    return {};
  return StatisticAttr::get(match.getContext(), measure.getName(),
                            match.getDenseF64ArrayAttr({number}));
}

Attribute populationColumnOf(Match &, pre::AggregateOp aggregate) {
  pre::MeasureAttr measure = plainMeasure(aggregate.getMeasures());
  auto scan = aggregate.getInput().getDefiningOp<pre::ScanOp>();
  if (!measure || measure.getArguments().empty() || !scan || !scan.getTable())
    return {};
  pre::FieldAttr field =
      scan.getType().getField(measure.getArguments()[0].asColumn());
  return field && field.getType().isF64() && !field.getNullable()
             ? field.getColumn()
             : nullptr;
}

Attribute valueColumn(Match &match) {
  return pre::ColumnAttr::getValue(match.getContext());
}

Attribute maxKFor(Match &match, ArrayAttr statistics) {
  int64_t most = 0;
  for (Attribute entry : statistics)
    if (auto read = dyn_cast<StatisticAttr>(entry);
        read && read.isTopK() && !read.getArguments().empty())
      most = std::max(most, int64_t(read.getArguments()[0]));
  return most ? match.getI64IntegerAttr(most) : nullptr;
}

Attribute quantilesFor(Match &match, ArrayAttr statistics) {
  return llvm::any_of(statistics,
                      [](Attribute entry) {
                        auto read = dyn_cast<StatisticAttr>(entry);
                        return read && read.getName() == "quantile";
                      })
             ? match.getUnitAttr()
             : nullptr;
}

Attribute listOfOne(Match &match, Attribute item) {
  return match.getArrayAttr(item);
}

Attribute readsBeside(Match &match, MaintainPopulationOp own) {
  SmallVector<Attribute> reads;

  for (Operation *user : own.getInput().getUsers())
    if (auto other = dyn_cast<MaintainPopulationOp>(user);
        other && other.getReduction() == own.getReduction() &&
        other.getColumn() == own.getColumn())
      for (Operation *reader : other->getUsers())
        if (auto read = dyn_cast<EvaluatePopulationOp>(reader))
          reads.push_back(read.getStatistic());
  ArrayAttr all = match.getArrayAttr(reads);
  bool isShared = maxKFor(match, all) != own.getMaxKAttr() ||
                  bool(quantilesFor(match, all)) != own.getQuantiles();
  return isShared ? all : nullptr;
}

} // namespace

std::vector<Native> populationNatives() {
  using enum Native::Kind;
  return {
      define("IsCurrentSeries", Constraint, isCurrentSeries),
      define("OrderStatisticOf", Constraint, orderStatistic),
      define("PopulationColumnOf", Constraint, populationColumnOf),
      define("ReadsBeside", Constraint, readsBeside),
      define("ValueColumn", Rewrite, valueColumn),
      define("ListOf", Rewrite, listOfOne),
      define("MaxKFor", Rewrite, maxKFor),
      define("QuantilesFor", Rewrite, quantilesFor),
  };
}

} // namespace asap
