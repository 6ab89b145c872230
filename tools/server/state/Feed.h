// Follows the samples of one selector from the upstream into a storage.
//
//        covered.start              settled     covered.end
//   ----------|------------------------|------------|-------> the upstream's
//   time
//              final, but for the audit  read again
//
// Feed.cpp has the reads, FeedChanges.cpp what notices that earlier samples
// have changed, and FeedFile.cpp the state on disk.

#ifndef ASAP_TOOLS_SERVER_STATE_FEED_H
#define ASAP_TOOLS_SERVER_STATE_FEED_H

#include "tools/runtime/storage/Storage.h"
#include "tools/server/state/SampleReader.h"

namespace asap::server {

inline constexpr std::string_view feedExtension = ".feed";

struct FeedSpec {
  Selector selector;
  SelectorSize size;
  /// The history that queries need, in ms.
  int64_t span = 0;
  /// The scan of all its series.
  runtime::ScanPtr scan;
};

/// What a feed held at one moment.
struct FeedView {
  runtime::Snapshot snapshot;
  Span covered;
  int64_t settled;
  /// The first changes whenever a settled sample does, and the second whenever
  /// the feed is filled anew. No two feeds share a value.
  uint64_t revision, filling;

  /// Calls `visit` with the `runtime::SeriesView` of each series.
  void forEachSeries(auto visit) const {
    for (size_t slot = 0; slot < snapshot.series->size(); ++slot)
      if ((*snapshot.series)[slot].labels)
        visit(snapshot[slot]);
  }
};

/// Any thread may call it, but only one the methods for the background.
class Feed {
public:
  Feed(Link &link, Setup setup, FeedSpec spec);

  const FeedSpec spec;
  const Setup setup;

  /// Whether it has the series and the history of `other`, and not much more.
  bool serves(const FeedSpec &other) const;
  /// Sets the stores that programs read of its series. Its samples stay.
  void require(runtime::Needs stores);

  /// Nothing if it can be viewed. It never waits for the upstream.
  std::optional<Forward> whyNotReady() const;
  /// The samples up to `time`, as the upstream has them now. A read that began
  /// after `time` is shared for a second, unless `mustRead` is set.
  tl::expected<FeedView, Forward> viewAt(int64_t time, bool mustRead = false);
  /// What is held, with no read. Nothing while it fills.
  std::optional<FeedView> heldView();

  /// Drops all that it holds, and fills again.
  void rebuild(const std::string &why);
  /// Reads more of the recent past again, since samples were found to be late.
  void allowMoreLateness();

  /// Why it cannot be followed at all.
  struct Obstacle {
    Forward forward;
    std::string sentence;
  };
  void giveUp(Obstacle obstacle);

  struct Report {
    FeedStatus status;
    bool isReady = false;
    std::optional<Obstacle> obstacle;
    uint64_t diskBytes = 0;
    std::string diskProblem;
  };
  /// Never waits for the upstream.
  Report report() const;

  // For the background.

  /// Reads a page of history, or what is new if no request has lately. Returns
  /// whether it should be called again at once.
  bool advance();
  /// Writes the state file if it is due, or with `isLast` if it is behind.
  void save(bool isLast);
  std::string filePath() const;

private:
  /// These need `mutex`.
  void reset();
  void startAgain(const std::string &why);
  void stop(Obstacle obstacle);
  void load(int64_t now);
  void removeFile();
  FeedView view();
  void publish(const std::string &problem = "");
  /// Reads all that is new or unsettled, up to `end`.
  Fetched<void> readUpTo(int64_t end, const Link::Present &present);
  Fetched<void> readSpan(Span span, const Link::Present &present);
  Fetched<void> store(Span span, const std::vector<upstream::Series> &arrived,
                      std::vector<runtime::SeriesRef> refs);
  void declareCovered(int64_t now);

  /// A series that may have been given samples after `since`, unseen.
  struct Gap {
    std::shared_ptr<const LabelSet> labels;
    int64_t since;
  };
  Fetched<void> readBack(const std::vector<Gap> &gaps, int64_t until);
  Fetched<void> lookForBacklog(int64_t until);
  Fetched<bool> hasDroppedOldest(int64_t now);

  Link &link;
  /// `spec.span`, and some more for requests about the recent past.
  const int64_t retention;

  /// Held throughout a read, so that no view shows half of one.
  std::timed_mutex mutex;
  std::unique_ptr<runtime::Storage> storage;
  runtime::Needs needs;
  SampleReader reader;
  /// Nothing before the first page.
  std::optional<Span> covered;
  int64_t settled = 0, lateness;
  /// The time of the newest sample of any series.
  int64_t newest = -runtime::never;
  uint64_t revision = 0, filling = 0;
  bool isReady = false, isFirstFill = true, isLoadDue = true;
  std::optional<Obstacle> obstacle;

  /// The last read, if it succeeded: when it began on the steady clock and on
  /// the upstream's.
  struct Read {
    int64_t steadyTime, upstreamTime;
  };
  std::optional<Read> lastRead;
  std::atomic<uint64_t> readsBegun = 0, failedReads = 0;
  /// On the steady clock.
  int64_t nextAdvance = 0, nextSave = 0, nextReport = 0, restingUntil = 0;
  unsigned failuresInRow = 0, restarts = 0;
  uint64_t savedRead = 0;

  mutable std::mutex reportMutex;
  Report published;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_FEED_H
