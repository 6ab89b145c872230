// One `asap.panes` and the coarser levels built on it (say 1m, 5m and 1h), with
// the policy for when samples are added to them.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_PANECHAIN_H
#define ASAP_TOOLS_RUNTIME_STORAGE_PANECHAIN_H

#include "tools/runtime/storage/PaneLevel.h"

namespace asap::runtime {

class PaneChain {
public:
  /// When samples are added to the panes, from laziest to most eager.
  enum class Filling {
    /// From raw samples, when a run first reads it. The next run starts afresh.
    EachRun,
    /// Backfilled once, and then updated from raw samples on each read.
    Kept,
    AtIngestion
  };

  PaneChain(LabelTable &table, Scan &scan, std::shared_ptr<Kernel> kernel,
            std::optional<StateKeys::Items> items)
      : scan(scan), kernel(std::move(kernel)),
        keys(table, scan, std::move(items)) {}

  Scan &scan;
  const std::shared_ptr<Kernel> kernel;
  StateKeys keys;
  Filling filling = Filling::EachRun;
  /// Set if a window skips its edges, and must check how many samples it lost.
  bool countsSamples = false;
  /// Finest first. The coarser levels are merged from it.
  std::vector<std::unique_ptr<PaneLevel>> levels;

  template <typename Level, typename... Arguments>
  PaneLevel *add(Arguments... arguments) {
    return levels.emplace_back(std::make_unique<Level>(*this, arguments...))
        .get();
  }

  /// The start of the oldest pane that is kept at `now`, or `never`.
  int64_t neededFrom(int64_t now) const { return levels[0]->neededFrom(now); }
  /// Raw samples after this time must be kept for `catchUp`; `never` if none.
  int64_t ingestedThrough(int64_t now) const;

  /// Call first in each run. The backfill continues through the rules' warm-up.
  void beginRun(bool isWarmUp);
  /// Queues the samples up to `filledUpTo`, and leaves later ones to `catchUp`.
  /// They must stay valid until `flush`.
  void stage(LabelId series, Samples samples);
  void flush() { levels[0]->entry().flush(); }
  /// The run at `now` is next, and samples are complete up to `loaded`.
  void advance(int64_t now, int64_t loaded);
  /// Adds the loaded raw samples that the panes lack, and returns their count.
  size_t catchUp();

private:
  /// Samples up to this time are added on arrival, later ones by `catchUp`.
  int64_t filledUpTo = never;
  int64_t present = 0, loadedUpTo = -never;
  uint64_t runs = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_PANECHAIN_H
