#include "passes/select/WindowShapes.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/Windows.h"
#include "dialects/pre/Duration.h"
#include <cmath>
#include <numeric>

using namespace mlir;

namespace asap {
namespace {

/// A running total only grows. Its size is taken after this long.
constexpr double ageOfTotals = 30.0 * msPerDay;

class Histogram {
public:
  explicit Histogram(Value panes)
      : width(double(panesOf(panes).getWidth())),
        // On average a bucket waits half its width more for its neighbour.
        lifetime(double(asWritten(panes)
                            .getDefiningOp<ExponentialHistogramOp>()
                            .getPerSize()) +
                 1.5) {}

  double widthAt(double age) const {
    double size = width;
    while (lifetime * size <= age)
      size *= 2;
    return size;
  }

  PaneGroups between(double youngest, double oldest) const {
    PaneGroups buckets;
    while (youngest < oldest) {
      double size = widthAt(youngest), end = std::min(oldest, lifetime * size);
      buckets.push_back({size, (end - youngest) / size});
      youngest = end;
    }
    return buckets;
  }

private:
  /// A bucket lasts until it is `lifetime` times as old as it is wide.
  double width, lifetime;
};

Tiling tileHistogram(WindowMergeOp window, const Context &context) {
  Value level = window.getLevels()[0];
  Histogram histogram(level);
  int64_t width = panesOf(level).getWidth();
  Edges edges = edgesOf(context, window.getLength(), window.getOffset(), width);
  // A range query's steps lie at every age up to its reach.
  double youngest = double(window.getOffset()) + double(context.reach) / 2;
  double oldest = youngest + double(window.getLength());
  auto lostAt = [&](double age) {
    return (histogram.widthAt(age) - double(width)) / 2;
  };
  edges = {edges.oldest + lostAt(oldest), edges.newest + lostAt(youngest)};
  return {{histogram.between(youngest + edges.newest, oldest - edges.oldest)},
          window.getOmitsAttr()
              ? 0
              : std::min(edges.total(), double(window.getLength()))};
}

/// From the coarsest level down, each covers what the one above leaves.
Tiling tile(ValueRange levels, double length,
            function_ref<double(int64_t width)> edgesAt) {
  Tiling tiling{SmallVector<PaneGroups, 2>(levels.size()), length};
  for (size_t i = levels.size(); i-- > 0;) {
    int64_t width = panesOf(levels[i]).getWidth();
    double edges = std::min(tiling.uncovered, edgesAt(width));
    tiling.levels[i] = {
        {double(width), (tiling.uncovered - edges) / double(width)}};
    tiling.uncovered = edges;
  }
  return tiling;
}

} // namespace

PaneGroups closedPanesOf(Value panes, int64_t span) {
  auto width = double(panesOf(panes).getWidth());
  double count = std::ceil(double(span) / width);
  switch (formOf(panes)) {
  case WindowForm::Tumbling:
    return {{width, count}};
  case WindowForm::Sliding: {
    auto length = double(paneLengthOf(panes));
    return {{length, std::max(1.0, count - length / width + 1)}};
  }
  case WindowForm::Running:
    return {{ageOfTotals, count + 1}};
  case WindowForm::Exponential:
    return Histogram(panes).between(0, double(span));
  }
  llvm_unreachable("every form returns");
}

PaneGroup openPanesOf(Value panes) {
  auto width = double(panesOf(panes).getWidth());
  if (formOf(panes) != WindowForm::Sliding)
    return {width, 1};
  // They are half full on average.
  auto length = double(paneLengthOf(panes));
  return {(length + width) / 2, length / width};
}

Tiling tilingOf(WindowMergeOp window, const Context &context) {
  Value finest = window.getLevels()[0];
  WindowForm form = formOf(finest);
  if (form == WindowForm::Exponential)
    return tileHistogram(window, context);
  auto length = double(window.getLength());
  if (form == WindowForm::Sliding) {
    auto each = double(paneLengthOf(finest));
    return {{{{each, length / each}}}, 0};
  }

  Tiling tiling = tile(window.getLevels(), length, [&](int64_t width) {
    return edgesOf(context, window.getLength(), window.getOffset(), width)
        .total();
  });
  // Two totals, and the newest pane, which is in none yet.
  if (form == WindowForm::Running)
    tiling.levels[0] = {{ageOfTotals, 2}, openPanesOf(finest)};
  return tiling;
}

static Tiling tileFixed(RangeMergeOp range, const FixedRange &times) {
  Tiling tiling;
  tiling.levels.resize(range.getLevels().size());
  // Each level's whole panes hold those of the next.
  int64_t covered = 0;
  for (auto [level, groups] :
       llvm::reverse(llvm::zip(range.getLevels(), tiling.levels))) {
    int64_t width = panesOf(level).getWidth() * 1000;
    int64_t whole =
        std::max<int64_t>(0, floorToMultiple(times.to, width) +
                                 floorToMultiple(-times.from, width));
    groups.push_back(
        {double(width) / 1000, double(whole - covered) / double(width)});
    covered = whole;
  }
  tiling.uncovered = double(times.to - times.from - covered) / 1000;
  return tiling;
}

/// The mean time at the two ends of `times` that panes of `width` leave.
static double edgesOf(const TimeRange &times, int64_t width) {
  auto edge = [&](bool isLower) {
    // The engine's days may start at another hour than those of UTC.
    int64_t grid = times.isDate
                       ? msPerDay
                       : std::gcd(times.alignmentMs(isLower), msPerHour);
    return double(width - std::gcd(grid, width)) / 2;
  };
  if (!times.time)
    return 0;
  return (times.lower().empty() ? 0 : edge(true)) +
         (times.upper().empty() ? double(width) / 2 : edge(false));
}

Tiling tilingOf(RangeMergeOp range, const Estimate &rows) {
  if (fixedRangeOf(scanOf(finestPanesOf(range.getLevels()[0]))))
    return tileFixed(
        range, *fixedRangeOf(range.getInput().getDefiningOp<pre::ScanOp>()));
  TimeRange times = timeRangeOf(range);
  return tile(range.getLevels(), double(times.time ? spanOf(rows) : msPerDay),
              [&](int64_t width) { return edgesOf(times, width); });
}

} // namespace asap
