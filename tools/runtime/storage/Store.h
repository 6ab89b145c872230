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

  /// As of the present, nothing needs a raw sample up to `rawAfter`, nor any
  /// trace of one up to `neededAfter`.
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

  /// These describe the plan.
  std::deque<Scan> scans;
  std::deque<PaneChain> chains;
  std::map<std::string, ValueRange, std::less<>> promises;
  /// A series with no sample for this long has stopped.
  int64_t lookback = 0;

  /// Comes first, once it is known what each scan and level reads.
  void index();

  /// Null if nothing reads the series.
  const Route *routeOf(const LabelSet &series);

  /// How far samples must be loaded for the run at `now`.
  int64_t neededUpTo(int64_t now) const;
  /// Samples up to this are of no use to that run or to any later one.
  int64_t neededAfter(const Scan &scan, int64_t now) const;

  /// Makes `now`, which never goes back, the time of the next run. Drops what
  /// only earlier runs could need.
  void setPresent(int64_t now, bool isWarmUp = false);
  /// Stops the replay if a sample breaks a promise.
  void ingest(std::span<const Arrival> arrivals);
  /// Says that the source has no more samples up to `time`.
  void setLoaded(int64_t time);

  /// The time of its last sample or stale marker; `-never` if it is not live.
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

  /// By label number; null where that is not a live series.
  std::vector<std::unique_ptr<Series>> series;
  LabelColumn live;
  int64_t present = -maxTime, loaded = -never;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_STORE_H
