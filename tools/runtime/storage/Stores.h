// Describes the stores that a program reads, and the times at which it reads
// them. A store's key says what it computes, so programs can share it.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_STORES_H
#define ASAP_TOOLS_RUNTIME_STORAGE_STORES_H

#include "plugins/host/StateArray.h"
#include "tools/runtime/storage/OddWeights.h"
#include "tools/runtime/storage/TimeSet.h"

#include <map>

namespace asap::runtime {

using LabelTest = std::function<bool(const LabelSet &)>;

/// The series that one selector matches.
struct ScanSpec {
  /// With no `metric`, the scan tests the series of every metric. `test` is the
  /// conjunction of `terms`, which are its conditions as text.
  ScanSpec(std::optional<std::string> name, std::vector<std::string> conditions,
           LabelTest conjunction);

  /// Whether this has the metric of `narrower`, and only terms that it has.
  bool includes(const ScanSpec &narrower) const;

  std::optional<std::string> metric;
  std::vector<std::string> terms;
  LabelTest test;
  std::string key;
};
using ScanPtr = std::shared_ptr<const ScanSpec>;

/// One level of panes.
struct LevelSpec {
  enum class Form { Tumbling, Sliding, RunningTotals, ExponentialHistogram };

  Form form;
  /// The level to merge from, unless this one takes raw samples.
  std::optional<size_t> finer;
  /// Panes start `width` apart, and a new one covers `length`.
  int64_t width, length;
  /// For an exponential histogram, the buckets of each size.
  int64_t perSize = 0;

  /// Whether the level is materialized, and for how long. With no `retention`,
  /// it keeps panes back to the earliest time that is read.
  bool stored = false;
  std::optional<int64_t> retention;
  /// With `usesDisk`, a closed pane moves to disk after `inMemoryFor`.
  bool usesDisk = false;
  int64_t inMemoryFor = 0;

  /// Records one `asap.materialize` of this level; the longest retention wins.
  void store(std::optional<int64_t> keptFor, bool onDisk);
};

/// How series update a family that takes them as items.
struct ItemSpec {
  Grouping group, item;
  /// Whether each sample has weight 1. Otherwise its value is its weight.
  bool counts;
  /// If set, all series update a single state, whose key has no labels.
  bool holdsAllGroups;
  double maxItems;
  OddWeightTest isOdd;
};

/// One `asap.panes` and the coarser levels built on it (say 1m, 5m and 1h).
struct ChainSpec {
  /// When a replay adds samples to the panes, from laziest to most eager.
  enum class Filling {
    /// From raw samples, when a run first reads it. The next run starts afresh.
    EachRun,
    /// Backfilled once, and then updated from raw samples before each read.
    Kept,
    AtIngestion
  };

  ScanPtr scan;
  std::shared_ptr<Kernel> kernel;
  /// Without it, each series has a state of its own.
  std::optional<ItemSpec> items;
  /// The family, update and grouping, as text.
  std::string computes;
  Filling filling = Filling::EachRun;
  /// Set if a window skips its edges, and must check how many samples it lost.
  bool countsSamples = false;
  /// The first takes raw samples, and each other follows its finer one.
  std::vector<LevelSpec> levels;
  std::string key;

  /// Sets `key` from all the rest.
  void finish();
};
using ChainPtr = std::shared_ptr<const ChainSpec>;

/// What a source promises of its values.
struct ValueRange {
  double least, greatest;
};

/// What one or more programs need a storage to hold. Stores are listed by key.
struct Needs {
  struct OfScan {
    ScanPtr spec;
    /// The times that windows read as raw samples, and those that they read
    /// either so or from panes.
    TimeSet rawReads, allReads;
    /// Whether counter windows read it, which makes it list its resets.
    bool listsResets = false;
  };
  struct OfChain {
    ChainPtr spec;
    /// The times that are read of each level.
    std::vector<TimeSet> reads;
  };

  /// Each adds the store if it is new.
  OfScan &of(const ScanPtr &scan);
  OfChain &of(const ChainPtr &chain);

  std::map<std::string, OfScan, std::less<>> scans;
  std::map<std::string, OfChain, std::less<>> chains;
  /// By metric.
  std::map<std::string, ValueRange, std::less<>> promises;
  /// A series with no sample for this long has stopped.
  int64_t lookback = 0;
  /// No run is later than this. It matters to windows at fixed times.
  int64_t lastRun = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_STORES_H
