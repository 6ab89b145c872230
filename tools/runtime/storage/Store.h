// What a replay holds of its data: it takes samples in, hands them to the scans
// and panes that select their series, and drops them once nothing needs them.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_STORE_H
#define ASAP_TOOLS_RUNTIME_STORAGE_STORE_H

#include "tools/runtime/storage/PaneChain.h"

#include <deque>

namespace asap::runtime {

/// What a source promises of its values.
struct ValueRange {
  double least, greatest;
};

/// Where the samples of a series go. Series that the same scans select share
/// one, so matchers run once for each series.
struct Route {
  std::vector<Scan *> scans;
  const ValueRange *promise = nullptr;
  /// The chains that take those scans' samples and have something stored.
  std::vector<PaneChain *> panes;

  /// Raw samples are needed only after `rawAfter`. Samples in any form, raw or
  /// in panes, are needed only after `neededAfter`.
  int64_t rawAfter = never, neededAfter = never;
};

/// New samples of one series, later than any it had.
struct Arrival {
  LabelId labels;
  const Route *route;
  SampleRun run;
};

class Store {
public:
  LabelTable labels;

  /// The compiler fills these in from the plan.
  std::deque<Scan> scans;
  std::deque<PaneChain> chains;
  std::map<std::string, ValueRange, std::less<>> promises;
  /// A series with no sample for this long has stopped.
  int64_t lookback = 0;

  /// Call once before `ingest`, after all scans and levels have their reads.
  void index();

  /// Null if nothing reads the series.
  const Route *routeOf(const LabelSet &series);

  /// How far samples must be loaded for the run at `now`.
  int64_t neededUpTo(int64_t now) const;
  /// The run at `now`, and every later one, needs only samples after this time.
  int64_t neededAfter(const Scan &scan, int64_t now) const;

  /// Makes `now`, which never goes back, the time of the next run. Drops what
  /// only earlier runs could need.
  void setPresent(int64_t now, bool isWarmUp = false);
  /// Stops the replay if a sample breaks a promise.
  void ingest(std::span<const Arrival> arrivals);
  /// Records that every sample up to `time` has been ingested.
  void setLoaded(int64_t time);

  /// The time of a series' last sample or stale marker; `-never` if not live.
  int64_t lastTimeOf(LabelId id) const;
  const LabelColumn &liveSeries() const { return live; }
  size_t sampleBytes() const;
  size_t stateBytes() const;
  size_t diskBytes() const;

private:
  struct Series {
    const Route *route;
    int64_t lastTime;
    SampleBuffer samples;
  };

  void updateHorizons(Route &route) const;
  Series &obtain(const Arrival &arrival);
  void checkPromise(const Arrival &arrival) const;
  void freeSeriesThatAreGone(int64_t lastRun);

  std::map<std::string, std::vector<Scan *>, std::less<>> scansByMetric;
  std::vector<Scan *> namelessScans;
  llvm::DenseMap<const Scan *, std::vector<PaneChain *>> panesByScan;
  std::map<std::pair<std::vector<Scan *>, const ValueRange *>, Route> routes;

  /// Indexed by `LabelId`; null for an id that is not a live series.
  std::vector<std::unique_ptr<Series>> series;
  LabelColumn live;
  int64_t present = -maxTime, loaded = -never;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_STORE_H
