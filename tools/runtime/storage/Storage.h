// Holds the samples of the series that some programs read, and the panes built
// from them. It takes appends at any time, and gives immutable snapshots.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_STORAGE_H
#define ASAP_TOOLS_RUNTIME_STORAGE_STORAGE_H

#include "tools/runtime/storage/Snapshot.h"

namespace asap::runtime {

/// Where the samples of a series go. Series that the same scans select share
/// one, so matchers run once for each series.
struct Route {
  /// Places in `Snapshot::scans` and `Snapshot::chains`.
  std::vector<size_t> scans, chains;
  const ValueRange *promise = nullptr;
  bool listsResets = false;
  Blocks::Lane *lane = nullptr;

  /// Raw samples are needed only after `rawAfter`. Samples in any form, raw or
  /// in panes, are needed only after `neededAfter`.
  int64_t rawAfter = never, neededAfter = never;
  /// No window starts before this.
  int64_t readAfter = never;

  /// Panes hold no histograms, so their windows are read as raw samples.
  int64_t rawAfterFor(const Series &series) const {
    return series.hadHistogram ? std::min(rawAfter, readAfter) : rawAfter;
  }
};

/// Remembers where a series is stored, to spare the next lookup by labels. One
/// that is out of date is harmless.
struct SeriesRef {
  SeriesSlot slot = 0;
  uint64_t serial = 0;
};

/// Samples of one series, in time order.
struct Arrival {
  const LabelSet *labels;
  SampleRun run;
  /// Optional.
  SeriesRef *ref = nullptr;
};

/// One thread at a time may call a storage, `snapshot` included. Snapshots may
/// then be read on any thread, while the storage changes. Methods throw
/// `ReplayError` if a kernel fails or a sample breaks a promise.
class Storage {
public:
  enum class Mode {
    /// Samples arrive in time order and are final. Panes take them as they
    /// arrive, and raw samples are kept only where a window reads them.
    Replaying,
    /// Samples may arrive late, and may be replaced. All are kept for as long
    /// as their scan reaches back, and panes take them in `settle`.
    Following
  };

  /// Old blocks go to unnamed files in `directory`, or in `TMPDIR` if empty.
  explicit Storage(Mode mode, std::string directory = "");
  Storage(const Storage &) = delete;
  Storage &operator=(const Storage &) = delete;

  /// Sets what is stored. A store whose key was required before keeps its
  /// contents, a new scan covers nothing yet, and all else is freed.
  void require(Needs needs);
  const Needs &needs() const { return required; }
  /// Takes a place in `Snapshot::scans`.
  const Needs::OfScan &needOf(size_t scan) const { return *scanNeeds[scan]; }
  /// Null if no scan selects the series. Valid until the next `require`.
  const Route *routeOf(const LabelSet &series);

  /// Adds samples that are later than any their series has. A series that no
  /// scan selects is ignored.
  void append(std::span<const Arrival> arrivals);
  /// Makes each arrival's run all that its series has in `span`. Returns the
  /// earliest time at which a sample was added, changed or lost, or `never`.
  /// This and the next three are for `Mode::Following`.
  int64_t replace(Span span, std::span<const Arrival> arrivals);
  /// As `replace`, and the scan's other series lose their samples in `span`.
  int64_t replaceAll(std::string_view scan, Span span,
                     std::span<const Arrival> arrivals);
  /// Declares that the scan has every sample in `span`, and no others. Reading
  /// outside it throws `NotCovered`.
  void setCovered(std::string_view scan, Span span);
  /// Builds panes from the covered samples up to `time`. A later change to
  /// those samples drops the panes from there on, and the next call rebuilds
  /// them. Windows read raw samples wherever there are no panes.
  void settle(int64_t time);

  /// Moves the present forward to `now`. Drops the samples, panes and series
  /// that only earlier times could need, and moves old blocks to files.
  void setPresent(int64_t now, bool isWarmUp = false);

  /// For `Mode::Replaying`: every sample up to `time` has been appended.
  void setLoaded(int64_t time);
  /// For `Mode::Replaying`: brings panes that queries fill up to date. Returns
  /// how many samples that took.
  size_t catchUp(const ChainSpec &chain);
  /// How far samples must be loaded for the run at `now`.
  int64_t neededUpTo(int64_t now) const;

  /// Takes constant time. The first change after it copies the list of series,
  /// if the snapshot is still alive.
  Snapshot snapshot();

  /// The time of a series' last sample or stale marker; `-never` if not held.
  int64_t lastTimeOf(const LabelSet &series, SeriesRef *ref = nullptr) const;

  struct Usage {
    /// In memory. `indexBytes` are the labels and records of the series.
    size_t sampleBytes = 0, stateBytes = 0, indexBytes = 0;
    size_t diskBytes = 0, series = 0;
  };
  Usage usage() const;

private:
  std::optional<SeriesSlot> find(const LabelSet &series, SeriesRef *ref) const;
  /// Adds the series if it is new. Gives nothing if no scan selects it.
  std::optional<SeriesSlot> obtain(const Arrival &arrival);
  void enlist(SeriesSlot slot, const Route &route);
  /// Puts each series into the scans that now select it, or frees it.
  void reroute();
  void release(SeriesSlot slot);
  void sortMembers();

  /// Checks all the arrivals before any is stored, and gives their slots.
  std::vector<std::optional<SeriesSlot>>
  admit(std::span<const Arrival> arrivals);
  /// `rest` is not empty, and may hold stale markers.
  void store(const Route &route, Series &series, Samples rest);
  int64_t rewrite(SeriesSlot slot, Span span, Samples given);
  void rewindPanes(const Route &route, int64_t time);
  PaneChain &editChain(size_t index);

  void updateHorizons(Route &route) const;
  void freeSeriesThatAreGone(int64_t lastRun);

  const Mode mode;
  const std::string directory;
  Needs required;
  Snapshot held;
  Blocks blocks;

  /// By place in `held.scans`.
  std::vector<const Needs::OfScan *> scanNeeds;
  std::vector<std::vector<size_t>> chainsOfScan;
  /// Scans that name no metric are listed under the empty name.
  std::map<std::string, std::vector<size_t>, std::less<>> scansByMetric;
  std::map<std::pair<std::vector<size_t>, const ValueRange *>, Route> routes;

  std::unordered_map<const LabelSet *, SeriesSlot, ByLabels, ByLabels> slots;
  /// By slot; null for one that is free.
  std::vector<const Route *> routeOfSlot;
  std::vector<SeriesSlot> freeSlots;
  /// For each scan with new members, how many of its members are sorted.
  std::map<size_t, size_t> sortedMembers;
  /// By place in `held.chains`: those that the current `append` adds to.
  std::vector<PaneChain *> staging;
  /// What `rewrite` is replacing.
  SampleBuffer before;
  size_t labelBytes = 0;
  int64_t present = -maxTime, loaded = -never;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_STORAGE_H
