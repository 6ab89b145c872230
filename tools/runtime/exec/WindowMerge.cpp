#include "tools/runtime/exec/WindowMerge.h"

#include "dialects/support/Number.h"
#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/exec/WindowRows.h"
#include "tools/runtime/math/EvaluationError.h"
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace asap::runtime {

namespace {

/// The level whose panes stand for those of `level`: a finer one if that saves
/// going back to raw samples.
ChainLevel nearestStored(const ChainLevel &level) {
  const std::vector<LevelSpec> &all = level.chain->levels;
  for (std::optional<size_t> at = level.index; at; at = all[*at].finer)
    if (all[*at].stored)
      return {level.chain, *at};
  return level;
}

/// The levels to merge from: finest first, each width a multiple of the one
/// before. Leaving a level out changes only the cost.
std::vector<ChainLevel> usableLevels(const std::vector<ChainLevel> &listed) {
  std::vector<ChainLevel> levels;
  int64_t finer = 0;
  for (const ChainLevel &given : listed) {
    ChainLevel level = nearestStored(given);
    int64_t width = level.spec().width;
    if (finer == 0 || (width > finer && width % finer == 0)) {
      levels.push_back(std::move(level));
      finer = width;
    }
  }
  return levels;
}

/// Whether the panes of `stored` give the states that those of `wanted` would.
bool standsIn(const ChainSpec &stored, const ChainSpec &wanted) {
  return stored.computes == wanted.computes &&
         wanted.kernel->family().mergeRule() != MergeRule::None &&
         (wanted.items ? stored.scan->key == wanted.scan->key
                       : stored.scan->includes(*wanted.scan));
}

class WindowMerger {
public:
  WindowMerger(Context &context, const PaneWindow &window)
      : context(context), window(window), spec(window.levels[0].chain),
        rows(context, spec) {}

  Shared<States> operator()(const Moment &at);

private:
  /// A level of the snapshot.
  struct Source {
    size_t chain, level;
  };
  const PaneChain &chainOf(Source source) const {
    return *(*context.snapshot.chains)[source.chain];
  }
  const PaneLevel &levelOf(Source source) const {
    return chainOf(source).level(source.level);
  }

  void findSources();
  /// Each adds `span` to a state for each row.
  void tile(StateArray &states, Span span, size_t sourceCount);
  void addPanes(StateArray &states, Source source, Span span);
  void buildPanes(StateArray &states, const PaneLevel &level, Span span);
  /// Merges the whole panes alone, once it has seen that the others hold
  /// little.
  void mergeWhole(StateArray &states, Span span);

  Context &context;
  PaneWindow window;
  ChainPtr spec;
  WindowRows rows;

  uint64_t storesVersion = 0;
  std::vector<Source> sources;
  /// Whether they are the window's own levels, and not others that stand in.
  bool areOwn = false;
  std::vector<PanePart> parts;
};

void WindowMerger::findSources() {
  auto take = [&](const std::vector<ChainLevel> &listed) {
    sources.clear();
    for (const ChainLevel &level : usableLevels(listed))
      if (auto place = context.snapshot.findChain(level.chain->key))
        sources.push_back({*place, level.index});
  };
  take(window.levels);
  areOwn = sources.size() == usableLevels(window.levels).size();
  for (const Cow<PaneChain> &other : *context.snapshot.chains) {
    if (!sources.empty() || !standsIn(*other->spec, *spec))
      continue;
    std::vector<ChainLevel> stored;
    for (auto [index, level] : llvm::enumerate(other->spec->levels))
      if (level.stored)
        stored.push_back({other->spec, index});
    take(stored);
  }
}

Shared<States> WindowMerger::operator()(const Moment &at) {
  int64_t end = at.time - window.offset;
  Span span{end - window.length, end};
  Span all{span.start - window.isClosed, end};
  rows.open(all);
  if (uint64_t version = context.snapshot.storesVersion;
      std::exchange(storesVersion, version) != version)
    findSources();

  States result{span.start, span.end, !spec->items, rows.labels(),
                StateArray(spec->kernel, rows.labels().size())};
  if (window.isClosed)
    rows.addRaw(result.states, {all.start, span.start});
  if (window.omits > 0 && areOwn && end <= chainOf(sources[0]).filledUpTo() &&
      levelOf(sources[0]).holdsFrom(span.start))
    mergeWhole(result.states, span);
  else
    tile(result.states, span, sources.size());
  for (Source source : sources)
    rows.addOddSamples(chainOf(source), all);
  result.oddWeights = rows.oddWeights();
  return share(std::move(result));
}

void WindowMerger::addPanes(StateArray &states, Source source, Span span) {
  parts.clear();
  levelOf(source).list(span, parts);
  for (PanePart part : parts)
    rows.addPane(states, chainOf(source), part);
}

void WindowMerger::mergeWhole(StateArray &states, Span span) {
  const PaneLevel &level = levelOf(sources[0]);
  auto countIn = [&](Span part) {
    llvm::DenseMap<StateKey, uint64_t> samples;
    parts.clear();
    level.PaneLevel::list(part, parts);
    for (PanePart one : parts)
      for (auto [key, count] :
           llvm::zip(one.pane->layout->keys, one.pane->counts))
        samples[key] += count;
    return samples;
  };
  Span whole = level.wholeIn(span);
  auto inside = countIn(whole);
  auto touched = countIn({level.paneAfter(span.start).start, span.end});
  if (touched.empty())
    return;
  for (auto [key, labels] :
       llvm::zip(rows.keysIn(chainOf(sources[0])), rows.labels())) {
    auto kept = double(inside.lookup(key));
    double left = double(touched.lookup(key)) - kept;
    // Ranks run from 0 to one less than the number of samples.
    if (left > 0 && left > window.omits * (kept + left - 1))
      throw ReplayError(
          llvm::formatv("{0} is not steady, which a guarantee relies on: its "
                        "window's whole buckets hold {1} samples, and those "
                        "that are left out {2}, more than a share of {3}",
                        formatSeries(context.labels[labels]), uint64_t(kept),
                        uint64_t(left), formatNumber(window.omits)));
  }
  if (!whole.empty())
    addPanes(states, sources[0], whole);
}

void WindowMerger::tile(StateArray &states, Span span, size_t sourceCount) {
  if (span.empty())
    return;
  if (sourceCount == 0)
    return rows.addRaw(states, span);
  Source source = sources[sourceCount - 1];
  const PaneLevel &level = levelOf(source);
  Span whole = level.wholeIn(
      {span.start, level.spec.stored
                       ? std::min(span.end, chainOf(source).filledUpTo())
                       : span.end});
  if (whole.empty())
    return tile(states, span, sourceCount - 1);
  tile(states, {span.start, whole.start}, sourceCount - 1);
  if (level.spec.stored)
    addPanes(states, source, whole);
  else
    buildPanes(states, level, whole);
  tile(states, {whole.end, span.end}, sourceCount - 1);
}

void WindowMerger::buildPanes(StateArray &states, const PaneLevel &level,
                              Span span) {
  const ScanReader &series = rows.series();
  series.requireRaw(span);
  while (true) {
    // Going by the next sample passes over empty panes, however many.
    int64_t next = never;
    for (size_t row = 0; row < series.size(); ++row)
      if (Positions rest = series[row].find(span); !rest.empty())
        next = std::min(next, series[row].at(rest.from).time);
    if (next == never)
      return;
    Span covered = level.paneAfter(next - 1);
    StateArray pane(spec->kernel, states.size());
    rows.addRaw(pane, covered);
    check(states.merge(pane));
    span.start = covered.end;
  }
}

/// How much of the window's end may lack panes, if windows end at `ends`. A
/// level shortens that if the window starts on its grid and within its
/// retention.
int64_t uncoveredLength(const PaneWindow &window,
                        const std::vector<ChainLevel> &levels,
                        const TimeSet &ends, int64_t lastRun) {
  int64_t uncovered = window.length;
  TimeSet starts = ends.shifted(-window.length);
  for (const ChainLevel &one : llvm::reverse(levels)) {
    const LevelSpec &level = one.spec();
    if (!level.stored || one.chain->filling == ChainSpec::Filling::EachRun)
      break;
    // A fixed time is furthest from the present at the last run.
    int64_t age = lastRun - ends.earliest(lastRun) + uncovered;
    if (window.omits > 0 && age <= level.retention.value_or(age))
      return 0;
    if (level.form == LevelSpec::Form::ExponentialHistogram)
      break;
    if (starts.maxPastMultiple(level.width) != 0 ||
        (level.retention && age >= *level.retention + level.width))
      continue;
    uncovered = std::min(uncovered, ends.maxPastMultiple(level.width));
    starts = starts.onGrid(level.width, 0);
  }
  return uncovered;
}

} // namespace

Compute<States> mergeWindow(Context &context, const PaneWindow &window) {
  return WindowMerger(context, window);
}

Pass readPanes(PaneWindow window) {
  return [window = std::move(window)](const Demand &demand, Needs &needs) {
    // Only now is it known which levels are stored.
    std::vector<ChainLevel> levels = usableLevels(window.levels);
    TimeSet ends = demand.times.shifted(-window.offset);
    TimeSet whole = ends.extendedBack(window.length);
    for (const ChainLevel &level : levels)
      needs.of(level.chain).reads[level.index].add(whole);
    Needs::OfScan &scan = needs.of(levels[0].chain->scan);
    scan.allReads.add(ends.extendedBack(window.length + window.isClosed));
    if (int64_t raw = window.isClosed ? window.length + 1
                                      : uncoveredLength(window, levels, ends,
                                                        needs.lastRun))
      scan.rawReads.add(ends.extendedBack(raw));
    return demand;
  };
}

} // namespace asap::runtime
