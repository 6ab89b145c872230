// Natives that find the items of a computation, their weights, and the families
// that can count them.

#include "dialects/asap/Items.h"
#include "dialects/asap/Weights.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Syntax.h"
#include "rules/natives/Relational.h"
#include <cmath>

using namespace mlir;

namespace asap {
namespace {

using pre::AggregateOp, pre::ColumnAttr, pre::MeasureAttr, pre::ReductionAttr,
    pre::ReductionKind;
using Columns = SmallVector<ColumnAttr>;

bool isMeasure(AggregateOp aggregate, ArrayRef<StringRef> names) {
  MeasureAttr measure = plainMeasure(aggregate.getMeasures());
  return measure && llvm::is_contained(names, measure.getName());
}

bool hasMeasure(Match &match, AggregateOp aggregate, ArrayAttr names) {
  MeasureAttr measure = plainMeasure(aggregate.getMeasures());
  return measure &&
         llvm::is_contained(names, match.getStringAttr(measure.getName()));
}

bool isPerSeries(AggregateOp aggregate) {
  return aggregate.getReduction().getKind() == ReductionKind::PerEntity;
}

bool combinesSeries(Match &, AggregateOp aggregate) {
  return !pre::isRelation(aggregate) && !isPerSeries(aggregate);
}

bool sumsSeriesTotals(Match &match, AggregateOp sum) {
  if (!combinesSeries(match, sum) || !isMeasure(sum, {"sum"}))
    return false;
  auto beneath = sum.getInput().getDefiningOp<AggregateOp>();
  return beneath && isPerSeries(beneath) &&
         isMeasure(beneath, {"sum", "count"});
}

Attribute onlyItemStatistic(Match &match, ArrayAttr measures) {
  MeasureAttr measure = plainMeasure(measures);
  if (!measure ||
      !catalog::measure(measure.getName()).is(catalog::Measure::OfFrequencies))
    return {};
  return StatisticAttr::get(match.getContext(), measure.getName(),
                            match.getDenseF64ArrayAttr({}));
}

Attribute asDistinctCount(Match &match, AggregateOp aggregate) {
  return isMeasure(aggregate, {"count"})
             ? StatisticAttr::get(match.getContext(), "cardinality",
                                  match.getDenseF64ArrayAttr({}))
             : nullptr;
}

UpdateAttr countOf(Match &match, ArrayRef<ColumnAttr> item, bool isSeries) {
  return UpdateAttr::get(match.getContext(), /*weight=*/{}, item, isSeries,
                         /*nonNegative=*/true, /*filter=*/{});
}

Attribute measuredItems(Match &match, AggregateOp aggregate) {
  MeasureAttr measure = plainMeasure(aggregate.getMeasures());
  if (!measure || measure.getArguments().empty())
    return {};
  Columns item;
  for (pre::ExprAttr argument : measure.getArguments()) {
    ColumnAttr column = argument.asColumn();
    if (!column || llvm::is_contained(item, column) ||
        llvm::is_contained(aggregate.getReduction().getKeys(), column))
      return {};
    item.push_back(column);
  }
  // The measure skips a tuple with a NULL in it, and a summary would count it.
  pre::SchemaType rows = pre::schemaOf(aggregate.getInput());
  for (ColumnAttr column : item)
    if (item.size() > 1 && rows.getField(column).getNullable()) {
      if (!match.memo().budgetOf(aggregate).isExact())
        match.prune(aggregate,
                    "'" + pre::toString(pre::makeColumn(column)) +
                        "' may be NULL, and a summary would count the "
                        "tuples in which it is: declare it not null");
      return {};
    }
  return countOf(match, pre::sortedColumns(item), /*isSeries=*/false);
}

/// Some columns, or all the labels but those.
struct ColumnSet {
  bool isComplement;
  Columns listed;

