// Stores what a read brings, and notices from it that settled samples have
// changed. An in-order store adds samples only at a series' end. So if a read
// shows a series' last known sample again, nothing was added before that.

#include "tools/runtime/storage/Labels.h"
#include "tools/server/state/Feed.h"

#include "llvm/ADT/STLExtras.h"

namespace asap::server {

using upstream::ResultType, upstream::Series;

constexpr size_t gapsInProbe = 50;
/// Past this many late series, reading all of them again is quicker.
constexpr size_t maxLateSeries = 2000;
/// Prometheus takes no sample in order that is this much older than its newest.
constexpr int64_t maxBacklog = msPerHour;

Fetched<void> Feed::store(Span span, const std::vector<Series> &arrived,
                          std::vector<runtime::SeriesRef> refs) {
  std::vector<runtime::Arrival> arrivals;
  arrivals.reserve(arrived.size());
  for (auto [series, ref] : llvm::zip_equal(arrived, refs)) {
    // JSON gives a histogram's buckets, but not its schema or its reset hint.
    if (!series.histograms.empty()) {
      stop({{"histograms"}, "it has native histograms"});
      return malformed(obstacle->sentence);
    }
    newest = std::max(newest, series.times.back());
    size_t first = series.times[0] <= span.start;
    if (first < series.times.size())
      arrivals.push_back({&series.labels,
                          {std::span(series.times).subspan(first),
                           std::span(series.values).subspan(first)},
                          &ref});
  }
  if (storage->replace(span, arrivals) <= settled)
    revision = runtime::uniqueNumber();
  return {};
}

Fetched<void> Feed::readBack(const std::vector<Gap> &gaps, int64_t until) {
  size_t late = 0;
  for (size_t first = 0; first < gaps.size(); first += gapsInProbe) {
    auto batch = llvm::ArrayRef(gaps).drop_front(first).take_front(gapsInProbe);
    auto windowOf = [&](const Gap &gap) {
      return spellWindow(Selector::of(*gap.labels), {gap.since, until}, setup);
    };
    // Nearly all of them are just new, which one request shows.
    std::string probe;
    for (const Gap &gap : batch)
      probe +=
          (probe.empty() ? "present_over_time(" : " or present_over_time(") +
          windowOf(gap) + ")";
    auto found = link.query(probe, until, ResultType::Vector);
    if (!found)
      return tl::unexpected(found.error());

    for (const Gap &gap : batch) {
      if (found->series.empty() ||
          !llvm::is_contained(
              llvm::map_range(found->series, std::mem_fn(&Series::labels)),
              runtime::withoutName(*gap.labels)))
        continue;
      auto reply = link.query(windowOf(gap), until, ResultType::Matrix);
      if (++late > maxLateSeries ||
          (!reply && reply.error().kind == upstream::Failure::Kind::TooLarge)) {
        startAgain("much of its history has arrived late");
        return malformed("much of its history has arrived late");
      }
      if (!reply)
        return tl::unexpected(reply.error());
      std::erase_if(reply->series, [&](const Series &series) {
        return series.labels != *gap.labels || series.times.empty();
      });
      if (auto stored =
              store({gap.since, until}, reply->series,
                    std::vector<runtime::SeriesRef>(reply->series.size()));
          !stored)
        return stored;
    }
  }
  return {};
}

/// A sender that was cut off pushes its backlog oldest first, and no read of
/// new samples shows that until it has caught up. So a few of the series that
/// have fallen silent are asked after, and all of them if one has moved.
Fetched<void> Feed::lookForBacklog(int64_t until) {
  std::vector<Gap> silent, some;
  view().forEachSeries([&](const runtime::SeriesView &held) {
    int64_t last = held.series.lastTime;
    if (last < until - 1 &&
        last > std::max(covered->start, std::min(until, newest) - maxBacklog))
      silent.push_back({held.series.labels, last});
  });
  size_t stride = silent.size() / gapsInProbe + 1;
  for (size_t index = readsBegun % stride; index < silent.size();
       index += stride)
    some.push_back(silent[index]);
  uint64_t before = revision;
  return readBack(some, until).and_then([&] {
    return stride > 1 && revision != before ? readBack(silent, until)
                                            : Fetched<void>();
  });
}

/// The upstream drops whole blocks, oldest first, so one sample tells.
Fetched<bool> Feed::hasDroppedOldest(int64_t now) {
  int64_t oldest = now - setup.retention;
  if (covered->start >= oldest)
    return false;
  oldest = std::min(oldest, settled);
  std::shared_ptr<const LabelSet> witness;
  view().forEachSeries([&](const runtime::SeriesView &held) {
    size_t first = held.countUpTo(covered->start);
    if (first < held.size() && held.at(first).time < oldest) {
      oldest = held.at(first).time;
      witness = held.series.labels;
    }
  });
  if (!witness)
    return false;
  return link
      .query(spellWindow(Selector::of(*witness), {oldest - 1, oldest}, setup),
             oldest, ResultType::Matrix)
      .map([](const upstream::Reply &reply) { return reply.series.empty(); });
}

Fetched<void> Feed::readSpan(Span span, const Link::Present &present) {
  size_t expected = 0, confirmed = 0;
  view().forEachSeries([&](const runtime::SeriesView &held) {
    expected +=
        held.series.lastTime > span.start && held.series.lastTime <= span.end;
  });
  // Only a push could put samples into a page of history that was just read.
  bool looksBack = !isFirstFill || setup.takesPushes;

  auto done = reader.read(span, [&](std::vector<Series> &arrived) {
    std::vector<runtime::SeriesRef> refs(arrived.size());
    std::vector<Gap> gaps;
    for (auto [series, ref] : llvm::zip_equal(arrived, refs)) {
      int64_t last = storage->lastTimeOf(series.labels, &ref);
      int64_t since = std::max(last, covered->start);
      if (last > span.start)
        confirmed += std::ranges::binary_search(series.times, last);
      else if (looksBack && since < span.start - 1)
        gaps.push_back({std::make_shared<LabelSet>(series.labels), since});
    }
    // The gaps come first: once a series has newer samples, it shows none.
    return readBack(gaps, span.start).and_then([&] {
      return store(span, arrived, std::move(refs));
    });
  });
  if (done && isReady && setup.takesPushes)
    done = lookForBacklog(span.start);
  if (!done)
    return covered ? done : Fetched<void>();

  if (confirmed < expected) {
    link.noteMismatch("the upstream has lost or deleted recent samples of " +
                      spec.selector.spell());
    startAgain("it differs from the upstream");
    return {};
  }
  if (span.end < present.estimated)
    return {};
  return hasDroppedOldest(present.estimated).map([&](bool hasDropped) {
    if (hasDropped)
      startAgain("the upstream has dropped its oldest samples");
  });
}

} // namespace asap::server
