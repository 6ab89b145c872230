#include "tools/server/state/Audit.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace asap::server {
namespace {

using upstream::Reply;

constexpr double sliceSamples = 400'000;
constexpr size_t sliceSteps = 120;
/// Every fourth slice of a feed is its newest, where late samples show.
constexpr uint64_t newestEvery = 4;
constexpr int64_t newestLength = 15 * msPerMinute;
/// Unused turns are not saved up beyond this many seconds of work.
constexpr double maxBudget = 0.5;

int64_t sliceLengthOf(const Feed &feed) {
  double series = std::max(1.0, double(feed.report().status.series));
  return int64_t(std::max(sliceSamples / series, 16.0) *
                 feed.spec.size.interval);
}

/// The upstream counts or adds each series' samples, which costs it far less
/// than sending them.
struct Digest {
  Span span;
  bool adds;

  Fetched<std::optional<std::string>> compare(Link &link, const Feed &feed,
                                              const FeedView &view) const {
    Reply ours;
    Tolerance tolerance;
    runtime::SampleBuffer room;
    view.forEachSeries([&](const runtime::SeriesView &held) {
      runtime::Positions positions = held.find(span);
      if (positions.empty())
        return;
      double total = adds ? 0 : double(positions.size()), magnitude = 0;
      if (adds)
        for (double value : held.read(positions, room).values) {
          total += value;
          magnitude += std::isfinite(value) ? std::abs(value) : 0;
        }
      // Terms of both signs may cancel, and leave only the rounding.
      if (magnitude > std::abs(total))
        tolerance.absolute = std::max(tolerance.absolute, magnitude * 1e-11);
      ours.series.push_back(
          {runtime::withoutName(*held.series.labels), {span.end}, {total}});
    });
    return link
        .query((adds ? "sum_over_time(" : "count_over_time(") +
                   spellWindow(feed.spec.selector, span, feed.setup) + ")",
               span.end, upstream::ResultType::Vector)
        .map([&](const Reply &theirs) {
          return findDifference(ours, theirs, tolerance);
        });
  }
};

} // namespace

bool Audit::checkFeed(Feed &feed) {
  std::optional<FeedView> view = feed.heldView();
  if (!view)
    return false;
  Sweep &sweep = sweeps[feed.spec.selector.spell()];
  bool isNewest = ++sweep.turns % newestEvery == 0;
  if (sweep.next <= view->covered.start + 1) {
    sweep.next = runtime::never;
    ++sweep.passes;
  }
  int64_t end = isNewest ? view->settled : std::min(sweep.next, view->settled);
  int64_t length = isNewest ? std::min(newestLength, sliceLengthOf(feed))
                            : sliceLengthOf(feed);
  Digest digest{{std::max(view->covered.start, end - length), end},
                !isNewest && sweep.passes % 2 == 1};
  if (!isNewest)
    sweep.next = digest.span.start;
  if (digest.span.end - digest.span.start < 2)
    return false;

  auto difference = digest.compare(link, feed, *view);
  if (!difference || !*difference)
    return true;
  // A late push since the last read is no fault, if the next read finds it.
  auto current = feed.viewAt(view->settled, /*mustRead=*/true);
  if (!current || current->covered.start >= digest.span.end - 1)
    return true;
  digest.span.start = std::max(digest.span.start, current->covered.start);
  difference = digest.compare(link, feed, *current);
  if (!difference || !*difference)
    return true;
  link.noteMismatch("in the " + std::string(digest.adds ? "sum" : "count") +
                    " of the samples of " + feed.spec.selector.spell() + ", " +
                    **difference);
  if (isNewest)
    feed.allowMoreLateness();
  feed.rebuild("it differs from the upstream");
  return true;
}

bool Audit::checkKeptSteps(ServedPlan &plan) {
  auto &runs = plan.leftovers->keptRuns;
  std::shared_ptr<const KeptRun> kept = runs.peek(run).value_or(nullptr);
  if (!kept || !kept->source->asksUpstream || nextStep > kept->steps.last()) {
    auto next = runs.after(run);
    if (!next)
      return false;
    std::tie(run, kept) = *next;
    nextStep = kept->steps.start;
  }
  // Steps that were computed here are as right as their feeds.
  if (!kept->source->asksUpstream)
    return false;
  std::map<size_t, FeedView> views;
  for (auto [feed, revision] : llvm::zip(kept->source->feeds, kept->revisions))
    // The steps may be an earlier plan's, whose feeds had other places.
    if (auto view = feed < plan.feeds.size() ? plan.feeds[feed]->heldView()
                                             : std::nullopt;
        view && view->revision == revision)
      views.emplace(feed, std::move(*view));
  size_t from = kept->steps.find(nextStep).value_or(0);
  Steps steps =
      kept->steps.slice(from, std::min(from + sliceSteps, kept->steps.count));
  nextStep = steps.last() + steps.step;
  auto present = link.present();
  if (!present || views.size() < kept->source->feeds.size())
    return false;

  QueryRequest request{"", steps.start, steps.last(), steps.step};
  auto again = Evaluation(link, plan.setup, *plan.leftovers, std::move(views),
                          *present, request)
                   .evaluate(*kept->source, steps);
  if (auto change =
          again ? findChange(*kept, from, *again, steps.count) : std::nullopt) {
    link.noteMismatch("a kept step has changed: " + *change);
    // Whatever changed it may have changed other queries' steps too.
    runs.clear();
  }
  return true;
}

bool Audit::takeTurn(ServedPlan &plan, double asWrittenSeconds) {
  int64_t now = link.steadyNow();
  double seconds = double(now - std::exchange(lastTurn, now)) / msPerSecond;
  elapsed += seconds;
  // Queries may be asked more often than the workload says, or not at all.
  predictedSeconds += seconds * plan.acceleratedCores;
  double total =
      link.options.auditShare * std::max(predictedSeconds, asWrittenSeconds);
  budget = std::min(maxBudget, budget + total - std::exchange(earned, total));

  if (sweeps.size() > 2 * plan.feeds.size())
    sweeps.clear();
  size_t parts = plan.feeds.size() + 1;
  for (size_t tried = 0; budget > 0 && tried < parts; ++tried) {
    Timer timer;
    size_t part = turn++ % parts;
    if (!(part < plan.feeds.size() ? checkFeed(*plan.feeds[part])
                                   : checkKeptSteps(plan)))
      continue;
    budget -= timer.seconds();
    spent += timer.seconds();
    ++slicesChecked;
    double mostSlices = 0;
    for (const auto &feed : plan.feeds)
      mostSlices =
          std::max(mostSlices, std::ceil(double(feed->spec.span) /
                                         double(sliceLengthOf(*feed))));
    sweepSeconds = mostSlices * newestEvery / (newestEvery - 1) *
                   double(plan.feeds.size()) * (spent / double(slicesChecked)) *
                   elapsed / earned;
    return budget > 0;
  }
  return false;
}

} // namespace asap::server
