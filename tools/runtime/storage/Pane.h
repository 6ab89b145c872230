// The states of all the series of a scan over one stretch of time. They are one
// array, so that one kernel call merges them all.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_PANE_H
#define ASAP_TOOLS_RUNTIME_STORAGE_PANE_H

#include "tools/runtime/storage/DiskFile.h"
#include "tools/runtime/storage/StateKeys.h"

namespace asap::runtime {

/// Which key each slot holds. Consecutive panes mostly share one.
struct Layout {
  /// Keys are only ever added, so this and their number identify them.
  uint64_t id = uniqueNumber();
  std::vector<StateKey> keys;
};

struct Pane {
  explicit Pane(const std::shared_ptr<Kernel> &kernel)
      : kernel(kernel), states(kernel) {}
  Pane(const Pane &other);
  Pane(Pane &&) = default;

  std::shared_ptr<Kernel> kernel;
  /// Empty if they are on disk, at `extent`.
  StateArray states;
  std::shared_ptr<const DiskFile::Extent> extent;
  Cow<Layout> layout = Cow<Layout>::make();
  /// The samples in each slot, if the chain counts them.
  std::vector<uint64_t> counts;
  /// Set on closing: the memory it uses.
  size_t layoutBytes = 0, stateBytes = 0;

  /// The states, which are read into `room` if they are on disk.
  const StateArray &load(std::optional<StateArray> &room) const {
    return extent ? room.emplace(extent->read(kernel)) : states;
  }
};

/// A pane that still takes samples, or other panes.
struct OpenPane : Pane {
  using Pane::Pane;

  llvm::DenseMap<StateKey, uint32_t> slots;
  std::vector<AsapRun> staged;
  std::vector<SeriesItem> stagedSeries;

  size_t slotOf(StateKey key);
  /// Merges in a pane of later samples. With `live`, only the keys it has.
  void absorb(const Pane &later, const StateKeys *live = nullptr);
};

/// Makes `to[toSlot]` a copy of `from[fromSlot]`.
void copyState(StateArray &to, size_t toSlot, const StateArray &from,
               size_t fromSlot);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_PANE_H
