#include "dialects/asap/Items.h"
#include "dialects/catalog/Semantics.h"
#include "dialects/pre/Syntax.h"
#include "rules/natives/Relational.h"
#include <cmath>

using namespace mlir;

namespace asap {
namespace {

pre::MeasureAttr onlyMeasure(ArrayAttr measures) {
  pre::MeasureAttr measure = plainMeasure(measures);
  // A build takes every row, and at most one column.
  return measure && !measure.picksRows() ? measure : nullptr;
}

Attribute onlyStatistic(Match &match, ArrayAttr measures) {
  pre::MeasureAttr measure = onlyMeasure(measures);
  if (!measure)
    return {};
  SmallVector<double> arguments;
  for (pre::ExprAttr argument :
       measure.getArguments().drop_front(!measure.getArguments().empty()))
    if (!std::isfinite(
            arguments.emplace_back(argument.asNumber().value_or(NAN))))
      return {};
  return StatisticAttr::get(match.getContext(), measure.getName(),
                            match.getDenseF64ArrayAttr(arguments));
}

Attribute onlyQuantile(Match &match, ArrayAttr measures) {
  pre::MeasureAttr measure = onlyMeasure(measures);
  return measure && measure.getName() == "quantile"
             ? onlyStatistic(match, measures)
             : nullptr;
}

pre::ColumnAttr columnOf(ArrayAttr measures) {
  pre::MeasureAttr measure = onlyMeasure(measures);
  return measure && !measure.getArguments().empty()
             ? measure.getArguments()[0].asColumn()
             : nullptr;
}

Attribute updateOf(Match &match, ArrayAttr measures) {
  if (pre::MeasureAttr measure = onlyMeasure(measures);
      measure && measure.getArguments().empty())
    return UpdateAttr::get(match.getContext(), /*weight=*/{}, /*item=*/{},
                           /*itemIsSeries=*/false,
                           /*nonNegative=*/false, /*filter=*/{});
  pre::ColumnAttr column = columnOf(measures);
  return column ? UpdateAttr::get(column) : nullptr;
}

SmallVector<const Family *> familiesAnswering(StatisticAttr statistic,
                                              bool exact) {
  SmallVector<const Family *> families;
  for (const Family *family : familiesOf(statistic.getContext()).families()) {
    const Family::Statistic *answer =
        family->findStatistic(statistic.getName());
    // What an approximate family knows exactly, an exact one does for less.
    if (family->isExact() == exact && answer && !family->takesItems() &&
        (exact || answer->metric != ErrorMetric::Exact) &&
        answer->argumentCount == statistic.getArguments().size())
      families.push_back(family);
  }
  return families;
}

/// A state's spread is NaN if any value is not finite. Prometheus 2's is 0 for
/// a group of one series, whatever its value.
bool spreadDiffers(Match &match, pre::AggregateOp aggregate,
                   StatisticAttr statistic) {
  return llvm::is_contained({"stddev", "stdvar"}, statistic.getName()) &&
         !pre::isRelation(aggregate) &&
         pre::schemaOf(aggregate.getInput()).getKind() !=
             pre::ResultKind::Range &&
         Semantics::of(match.deployment().prometheusVersion)
             .givesLoneValuesNoSpread();
}

/// Those families, each at the size that `budget` needs for the rows of
/// `aggregate`.
template <bool exact>
Attribute eachFamily(Match &match, pre::AggregateOp aggregate,
                     StatisticAttr statistic) {
  pre::AccuracyAttr budget = match.memo().budgetOf(aggregate);
  if (exact ? spreadDiffers(match, aggregate, statistic) : budget.isExact())
    return {};
  return match.slot([&] {
    SmallVector<Attribute> sized;
    SmallVector<const Family *> families = familiesAnswering(statistic, exact);
    if (families.empty())
      return sized;
    if (!exact && !lastTypeOf(aggregate.getType()).isF64()) {
      match.prune(aggregate,
                  "its answer is " +
                      pre::spellType(lastTypeOf(aggregate.getType())) +
                      ", and an estimate is a double");
      return sized;
    }
    pre::ColumnAttr column = columnOf(aggregate.getMeasures());
    // The engine keeps sums and extremes in their own type. Any other state
    // holds doubles, which would round an integer or a decimal.
    if (exact && column && pre::isRelation(aggregate) &&
        lastTypeOf(aggregate.getType()).isF64() &&
        !isa<FloatType>(pre::schemaOf(aggregate.getInput()).lookup(column)))
      return sized;
    for (const Family *family : families) {
      bool isGrouped =
          aggregate.getReduction().getKind() != pre::ReductionKind::PerEntity;
      if ((isGrouped && family->mergeRule() == MergeRule::Ordered) ||
          !suitsGrouping(*family, pre::schemaOf(aggregate.getInput()),
                         aggregate.getReduction()) ||
          (!exact && !match.deployment().allowsFamily(family->name())))
        continue;
      const GuaranteeAnalysis &accuracy = match.memo().guarantees();
      if (auto sizes = accuracy.sizesFor(
              *family, accuracy.ask(aggregate.getInput(), statistic, column),
              budget))
        llvm::append_range(sized, *sizes);
      else
        match.prune(aggregate, sizes.error());
    }
    return sized;
  });
}

} // namespace

std::vector<Native> measureNatives() {
  using enum Native::Kind;
  return {
      define("OnlyStatistic", Constraint, onlyStatistic),
      define("OnlyQuantile", Constraint, onlyQuantile),
      define("UpdateOf", Constraint, updateOf),
      define("EachExactFamily", Constraint, eachFamily</*exact=*/true>),
      define("EachFamily", Constraint, eachFamily</*exact=*/false>),
  };
}

} // namespace asap