  bool has(ColumnAttr column) const {
    return llvm::is_contained(listed, column) != isComplement;
  }
};

/// What tells the rows of `inner` apart, and the part of it that `outer` groups
/// them by.
struct Nesting {
  ColumnSet identity, group;
};

std::optional<Nesting> nestingOf(AggregateOp outer, AggregateOp inner) {
  if (outer.getInput() != inner.getResult() || isPerSeries(outer))
    return std::nullopt;
  auto setOf = [](ReductionAttr reduction) {
    return ColumnSet{reduction.getKind() != ReductionKind::By,
                     Columns(reduction.getKeys())};
  };
  ColumnSet identity = setOf(inner.getReduction()),
            group = setOf(outer.getReduction());
  if (pre::SchemaType rows = inner.getType(); rows.isSeries()) {
    if (rows.getClosed())
      identity = {false, rows.getLabels()};
    // Each operator drops a metric's name, type and unit in its own way.
    for (ColumnAttr label :
         llvm::concat<ColumnAttr>(identity.listed, group.listed))
      if (label.getName().starts_with("__"))
        return std::nullopt;
  }

  if (!group.isComplement) {
    if (!llvm::all_of(group.listed,
                      [&](ColumnAttr key) { return identity.has(key); }))
      return std::nullopt;
  } else if (identity.isComplement) {
    llvm::append_range(group.listed, identity.listed);
  } else {
    group = {false,
             llvm::filter_to_vector(identity.listed, [&](ColumnAttr label) {
               return group.has(label);
             })};
  }
  return Nesting{identity, group};
}

Attribute keysBeneath(Match &match, AggregateOp outer, AggregateOp inner) {
  std::optional<Nesting> nesting = nestingOf(outer, inner);
  if (!nesting)
    return {};
  return ReductionAttr::get(match.getContext(),
                            nesting->group.isComplement ? ReductionKind::Without
                                                        : ReductionKind::By,
                            nesting->group.listed);
}

Attribute itemsBeneath(Match &match, AggregateOp outer, AggregateOp inner) {
  std::optional<Nesting> nesting = nestingOf(outer, inner);
  if (!nesting)
    return {};
  auto &[isSeries, item] = nesting->identity;
  if (!isSeries)
    llvm::erase_if(item,
                   [&](ColumnAttr key) { return nesting->group.has(key); });
  return isSeries || !item.empty() ? countOf(match, item, isSeries) : nullptr;
}

Attribute topKOf(Match &match, AggregateOp root, AggregateOp ranked) {
  if (!isMeasure(root, {"topk"}) || !isMeasure(ranked, {"sum", "count"}))
    return {};
  ArrayRef<pre::ExprAttr> arguments = root.getMeasure().getArguments();
  double k = arguments[1].asNumber().value_or(0);
  if (!std::isfinite(k) || k < 1 || k != std::floor(k) ||
      (pre::isRelation(ranked) &&
       arguments[0].asColumn() != ranked.getMeasure().getOutput()))
    return {};
  return StatisticAttr::get(match.getContext(), "topk",
                            match.getDenseF64ArrayAttr({k}));
}

/// Whether an estimate, which may stray below zero, may come to feed `rows`.
bool mayBeEstimated(Match &match, Value rows) {
  return anyUpstream(rows, [&](Operation *op) {
    return !match.memo().budgetOf(op).isExact();
  });
}

Attribute weightedAs(Match &match, Operation *root, UpdateAttr items,
                     AggregateOp totals) {
  if (!isMeasure(totals, {"sum", "count"}) ||
      match.memo().budgetOf(root).isExact())
    return {};
  MeasureAttr measure = totals.getMeasure();
  if (measure.getArguments().empty())
    return items;
  Value rows = totals.getInput();
  pre::ExprAttr weight = measure.getArguments()[0];
  if (pre::isRelation(rows) &&
      pre::schemaOf(rows).getField(weight.asColumn()).getNullable()) {
    match.prune(root, "'" + pre::toString(weight) +
                          "' may be NULL, and a summary would lose an item "
                          "that has only NULLs: declare it not null");
    return {};
  }
  if (measure.getName() == "count")
    return items;
  return UpdateAttr::get(
      match.getContext(), weight, items.getItem(), items.getItemIsSeries(),
      isNonNegative(rows, weight) && !mayBeEstimated(match, rows),
      items.getFilter());
}

Attribute eachItemFamily(Match &match, Operation *root, StatisticAttr statistic,
                         Value rows, ReductionAttr keys, UpdateAttr update) {
  pre::AccuracyAttr budget = match.memo().budgetOf(root);
  if (budget.isExact())
    return {};
  return match.slot([&] {
    SmallVector<Attribute> sized;
    if (std::optional<std::string> why =
            whyNotItems(pre::schemaOf(rows), update.getItem())) {
      match.prune(root, *why);
      return sized;
    }
    Question question =
        match.memo().guarantees().ask(rows, statistic, keys, update);
    for (const Family *family : familiesOf(match.getContext()).families()) {
      const Family::Statistic *answer =
          family->findStatistic(statistic.getName());
      if (!answer || answer->argumentCount != question.arguments.size() ||
          family->isExact() || !family->takesItems() ||
          !suitsGrouping(*family, pre::schemaOf(rows), keys) ||
          !match.deployment().allowsFamily(family->name()))
        continue;
      if (auto sizes =
              match.memo().guarantees().sizesFor(*family, question, budget))
        llvm::append_range(sized, *sizes);
      else
        match.prune(root, sizes.error());
    }
    return sized;
  });
}

} // namespace

std::vector<Native> itemNatives() {
  using enum Native::Kind;
  return {
      define("HasMeasure", Constraint, hasMeasure),
      define("CombinesSeries", Constraint, combinesSeries),
      define("SumsSeriesTotals", Constraint, sumsSeriesTotals),
      define("OnlyItemStatistic", Constraint, onlyItemStatistic),
      define("AsDistinctCount", Constraint, asDistinctCount),
      define("MeasuredItems", Constraint, measuredItems),
      define("KeysBeneath", Constraint, keysBeneath),
      define("ItemsBeneath", Constraint, itemsBeneath),
      define("TopKOf", Constraint, topKOf),
      define("WeightedAs", Constraint, weightedAs),
      define("EachItemFamily", Constraint, eachItemFamily),
  };
}

} // namespace asap
