// Tumbling panes of one width over one scan.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_PANELEVEL_H
#define ASAP_TOOLS_RUNTIME_STORAGE_PANELEVEL_H

#include "tools/runtime/storage/Pane.h"

#include <set>

namespace asap::runtime {

class PaneChain;

/// A pane that makes up part of a window.
struct PanePart {
  const Pane *pane;
  bool subtracts = false;
};

/// A pane stays open until the present has passed its end, because a rule may
/// still record a sample there. Then it is merged into the coarser levels. So
/// part of an open pane may still be in the open panes of the finer levels.
///
/// The other window summaries are subclasses, in WindowForms.h.
class PaneLevel {
public:
  PaneLevel(PaneChain &chain, const LevelSpec &spec)
      : spec(spec), width(spec.width), chain(&chain) {}
  virtual ~PaneLevel() = default;
  /// The copy shares each pane until one of the two changes it.
  virtual std::unique_ptr<PaneLevel> clone() const {
    return std::make_unique<PaneLevel>(*this);
  }

  const LevelSpec &spec;
  const int64_t width;

  /// Whether the level is stored and still has every pane after `time`.
  bool holdsFrom(int64_t time) const {
    return spec.stored && time >= droppedBefore;
  }
  /// The part of `span` that its whole panes cover, less any that were dropped.
  virtual Span wholeIn(Span span) const;
  /// The pane that holds the instant after `time`.
  virtual Span paneAfter(int64_t time) const;
  /// Appends the panes of a span that `wholeIn` gave, oldest first.
  virtual void list(Span span, std::vector<PanePart> &parts) const;

  size_t bytes() const;
  size_t diskBytes() const { return disk ? disk->bytes() : 0; }

protected:
  using Panes = std::map<int64_t, Cow<Pane>>;

  /// Takes a pane that has just closed.
  virtual void close(int64_t start, Pane pane) { keep(start, std::move(pane)); }
  /// Drops expired panes. Called when `present` or `droppedBefore` changes.
  virtual void age();

  void keep(int64_t start, Pane pane);
  /// Removes a closed pane, and gives it.
  Cow<Pane> take(Panes::iterator at);
  /// Appends the open panes in `span`, of this level and the finer ones.
  void listOpen(Span span, std::vector<PanePart> &parts) const;

  PaneChain *chain;
  /// Keyed by start time. A pane with no samples is left out.
  std::map<int64_t, Cow<OpenPane>> open;
  Panes closed;
  /// `keptFrom` and `neededFrom` as of the present.
  int64_t present = 0, droppedBefore = -never, unneededBefore = -never;

private:
  friend PaneChain;

  /// The start of the oldest pane that is kept at `now`.
  int64_t keptFrom(int64_t now) const;
  /// The earliest `keptFrom` of this level and the coarser ones merged from it;
  /// `never` if none is stored.
  int64_t neededFrom(int64_t now) const;
  /// The level that samples are added to: this one, unless it is not stored and
  /// feeds just one coarser level, which can then take them directly.
  PaneLevel &entry();

  /// Queues float samples for `flush`. They must stay valid until then.
  void stage(uint64_t serial, Samples samples);
  void flush();
  /// Closes the panes that end by `loaded` and before `now`, and drops those
  /// past retention, here and on the coarser levels.
  void advance(int64_t now, int64_t loaded);
  /// Drops the panes that start at or after `time`.
  void dropFrom(int64_t time);

  OpenPane &openPane(int64_t start);
  void moveToDisk();

  TimeSet reads;
  std::vector<PaneLevel *> coarser;
  std::vector<OpenPane *> toFlush;
  size_t closedBytes = 0;
  std::shared_ptr<DiskFile> disk;
  /// The start times of the closed panes that have yet to move to disk.
  std::set<int64_t> inMemory;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_PANELEVEL_H
