// The levels of panes that one `ChainSpec` describes, and how far samples have
// been added to them.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_PANECHAIN_H
#define ASAP_TOOLS_RUNTIME_STORAGE_PANECHAIN_H

#include "tools/runtime/storage/PaneLevel.h"
#include "tools/runtime/storage/Snapshot.h"

namespace asap::runtime {

class PaneChain {
public:
  /// With `takesArrivals`, samples go in by `stage` until a run says otherwise.
  PaneChain(ChainPtr described, bool takesArrivals, std::string directory);
  PaneChain(const PaneChain &other);
  PaneChain &operator=(const PaneChain &) = delete;

  const ChainPtr spec;
  const std::string directory;
  StateKeys keys;
  OddSamples oddSamples;

  const PaneLevel &level(size_t index) const { return *levels[index]; }
  /// The panes hold every sample up to this time, and no later one.
  int64_t filledUpTo() const { return filled; }

  /// Sets the times that each level is read at. Panes that were dropped and are
  /// now needed are rebuilt by `catchUp`.
  void setReads(const std::vector<TimeSet> &reads);
  /// The start of the oldest pane that is kept at `now`, or `never`.
  int64_t neededFrom(int64_t now) const { return levels[0]->neededFrom(now); }
  /// Raw samples after this time must be kept for `catchUp`; `never` if none.
  int64_t ingestedThrough(int64_t now) const;

  /// Call first in each run of a replay. The backfill continues through the
  /// rules' warm-up.
  void beginRun(bool isWarmUp);
  /// Queues the floats up to `filledUpTo`, and leaves later ones to `catchUp`.
  /// They must stay valid until `flush`.
  void stage(uint64_t serial, Samples samples);
  void flush() { levels[0]->entry().flush(); }
  /// The run at `now` is next, and samples are complete up to `loaded`.
  void advance(int64_t now, int64_t loaded);
  /// Adds the raw samples of `scan` up to `time`, and returns their count.
  size_t catchUp(const Snapshot &held, const Scan &scan, int64_t time);
  /// Drops every pane that may hold a sample at `time` or later.
  void rewind(int64_t time);

  size_t bytes() const;
  size_t diskBytes() const;

private:
  void link();
  void stageFloats(uint64_t serial, Samples samples);

  std::vector<std::unique_ptr<PaneLevel>> levels;
  int64_t filled;
  int64_t present = -maxTime, loadedUpTo = -never;
  uint64_t runs = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_PANECHAIN_H
