// Natives that turn a scan's tests of constants and parameters into keys.

#include "dialects/asap/TimeRange.h"
#include "dialects/pre/PickedValues.h"
#include "dialects/pre/TableFacts.h"
#include "rules/natives/Grouping.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

/// Whether the columns that `term` reads can be keys of `build`.
bool canLift(ExprAttr term, SummaryAggOp build, ScanOp scan) {
  auto project = build.getInput().getDefiningOp<ProjectOp>();
  SchemaType row = scan.getType();
  return !canFail(term, row) &&
         llvm::all_of(columnsReadBy(term), [&](ColumnAttr column) {
           ExprAttr named = project ? project.getExprOf(column) : nullptr;
           return row.getField(column) != timeFieldOf(row) &&
                  isPlainKeyType(row.lookup(column)) &&
                  (!named || named.asColumn() == column) &&
                  !llvm::is_contained(build.getUpdate().getItem(), column) &&
                  (columnPickedBy(term) ||
                   !findUncounted(scan, makeColumn(column)));
         });
}

Attribute eachLiftedCondition(Match &match, Operation *read,
                              SummaryAggOp build) {
  Value rows = build.getInput(), table = beneathProjection(rows);
  ScanOp scan = tableScanOf(table);
  const Family &family = build.getFamily().getFamily();
  if (!isa<FinalizeOp, SummaryEstimateOp>(read) || !scan ||
      !scan.getPredicate() || !family.rollsUp() || family.holdsAllGroups() ||
      llvm::is_contained(build.getReduction().getKeys(),
                         schemaOf(rows).getTime()) ||
      (table != rows && canFail(rows.getDefiningOp<ProjectOp>())))
    return {};
  return match.slot([&] {
    SmallVector<ExprAttr> lifted;
    SmallVector<std::pair<size_t, ExprAttr>> varying;
    for (ExprAttr term : conjunctsOf(scan.getPredicateAttr())) {
      if (!canLift(term, build, scan))
        continue;
      if (readsClock(term))
        lifted.push_back(term);
      else if (size_t others = otherValuesPicked(term, scan, /*enough=*/32))
        varying.emplace_back(others, term);
    }
    // Donors serve the builds that have no projection and fixed conditions.
    if (table == rows && lifted.empty())
      return SmallVector<Attribute>();
    // The parameters alone, with the term that varies most, and with them all.
    if (!varying.empty())
      std::swap(varying[0], *llvm::max_element(varying, llvm::less_first()));
    llvm::SmallSetVector<Attribute, 4> answers;
    if (!lifted.empty())
      answers.insert(makeAnd(lifted));
    for (auto [index, term] : llvm::enumerate(varying)) {
      lifted.push_back(term.second);
      if (index == 0 || index + 1 == varying.size())
        answers.insert(makeAnd(lifted));
    }
    return SmallVector<Attribute>(answers.getArrayRef());
  });
}

Value rowsWithout(Match &match, Value rows, ExprAttr lifted) {
  Value table = beneathProjection(rows);
  ScanOp scan = tableScanOf(table);
  if (!scan)
    return {};
  SmallVector<ExprAttr> terms = conjunctsOf(scan.getPredicateAttr());
  for (ExprAttr term : conjunctsOf(lifted))
    llvm::erase(terms, term);
  Value wider = withScanCondition(match, table, makeAnd(terms));
  if (table == rows)
    return wider;
  auto project = rows.getDefiningOp<ProjectOp>();
  auto columns = llvm::to_vector(project.getColumns()),
       exprs = llvm::to_vector(project.getExprs());
  for (ColumnAttr column : sortedColumns(columnsReadBy(lifted)))
    if (!project.getExprOf(column)) {
      columns.push_back(column);
      exprs.push_back(makeColumn(column));
    }
  return ProjectOp::create(match, rows.getLoc(), wider, ValueRange(),
                           match.getArrayAttr(columns),
                           match.getArrayAttr(exprs));
}

Attribute keysWithColumnsOf(Match &match, ReductionAttr keys,
                            ExprAttr condition) {
  SmallVector<ColumnAttr> columns = columnsReadBy(condition);
  llvm::append_range(columns, keys.getKeys());
  return ReductionAttr::get(match.getContext(), ReductionKind::By, columns);
}

} // namespace

std::vector<Native> keyNatives() {
  using enum Native::Kind;
  return {
      define("EachLiftedCondition", Constraint, eachLiftedCondition),
      define("RowsWithout", Rewrite, rowsWithout),
      define("KeysWithColumnsOf", Rewrite, keysWithColumnsOf),
  };
}

} // namespace asap
