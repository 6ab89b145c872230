// Tumbling panes of one width over one scan. A pane is an array of states, so
// that one kernel call merges it for all its series.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_PANELEVEL_H
#define ASAP_TOOLS_RUNTIME_STORAGE_PANELEVEL_H

#include "tools/runtime/storage/DiskFile.h"
#include "tools/runtime/storage/StateKeys.h"

#include <set>

namespace asap::runtime {

class PaneChain;

/// A pane stays open until the present has passed its end, because a rule may
/// still record a sample there. Then it is merged into the coarser levels. So
/// part of an open pane may still be in the open panes of the finer levels.
///
/// The other window summaries are subclasses, in WindowForms.h.
class PaneLevel {
public:
  /// The times in (start, end].
  struct Span {
    int64_t start, end;
    bool empty() const { return start >= end; }
  };

  /// `finer` is the level to merge from, or null if this one takes raw samples.
  PaneLevel(PaneChain &chain, PaneLevel *finer, int64_t width);
  PaneLevel(const PaneLevel &) = delete;
  PaneLevel &operator=(const PaneLevel &) = delete;
  virtual ~PaneLevel() = default;

  PaneChain &chain;
  PaneLevel *const finer;
  const int64_t width;

  /// Whether the level is materialized, and for how long. With no `retention`,
  /// it keeps panes back to the earliest time in `reads`.
  bool stored = false;
  std::optional<int64_t> retention;
  TimeSet reads;
  /// Records one `asap.materialize` of this level; the longest retention wins.
  /// A pane moves to disk once it is past every in-memory retention.
  void store(std::optional<int64_t> keptFor, bool onDisk);

  /// The start of the oldest pane that is kept at `now`.
  int64_t keptFrom(int64_t now) const;
  /// The earliest `keptFrom` of this level and the coarser ones merged from it;
  /// `never` if none is stored.
  int64_t neededFrom(int64_t now) const;

  /// Whether the level is stored and still has every pane after `time`.
  bool holdsFrom(int64_t time) const { return stored && time >= droppedBefore; }
  /// The part of `span` that its whole panes cover, less any that were dropped.
  virtual Span wholeIn(Span span) const;
  /// The pane that holds the instant after `time`.
  virtual Span paneAfter(int64_t time) const;
  /// Whether a pane starts at every multiple of `width`.
  virtual bool keepsGrid() const { return true; }

  /// The level that samples are added to: this one, unless it is not stored and
  /// feeds just one coarser level, which can then take them directly.
  PaneLevel &entry();

  /// Queues samples for `flush`, and must be called on the finest level's
  /// `entry()`. The samples must stay valid until then.
  void stage(LabelId series, Samples samples);
  void flush();

  /// Closes the panes that end by `loaded` and before `now`, and drops those
  /// past retention, here and on the coarser levels.
  void advance(int64_t now, int64_t loaded);
  void clear();
  /// Tells the level which series were freed, since their ids may be reused.
  virtual void forget(const std::function<bool(LabelId)> &) {}

  /// Merges the panes of a span that `wholeIn` gave, oldest first, into a state
  /// for each of the chain's keys. Returns how many states it merged.
  virtual size_t mergeInto(StateArray &states, Span span);

  /// Adds to `samples` each key's sample count in the panes that start in
  /// `span`. Requires `chain.countsSamples`.
  void countIn(Span span, llvm::DenseMap<LabelId, uint64_t> &samples) const;

  size_t bytes() const;
  size_t diskBytes() const { return disk.bytes(); }

protected:
  /// Which key each slot holds. Consecutive panes mostly share one.
  struct Layout {
    /// Marks a slot whose series was freed.
    static constexpr LabelId gone = UINT32_MAX;

    LabelColumn labels;
    /// Slot `slots[i]` merges into result row `rows[i]`, or slot i into row i
    /// if `isInOrder`. Cached for this `version` of the scan.
    bool isInOrder = false;
    std::vector<size_t> slots, rows;
    uint64_t version = 0;
  };
  struct Pane {
    StateArray states;
    std::shared_ptr<Layout> layout = std::make_shared<Layout>();
    /// The samples in each slot, if the chain counts them.
    std::vector<uint64_t> counts;
    /// Set on closing: the memory it uses, and where its states are on disk.
    size_t layoutBytes = 0, stateBytes = 0;
    std::optional<DiskFile::Extent> extent;
  };
  struct OpenPane : Pane {
    explicit OpenPane(std::shared_ptr<Kernel> kernel)
        : Pane{StateArray(std::move(kernel))} {}

    llvm::DenseMap<LabelId, uint32_t> slots;
    std::vector<AsapRun> staged;
    LabelColumn stagedSeries;

    size_t slotOf(LabelId key);
    /// Merges in a pane of later samples, which is in memory.
    void absorb(const Pane &later);
  };
  using Panes = std::map<int64_t, Pane>;

  /// Takes a pane that has just closed.
  virtual void close(int64_t start, Pane pane) { keep(start, std::move(pane)); }
  /// Drops expired panes. Called when `present` or `droppedBefore` changes.
  virtual void age();

  void keep(int64_t start, Pane pane);
  /// Removes a closed pane, and gives it with its states in memory.
  Pane take(Panes::iterator at);
  void drop(Panes::iterator at);

  /// Merges or subtracts `pane`, and returns its number of states. `rows` is
  /// the index of the keys' rows, made when it is first needed.
  size_t apply(StateArray &states, const Pane &pane, const LabelIndex *&rows,
               bool subtracts = false);
  /// Merges the open panes in `span`, of this level and the finer ones.
  size_t mergeOpen(StateArray &states, Span span, const LabelIndex *&rows);

  /// How much time a new pane covers.
  int64_t length;
  /// Keyed by start time. A pane with no samples is left out.
  std::map<int64_t, OpenPane> open;
  Panes closed;
  /// `keptFrom` and `neededFrom` as of the present.
  int64_t present = 0, droppedBefore = -never, unneededBefore = -never;

private:
  OpenPane &openPane(int64_t start);
  void findRows(Layout &layout, const LabelIndex *&rows);
  void moveToDisk();

  std::vector<PaneLevel *> coarser;
  std::vector<OpenPane *> toFlush;
  size_t closedBytes = 0;

  DiskFile disk;
  bool usesDisk = false;
  /// How long a closed pane stays in memory before it moves to disk, and the
  /// start times of the panes that have yet to move.
  int64_t inMemoryFor = 0;
  std::set<int64_t> inMemory;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_PANELEVEL_H
