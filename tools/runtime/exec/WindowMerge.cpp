#include "tools/runtime/exec/WindowMerge.h"

#include "dialects/support/Number.h"
#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/storage/PaneChain.h"
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace asap::runtime {

namespace {

/// The level whose panes stand for those of `level`: a finer one if that saves
/// going back to raw samples.
PaneLevel *nearestStored(PaneLevel *level) {
  for (PaneLevel *at = level; at; at = at->finer)
    if (at->stored)
      return at;
  return level;
}

class WindowMerger {
public:
  WindowMerger(Context &context, Scan &scan, std::vector<PaneLevel *> listed,
               int64_t length, int64_t offset, double omits);

  Shared<States> merge(const Moment &at);
  void require(const Demand &demand);

private:
  /// Each adds (start, end] to a state for each of the chain's keys.
  void tile(StateArray &states, int64_t start, int64_t end, size_t levelCount);
  void buildPanes(StateArray &states, PaneLevel &level, int64_t start,
                  int64_t end);
  void addRaw(StateArray &states, int64_t start, int64_t end);
  /// Merges the whole panes alone, once it has seen that the others hold
  /// little.
  void mergeWhole(StateArray &states, int64_t start, int64_t end);

  Context &context;
  Scan &scan;
  /// Finest first, each width a multiple of the one before.
  std::vector<PaneLevel *> levels;
  int64_t length, offset;
  double omits;
  std::vector<AsapRun> runs;
  LabelColumn seriesOfRuns;
};

WindowMerger::WindowMerger(Context &context, Scan &scan,
                           std::vector<PaneLevel *> listed, int64_t length,
                           int64_t offset, double omits)
    : context(context), scan(scan), levels(std::move(listed)), length(length),
      offset(offset), omits(omits) {
  levels[0]->chain.countsSamples |= omits > 0;
}

void WindowMerger::require(const Demand &demand) {
  // Only now is it known which levels are stored. Leaving a level out changes
  // only the cost.
  std::vector<PaneLevel *> listed = std::exchange(levels, {});
  for (PaneLevel *level : llvm::map_range(listed, nearestStored))
    if (levels.empty() || (level->width > levels.back()->width &&
                           level->width % levels.back()->width == 0))
      levels.push_back(level);

  TimeSet ends = demand.times.shifted(-offset);
  TimeSet whole = ends.extendedBack(length);
  scan.allReads.add(whole);
  for (PaneLevel *level : levels)
    level->reads.add(whole);

  // Only the last `uncovered` of the window may lack panes. A level shortens
  // that if it starts on the level's grid and within its retention.
  int64_t uncovered = length;
  TimeSet starts = ends.shifted(-length);
  for (PaneLevel *level : llvm::reverse(levels)) {
    if (!level->stored || level->chain.filling == PaneChain::Filling::EachRun)
      break;
    // A fixed time is furthest from the present at the last run.
    int64_t age = context.lastRun - ends.earliest(context.lastRun) + uncovered;
    if (omits > 0 && age <= level->retention.value_or(age))
      return;
    if (!level->keepsGrid())
      break;
    if (starts.maxPastMultiple(level->width) != 0 ||
        (level->retention && age >= *level->retention + level->width))
      continue;
    uncovered = std::min(uncovered, ends.maxPastMultiple(level->width));
    starts = starts.onGrid(level->width, 0);
  }
  if (uncovered > 0)
    scan.rawReads.add(ends.extendedBack(uncovered));
}

Shared<States> WindowMerger::merge(const Moment &at) {
  int64_t end = at.time - offset;
  for (PaneLevel *level : levels)
    if (level->stored)
      context.statistics.samplesRead += level->chain.catchUp();
  PaneChain &chain = levels[0]->chain;
  const LabelColumn &labels = chain.keys.labels();
  States result{end - length, end, chain.keys.perSeries(), labels,
                StateArray(chain.kernel, labels.size())};
  if (omits > 0 && levels[0]->holdsFrom(result.start))
    mergeWhole(result.states, result.start, result.end);
  else
    tile(result.states, result.start, result.end, levels.size());
  result.oddWeights = chain.keys.oddWeightsIn(result.start, result.end);
  return share(std::move(result));
}

void WindowMerger::mergeWhole(StateArray &states, int64_t start, int64_t end) {
  PaneLevel &level = *levels[0];
  scan.requireLoaded(end);
  PaneLevel::Span whole = level.wholeIn({start, end});
  llvm::DenseMap<LabelId, uint64_t> inside, touched;
  if (!whole.empty())
    level.countIn(whole, inside);
  level.countIn({level.paneAfter(start).start, end}, touched);
  for (LabelId key : level.chain.keys.labels()) {
    auto kept = double(inside.lookup(key));
    double left = double(touched.lookup(key)) - kept;
    // Ranks run from 0 to one less than the number of samples.
    if (left > 0 && left > omits * (kept + left - 1))
      throw ReplayError(
          llvm::formatv("{0} is not steady, which a guarantee relies on: its "
                        "window's whole buckets hold {1} samples, and those "
                        "that are left out {2}, more than a share of {3}",
                        formatSeries(context.labels[key]), uint64_t(kept),
                        uint64_t(left), formatNumber(omits)));
  }
  if (!whole.empty())
    context.statistics.panesMerged += level.mergeInto(states, whole);
}

void WindowMerger::tile(StateArray &states, int64_t start, int64_t end,
                        size_t levelCount) {
  if (start == end)
    return;
  if (levelCount == 0)
    return addRaw(states, start, end);
  PaneLevel &level = *levels[levelCount - 1];
  auto [from, to] = level.wholeIn({start, end});
  if (from >= to)
    return tile(states, start, end, levelCount - 1);
  tile(states, start, from, levelCount - 1);
  if (level.stored) {
    scan.requireLoaded(to);
    context.statistics.panesMerged += level.mergeInto(states, {from, to});
  } else {
    buildPanes(states, level, from, to);
  }
  tile(states, to, end, levelCount - 1);
}

void WindowMerger::buildPanes(StateArray &states, PaneLevel &level,
                              int64_t start, int64_t end) {
  scan.requireRaw(start, end);
  while (true) {
    // Going by the next sample passes over empty panes, however many.
    int64_t next = never;
    for (Scan::Member series : scan.members())
      if (Samples rest = series.samples->window(start, end); !rest.empty())
        next = std::min(next, rest.times.front());
    if (next == never)
      return;
    PaneLevel::Span span = level.paneAfter(next - 1);
    StateArray pane(level.chain.kernel, states.size());
    addRaw(pane, span.start, span.end);
    check(states.merge(pane));
    start = span.end;
  }
}

void WindowMerger::addRaw(StateArray &states, int64_t start, int64_t end) {
  scan.requireRaw(start, end);
  StateKeys &keys = levels[0]->chain.keys;
  runs.clear();
  seriesOfRuns.clear();
  for (auto [member, series] : llvm::enumerate(scan.members())) {
    Samples samples = series.samples->window(start, end);
    if (samples.empty())
      continue;
    runs.push_back({keys.rowOf(member), samples.size(), samples.times.data(),
                    samples.values.data()});
    seriesOfRuns.push_back(series.labels);
    context.statistics.samplesRead += samples.size();
  }
  keys.update(states, runs, seriesOfRuns);
}

} // namespace

Timed<States> mergeWindow(Context &context, Scan &scan,
                          const std::vector<PaneLevel *> &levels,
                          int64_t length, int64_t offset, double omits) {
  auto merger = std::make_shared<WindowMerger>(context, scan, levels, length,
                                               offset, omits);
  return {[merger](const Moment &at) { return merger->merge(at); },
          [merger](const Demand &demand) {
            merger->require(demand);
            return demand;
          }};
}

} // namespace asap::runtime
