// The states of a window over a scan: which row each series and each slot of a
// stored pane goes into.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_WINDOWROWS_H
#define ASAP_TOOLS_RUNTIME_EXEC_WINDOWROWS_H

#include "tools/runtime/exec/ScanReader.h"
#include "tools/runtime/storage/PaneChain.h"

namespace asap::runtime {

/// Stops the replay if a group has more than `most` distinct items.
void checkItemCounts(const LabelTable &table, const Groups &groups,
                     const LabelColumn &items, double most);

/// A row is a series, or a group if the family takes series as items.
class WindowRows {
public:
  WindowRows(Context &context, ChainPtr chain);

  /// Call first in each evaluation. Throws `NotCovered`.
  void open(Span span);
  const ScanReader &series() const { return reader; }
  const LabelColumn &labels() const {
    return groups ? groups->labels : reader.labels();
  }
  /// Each row's key in `chain`, which must have a pane.
  const std::vector<StateKey> &keysIn(const PaneChain &chain);

  /// Both add to `states`, which has one for each row. Keys of the pane that
  /// have no row are left out.
  void addPane(StateArray &states, const PaneChain &chain, PanePart part);
  void addRaw(StateArray &states, Span span);

  void addOddSamples(const PaneChain &chain, Span span);
  /// Those that `addRaw` and `addOddSamples` have met since `open`.
  std::vector<OddWeight> oddWeights() const;

private:
  /// Slot `slots[i]` of a pane merges into row `rows[i]`, or slot i into row i
  /// if `isInOrder`.
  struct Placement {
    std::weak_ptr<const Layout> layout;
    size_t keyCount = SIZE_MAX;
    bool isInOrder = false;
    std::vector<size_t> slots, rows;
  };

  void listItems();
  size_t rowOf(size_t member) const {
    return groups ? groups->ofRow[member] : member;
  }
  const Placement &place(const PaneChain &chain, const Cow<Layout> &layout);

  Context &context;
  ChainPtr spec;
  ScanReader reader;
  uint64_t version = 0;

  /// These are set if the family takes items, and have an entry for each
  /// series.
  std::optional<LabelMap> toGroups, toItems;
  std::optional<Groups> groups;
  std::vector<SeriesItem> items;

  /// These are made when they are first needed.
  std::vector<StateKey> keys;
  const ChainSpec *chainOfKeys = nullptr;
  llvm::DenseMap<StateKey, uint32_t> rowOfKey;
  llvm::DenseMap<uint64_t, Placement> placements;
  size_t placementsInUse = 0;

  OddSamples oddSamples;
  SampleBuffer room;
  std::vector<AsapRun> runs;
  std::vector<SeriesItem> itemsOfRuns;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_WINDOWROWS_H
