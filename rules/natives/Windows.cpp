#include "rules/natives/Windows.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/Windows.h"
#include "dialects/pre/Parameters.h"
#include "dialects/pre/SqlTypes.h"
#include <numeric>

using namespace mlir;

namespace asap {
namespace {

std::optional<RelativeWindow> pastWindowOf(Value range) {
  std::optional<RelativeWindow> window = relativeWindowOf(range);
  return window && window->offset >= 0 && window->offset <= maxDuration &&
                 !fixedRangeOf(window->scan) &&
                 !pre::readsClock(window->scan.getPredicateAttr()) &&
                 !pre::readsParameter(window->scan.getPredicateAttr())
             ? window
             : std::nullopt;
}

Value scanOfRange(Match &, Value range) {
  std::optional<RelativeWindow> window = pastWindowOf(range);
  return window ? window->scan.getResult() : Value();
}

Attribute lengthOf(Match &match, Value range) {
  std::optional<RelativeWindow> window = pastWindowOf(range);
  return window ? match.getI64IntegerAttr(window->length) : nullptr;
}

Attribute offsetOf(Match &match, Value range) {
  std::optional<RelativeWindow> window = pastWindowOf(range);
  return window ? match.getI64IntegerAttr(window->offset) : nullptr;
}

bool merges(Match &, Attribute attr) {
  auto family = dyn_cast<FamilyAttr>(attr);
  return family && family.getFamily().mergeRule() != MergeRule::None;
}

/// A window twice as long as a pane always holds one, and one as long does for
/// a reader on the panes' grid. The widest panes are there for whole years,
/// whenever they are asked for.
bool holdsPane(Match &match, Operation *op, int64_t length, int64_t offset,
               int64_t width) {
  if (length != width)
    return 2 * width <= length;
  return width == ArrayRef(paneLevels).back() ||
         match.index().alignmentsOf(op, length, offset).contains(width);
}

Attribute eachPaneWidth(Match &match, SummaryAggOp build) {
  auto window = summarizedWindowOf(match, build, "tumbling");
  if (!window)
    return {};
  return match.slot([&] {
    std::set<int64_t, std::greater<>> widths = {paneLevels[0]};
    for (int64_t alignment : match.index().peersOf(build).alignments)
      widths.insert(std::gcd(alignment, paneLevels[0]));
    // A query that may run at any time has edges that only finer panes shorten.
    if (window->scan.getTable() && isExported(match))
      widths.insert(10 * msPerSecond);
    SmallVector<Attribute> answers;
    for (int64_t width : widths)
      if (width >= msPerSecond &&
          holdsPane(match, build, window->length, window->offset, width))
        answers.push_back(match.getI64IntegerAttr(width));
    return answers;
  });
}

Attribute nextPaneWidth(Match &match, Operation *merge) {
  /// Each level of a table costs a step of every statement, so its levels may
  /// also be this far apart: a minute, an hour, a day.
  constexpr int64_t sparseRatio = 24;
  auto window = dyn_cast<WindowMergeOp>(merge);
  if ((!window && !isa<RangeMergeOp>(merge)) ||
      formOf(merge->getOperands().back()) != WindowForm::Tumbling)
    return {};
  auto fits = [&](int64_t width) {
    return window ? holdsPane(match, window, window.getLength(),
                              window.getOffset(), width)
                  : rangeHoldsPanes(cast<RangeMergeOp>(merge), width);
  };
  auto after = [](Value level, int64_t ratio) -> int64_t {
    int64_t finer = panesOf(level).getWidth();
    for (int64_t width : paneLevels)
      if (width >= ratio * finer && width % finer == 0)
        return width;
    return 0;
  };
  ValueRange levels = merge->getOperands().drop_front();
  SmallVector<Attribute> widths;
  for (int64_t ratio : {int64_t{2}, sparseRatio}) {
    bool keepsPace =
        llvm::all_of(llvm::zip(levels, levels.drop_front()), [&](auto pair) {
          return after(std::get<0>(pair), ratio) ==
                 panesOf(std::get<1>(pair)).getWidth();
        });
    int64_t width = after(levels.back(), ratio);
    Attribute next = match.getI64IntegerAttr(width);
    if ((pre::isRelation(levels[0]) ? keepsPace : ratio != sparseRatio) &&
        width && fits(width) && !llvm::is_contained(widths, next))
      widths.push_back(next);
  }
  return match.slot([&] { return widths; });
}

bool makesPanes(Match &, Operation *root) { return buildsPanes(root); }

} // namespace

bool isExported(Match &match) {
  DictionaryAttr target = match.deployment().target;
  return target && target.contains("unscheduled");
}

std::optional<RelativeWindow>
summarizedWindowOf(Match &match, SummaryAggOp build, StringRef form) {
  auto window = pastWindowOf(beneathProjection(build.getInput()));
  if (!window || !match.deployment().allowsWindow(form))
    return std::nullopt;
  // Over a table, Hydra's one state is not split. Over series, a state holds
  // one series, or takes each as an item. A sample's value is no series.
  bool takesSeries =
      build.getUpdate().hasItem() &&
      !llvm::is_contained(build.getUpdate().getItem(),
                          pre::ColumnAttr::getValue(match.getContext()));
  bool fits = window->scan.getTable()
                  ? !build.getFamily().getFamily().holdsAllGroups()
                  : takesSeries != (build.getReduction().getKind() ==
                                    pre::ReductionKind::PerEntity);
  return fits ? window : std::nullopt;
}

std::vector<Native> windowNatives() {
  using enum Native::Kind;
  return {
      define("ScanOf", Constraint, scanOfRange),
      define("LengthOf", Constraint, lengthOf),
      define("OffsetOf", Constraint, offsetOf),
      define("Merges", Constraint, merges),
      define("EachPaneWidth", Constraint, eachPaneWidth),
      define("NextPaneWidth", Constraint, nextPaneWidth),
      define("BuildsPanes", Constraint, makesPanes),
  };
}

} // namespace asap
