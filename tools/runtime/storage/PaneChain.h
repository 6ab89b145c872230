// The levels of panes that are built from one scan in one way, and when samples
// go into them.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_PANECHAIN_H
#define ASAP_TOOLS_RUNTIME_STORAGE_PANECHAIN_H

#include "tools/runtime/storage/PaneLevel.h"

namespace asap::runtime {

class PaneChain {
public:
  /// Each is more eager than the one before.
  enum class Filling {
    /// From raw samples, when a run first reads it. The next run starts afresh.
    EachRun,
    /// Backfilled, and then brought up to date from raw samples when it is
    /// read.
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
  /// A window that omits samples must know how many.
  bool countsSamples = false;
  /// The first is the finest, which the others are merged from.
  std::vector<std::unique_ptr<PaneLevel>> levels;

  template <typename Level, typename... Arguments>
  PaneLevel *add(Arguments... arguments) {
    return levels.emplace_back(std::make_unique<Level>(*this, arguments...))
        .get();
  }

  /// The start of the oldest pane that is kept at `now`, or `never`.
  int64_t neededFrom(int64_t now) const { return levels[0]->neededFrom(now); }
  /// It has yet to take in the raw samples after this.
  int64_t owedAfter(int64_t now) const;

  /// Comes before anything else is done for a run. The backfill lasts through
  /// the rules' warm-up.
  void beginRun(bool isWarmUp);
  /// Takes what is due to it of new samples, which must stay valid until
  /// `flush`.
  void stage(LabelId series, Samples samples);
  void flush() { levels[0]->entry().flush(); }
  /// The run at `now` is next, and samples are complete up to `loaded`.
  void advance(int64_t now, int64_t loaded);
  /// Takes in the raw samples that it has yet to, and returns their number.
  size_t catchUp();

private:
  /// Samples up to this go in as they arrive, and later ones when it is read.
  int64_t filledUpTo = never;
  int64_t present = 0, loadedUpTo = -never;
  uint64_t runs = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_PANECHAIN_H
