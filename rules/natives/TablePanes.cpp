// Natives for panes of a table's computed columns, and of any range of time.

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/TimeRange.h"
#include "rules/natives/Relational.h"
#include "rules/natives/Windows.h"

using namespace mlir;

namespace asap {
namespace {

bool isComputedOnArrival(Match &, Value rows) {
  auto project = rows.getDefiningOp<pre::ProjectOp>();
  if (!project)
    return true;
  return isPlainRelation(project) &&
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

/// An export's panes are of all time, which its scripts keep up in any case.
std::optional<FixedRange> storableRangeOf(Match &match, Value rows) {
  auto scan = rows.getDefiningOp<pre::ScanOp>();
  return scan && !pre::readsClock(scan.getPredicateAttr()) && !isExported(match)
             ? fixedRangeOf(scan)
             : std::nullopt;
}

bool holdsPanes(const TimeRange &range, int64_t width) {
  if (!range.time)
    return width == msPerDay;
  return (!range.isDate || width >= msPerDay) &&
         2 * width <= range.typicalMs().value_or(forever);
}

Attribute timelessTermsOf(Match &match, Value rows) {
  auto scan = rows.getDefiningOp<pre::ScanOp>();
  if (!scan || !scan.getTable() || storableRangeOf(match, rows))
    return {};
  pre::ExprAttr rest = TimeRange::of(scan).rest;
  if (!rest)
    return pre::makeBool(match.getContext(), true);
  return pre::readsClock(rest) ? nullptr : rest;
}

Attribute eachFinestWidth(Match &match, SummaryAggOp build) {
  auto scan = beneathProjection(build.getInput()).getDefiningOp<pre::ScanOp>();
  if (!scan || !scan.getTable() ||
      !match.deployment().allowsWindow("tumbling") ||
      build.getFamily().getFamily().holdsAllGroups())
    return {};
  return match.slot([&] {
    TimeRange range = TimeRange::of(scan);
    SmallVector<Attribute> widths;
    for (int64_t width : ArrayRef(paneLevels).drop_back())
      if (holdsPanes(range, width))
        widths.push_back(match.getI64IntegerAttr(width));
    return widths;
  });
}

Attribute eachRangeWidth(Match &match, SummaryAggOp build) {
  /// More panes than this are never the cheapest way to read a range.
  constexpr int64_t mostPanes = 2000;
  std::optional<FixedRange> range =
      storableRangeOf(match, beneathProjection(build.getInput()));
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

Attribute hullOf(Match &match, Value rows) {
  std::optional<FixedRange> hull = storableRangeOf(match, rows);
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
  if (condition.asBool() == true)
    condition = nullptr;
  if (!scan || scan.getPredicateAttr() == condition)
    return rows;
  scan = cast<pre::ScanOp>(match.clone(*scan));
  scan.setPredicateAttr(condition);
  return scan;
}

} // namespace

bool rangeHoldsPanes(RangeMergeOp merge, int64_t width) {
  return !fixedRangeOf(scanOf(finestPanesOf(merge.getLevels()[0]))) &&
         holdsPanes(timeRangeOf(merge), width);
}

std::vector<Native> tablePaneNatives() {
  using enum Native::Kind;
  return {
      define("IsComputedOnArrival", Constraint, isComputedOnArrival),
      define("Unprojected", Constraint, unprojected),
      define("ProjectedAs", Rewrite, projectedAs),
      define("EachRangeWidth", Constraint, eachRangeWidth),
      define("WithCondition", Rewrite, withCondition),
      define("TimelessTermsOf", Constraint, timelessTermsOf),
      define("EachFinestWidth", Constraint, eachFinestWidth),
      define("HullOf", Constraint, hullOf),
  };
}

} // namespace asap
