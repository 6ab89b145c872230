// Natives that take an aggregate's measures apart, and put their answers side
// by side again.

#include "dialects/asap/FixedRange.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/SqlTypes.h"
#include "rules/engine/Lineage.h"
#include "rules/natives/Grouping.h"

using namespace mlir;

namespace asap {
namespace {

using pre::AggregateOp, pre::ColumnAttr, pre::ExprAttr, pre::MeasureAttr;

/// Over a whole table, more measures than this are left to one scan.
constexpr size_t maxUnwindowedParts = 8;

bool mayGainFromState(Match &match, AggregateOp aggregate) {
  if (!isPlainRelation(aggregate))
    return false;
  Value rows = aggregate.getInput();
  return !match.memo().budgetOf(aggregate).isExact() ||
         relativeWindowOf(beneathProjection(rows)) ||
         (beneathProjection(rows).getDefiningOp<pre::ScanOp>() &&
          aggregate.getMeasures().size() <= maxUnwindowedParts);
}

template <bool isFirst>
Attribute half(Match &match, ArrayAttr list) {
  size_t middle = list.size() / 2;
  if (middle == 0)
    return {};
  return match.getArrayAttr(isFirst ? list.getValue().take_front(middle)
                                    : list.getValue().drop_front(middle));
}

bool isTotal(MeasureAttr measure) {
  return catalog::measure(measure.getName()).is(catalog::Measure::IsTotal);
}

Value partOf(Match &match, AggregateOp root, Value rows, ArrayAttr measures) {
  auto part = AggregateOp::create(match, root.getLoc(), rows, ValueRange(),
                                  root.getReduction(), measures);
  // Budgets count on a total staying exact beside any other statistic.
  if (!llvm::all_of(measures.getAsRange<MeasureAttr>(), isTotal))
    match.shareBudget(
        root, part,
        std::min(1.0, double(measures.size()) / root.getMeasures().size()));
  return part;
}

/// Joins two aggregates on the keys that both start with. A column of the right
/// that is never NULL is 0 for a group that it lacks.
Value joinGroups(Match &match, pre::JoinKind kind, Value lhs, Value rhs,
                 size_t keys, size_t leftColumns) {
  MLIRContext *context = match.getContext();
  Location location = lhs.getLoc();
  SmallVector<ColumnAttr> columns = pre::schemaOf(lhs).getColumns(), renamed;
  columns.truncate(leftColumns);
  SmallVector<ExprAttr> exprs = llvm::map_to_vector(columns, pre::makeColumn),
                        copies, terms;
  for (auto [place, field] : llvm::enumerate(pre::schemaOf(rhs).getFields())) {
    renamed.push_back(
        ColumnAttr::get(context, "asap.right", std::to_string(place)));
    copies.push_back(pre::makeColumn(field.getColumn()));
    ExprAttr read = pre::makeColumn(renamed.back());
    if (place < keys) {
      terms.push_back(
          field.getNullable()
              ? pre::makeCall(context, "is_not_distinct", {copies.back(), read})
              : pre::makeBinary(pre::BinaryOperator::Eq, copies.back(), read));
      continue;
    }
    if (kind == pre::JoinKind::Left && !field.getNullable())
      read = pre::makeCall(context, "coalesce",
                           {read, pre::makeInteger(context, 0)});
    columns.push_back(field.getColumn());
    exprs.push_back(read);
  }
  Value right =
      pre::ProjectOp::create(match, location, rhs, ValueRange(),
                             listOf(match, renamed), listOf(match, copies));
  Value both = pre::JoinOp::create(match, location, lhs, right,
                                   keys ? kind : pre::JoinKind::Cross,
                                   pre::makeAnd(terms), /*mark=*/nullptr);
  return pre::ProjectOp::create(match, location, both, ValueRange(),
                                listOf(match, columns), listOf(match, exprs));
}

size_t keyCount(pre::ReductionAttr keys) { return keys.getKeys().size(); }

Value sideBySide(Match &match, Value lhs, Value rhs, pre::ReductionAttr keys) {
  return joinGroups(match, pre::JoinKind::Inner, lhs, rhs, keyCount(keys),
                    pre::schemaOf(lhs).getFields().size());
}

Value forEveryGroup(Match &match, Value groups, Value answers,
                    pre::ReductionAttr keys) {
  return keyCount(keys) ? joinGroups(match, pre::JoinKind::Left, groups,
                                     answers, keyCount(keys), keyCount(keys))
                        : answers;
}

MeasureAttr onlyMeasureOf(AggregateOp aggregate) {
  return aggregate.getMeasures().size() == 1 ? aggregate.getMeasure() : nullptr;
}

Attribute measureFilterOf(Match &, AggregateOp aggregate) {
  MeasureAttr measure = onlyMeasureOf(aggregate);
  ExprAttr filter = measure ? measure.getFilter() : nullptr;
  // The engine computes an argument for every row, and would move the filter
  // beneath it, so a query that fails as written would not.
  auto project = aggregate.getInput().getDefiningOp<pre::ProjectOp>();
  if (project && canFail(project))
    return {};
  return filter && !canFail(filter, pre::schemaOf(aggregate.getInput()))
             ? filter
             : nullptr;
}

Attribute unfiltered(Match &match, AggregateOp aggregate) {
  MeasureAttr measure = aggregate.getMeasure();
  return match.getArrayAttr(MeasureAttr::get(
      match.getContext(), measure.getName(), measure.getArguments(),
      measure.getDistinct(), /*filter=*/{}, measure.getOutput()));
}

Value rowsWhere(Match &match, Value rows, ExprAttr condition) {
  Value table = beneathProjection(rows);
  pre::ScanOp scan = pre::tableScanOf(table);
  ExprAttr beneath = overUnprojected(rows, condition);
  if (!scan || !beneath)
    return pre::FilterOp::create(match, rows.getLoc(), rows, ValueRange(),
                                 condition);
  auto terms = pre::conjunctsOf(scan.getPredicateAttr());
  terms.push_back(beneath);
  // Bounds on time are not a window's but the scan's, which may have several.
  auto window = table.getDefiningOp<pre::TimeRangeOp>();
  bool dropsWindow = window && llvm::is_contained(pre::columnsReadBy(beneath),
                                                  scan.getType().getTime());
  if (dropsWindow)
    terms.push_back(pre::boundsOf(window));
  Value narrowed =
      withScanCondition(match, dropsWindow ? scan : table, pre::makeAnd(terms));
  return table == rows ? narrowed
                       : copyOver(match, rows.getDefiningOp(), narrowed);
}

Attribute rowCount(Match &match) {
  return match.getArrayAttr(MeasureAttr::get(match.getContext(), "count", {}));
}

Attribute remeasured(Match &match, AggregateOp aggregate, StringAttr name) {
  ArrayRef<ExprAttr> arguments = aggregate.getMeasure().getArguments();
  pre::SchemaType rows = pre::schemaOf(aggregate.getInput());
  if (!rows.isRelation())
    return match.getArrayAttr(
        MeasureAttr::get(match.getContext(), name, arguments));
  // Then it is the count that other queries keep.
  if (name == "count" && arguments.size() == 1)
    if (pre::FieldAttr field = rows.getField(arguments[0].asColumn());
        field && !field.getNullable())
      arguments = {};
  return match.getArrayAttr(MeasureAttr::get(
      match.getContext(), name, arguments, /*distinct=*/false, /*filter=*/{},
      ColumnAttr::get(match.getContext(), "asap.part", name)));
}

bool cannotOverflowSum(Match &match, Value rows) {
  /// Leaves room for more rows than there could be.
  constexpr double limit = 1e280;
  Promises promised = match.memo().guarantees().promisesOf(
      rows, ColumnAttr::getValue(match.getContext()));
  return pre::schemaOf(rows).isSeries() && promised.minValue > -limit &&
         promised.maxValue < limit;
}

Attribute allLabels(Match &match) {
  return pre::ReductionAttr::get(match.getContext(),
                                 pre::ReductionKind::Without);
}

bool hasPlainKeys(Match &, AggregateOp aggregate) {
  return llvm::none_of(aggregate.getReduction().getKeys(), [](ColumnAttr key) {
    return key.getName().starts_with("__");
  });
}

bool rollsUp(Match &, FamilyAttr family) {
  return family.getFamily().rollsUp();
}

/// The outer aggregate adds up, or takes the extreme of, the inner's answers.
bool continues(Match &match, AggregateOp outer, AggregateOp inner) {
  MeasureAttr above = onlyMeasureOf(outer), below = onlyMeasureOf(inner);
  if (!above || !below || above.getDistinct() || above.getFilter() ||
      outer.getReduction().getKind() == pre::ReductionKind::PerEntity ||
      !catalog::measure(above.getName()).is(catalog::Measure::Associative))
    return false;
  // No merge can keep the time column as a key.
  if (llvm::is_contained(outer.getReduction().getKeys(),
                         pre::schemaOf(inner.getInput()).getTime()))
    return false;
  if (pre::isRelation(outer))
    return above.getName() == below.getName() &&
           above.getArguments()[0].asColumn() == below.getOutput() &&
           lastTypeOf(outer.getType()) == lastTypeOf(inner.getType()) &&
           !llvm::is_contained(outer.getReduction().getKeys(),
                               below.getOutput());
  // Series that differ only in their names would be an error in between.
  return (above.getName() == below.getName() ||
          (above.getName() == "sum" && below.getName() == "count")) &&
         inner.getReduction().getKind() == pre::ReductionKind::PerEntity &&
         Lineage(inner.getInput()).isDirect() && hasPlainKeys(match, outer);
}

} // namespace

std::vector<Native> partNatives() {
  using enum Native::Kind;
  return {
      define("MayGainFromState", Constraint, mayGainFromState),
      define("FirstHalf", Constraint, half<true>),
      define("SecondHalf", Constraint, half<false>),
      define("PartOf", Rewrite, partOf),
      define("SideBySide", Rewrite, sideBySide),
      define("ForEveryGroup", Rewrite, forEveryGroup),
      define("MeasureFilterOf", Constraint, measureFilterOf),
      define("Unfiltered", Rewrite, unfiltered),
      define("RowsWhere", Rewrite, rowsWhere),
      define("RowCount", Rewrite, rowCount),
      define("Remeasured", Rewrite, remeasured),
      define("CannotOverflowSum", Constraint, cannotOverflowSum),
      define("HasPlainKeys", Constraint, hasPlainKeys),
      define("RollsUp", Constraint, rollsUp),
      define("AllLabels", Rewrite, allLabels),
      define("Continues", Constraint, continues),
  };
}

} // namespace asap
