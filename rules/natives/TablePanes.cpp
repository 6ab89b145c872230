// Natives for panes of a table's computed columns, and of a fixed range of
// time.

#include "dialects/asap/FixedRange.h"
#include "rules/natives/Relational.h"
#include "rules/natives/Windows.h"

using namespace mlir;

namespace asap {
namespace {

bool isComputedOnArrival(Match &, Value rows) {
  auto project = rows.getDefiningOp<pre::ProjectOp>();
  if (!project)
    return true;
  return isPlainRelation(project) && !canFail(project) &&
         llvm::none_of(project.getExprs().getAsRange<pre::ExprAttr>(),
                       pre::readsClock);
}

Value unprojected(Match &, Value rows) { return beneathProjection(rows); }

Value projectedAs(Match &match, Value rows, Value scan) {
  if (beneathProjection(rows) == rows)
    return scan;
  Operation *project = match.clone(*rows.getDefiningOp());
  project->setOperand(0, scan);
  return project->getResult(0);
}

std::optional<FixedRange> storableRangeOf(Value rows) {
  auto scan = rows.getDefiningOp<pre::ScanOp>();
  return scan && !pre::readsClock(scan.getPredicateAttr()) ? fixedRangeOf(scan)
                                                           : std::nullopt;
}

Attribute eachRangeWidth(Match &match, SummaryAggOp build) {
  /// More panes than this are never the cheapest way to read a range.
  constexpr int64_t mostPanes = 2000;
  std::optional<FixedRange> range =
      storableRangeOf(beneathProjection(build.getInput()));
  if (!range || !match.deployment().allowsWindow("tumbling") ||
      build.getFamily().getFamily().holdsAllGroups())
    return {};
  return match.slot([&] {
    SmallVector<Attribute> widths;
    for (int64_t width : paneLevels)
      if (2 * width <= range->lengthMs() &&
          range->lengthMs() / width <= mostPanes)
        widths.push_back(match.getI64IntegerAttr(width));
    return widths;
  });
}

Attribute hullOf(Match &, Value rows) {
  std::optional<FixedRange> hull = storableRangeOf(rows);
  if (!hull)
    return {};
  auto own = rows.getDefiningOp<pre::ScanOp>();
  SmallVector<FixedRange> ranges;
  for (auto scan : own->getBlock()->getOps<pre::ScanOp>())
    if (scan.getSourceAttr() == own.getSourceAttr())
      if (std::optional<FixedRange> range = fixedRangeOf(scan);
          range && range->rest == hull->rest)
        ranges.push_back(*range);
  // Ties go by spelling, so that all of them find the same condition.
  auto isBefore = [](int64_t a, pre::ExprAttr aTerm, int64_t b,
                     pre::ExprAttr bTerm) {
    return a != b ? a < b : pre::toString(aTerm) < pre::toString(bTerm);
  };
  for (bool grew = true; std::exchange(grew, false);)
    for (const FixedRange &range : ranges) {
      if (range.from > hull->to || range.to < hull->from)
        continue;
      if (isBefore(range.from, range.lower, hull->from, hull->lower))
        std::tie(hull->from, hull->lower, grew) =
            std::tuple(range.from, range.lower, true);
      if (isBefore(hull->to, hull->upper, range.to, range.upper))
        std::tie(hull->to, hull->upper, grew) =
            std::tuple(range.to, range.upper, true);
    }
  SmallVector<pre::ExprAttr> terms = pre::conjunctsOf(hull->rest);
  terms.append({hull->lower, hull->upper});
  return pre::makeAnd(terms);
}

Value withCondition(Match &match, Value rows, pre::ExprAttr condition) {
  auto scan = rows.getDefiningOp<pre::ScanOp>();
  if (!scan || scan.getPredicateAttr() == condition)
    return rows;
  scan = cast<pre::ScanOp>(match.clone(*scan));
  scan.setPredicateAttr(condition);
  return scan;
}

} // namespace

std::vector<Native> tablePaneNatives() {
  using enum Native::Kind;
  return {
      define("IsComputedOnArrival", Constraint, isComputedOnArrival),
      define("Unprojected", Constraint, unprojected),
      define("ProjectedAs", Rewrite, projectedAs),
      define("EachRangeWidth", Constraint, eachRangeWidth),
      define("WithCondition", Rewrite, withCondition),
      define("HullOf", Constraint, hullOf),
  };
}

} // namespace asap
