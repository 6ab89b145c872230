// The window summaries other than tumbling panes.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_WINDOWFORMS_H
#define ASAP_TOOLS_RUNTIME_STORAGE_WINDOWFORMS_H

#include "tools/runtime/storage/PaneLevel.h"

namespace asap::runtime {

/// Overlapping panes of `windowLength`, one starting every `slide`.
class SlidingWindows final : public PaneLevel {
public:
  SlidingWindows(PaneChain &chain, int64_t slide, int64_t windowLength)
      : PaneLevel(chain, nullptr, slide) {
    length = windowLength;
  }

  /// All of `span` or none, since a family that needs them may not merge.
  Span wholeIn(Span span) const override;
  size_t mergeInto(StateArray &states, Span span) override;
};

/// Prefix sums: each closed pane holds every sample up to its end, so a window
/// is the total at its end minus the total at its start.
class RunningTotals final : public PaneLevel {
public:
  RunningTotals(PaneChain &chain, PaneLevel *finer)
      : PaneLevel(chain, finer, finer->width) {}

  void forget(const std::function<bool(LabelId)> &isGone) override;
  size_t mergeInto(StateArray &states, Span span) override;

private:
  void close(int64_t start, Pane pane) override;
  void age() override;
  /// Null if there are no samples up to `time`.
  const Pane *totalAt(int64_t time) const;
};

/// Closed panes merge into buckets that double in width as they age. The bounds
/// depend only on the present, so every series has the same ones.
class ExponentialHistogram final : public PaneLevel {
public:
  ExponentialHistogram(PaneChain &chain, PaneLevel *finer, int64_t perSize)
      : PaneLevel(chain, finer, finer->width), perSize(perSize) {}

  Span wholeIn(Span span) const override;
  Span paneAfter(int64_t time) const override;
  bool keepsGrid() const override { return false; }

private:
  void close(int64_t start, Pane pane) override;
  void age() override;
  /// Merges `later` into the closed pane `earlier`.
  void join(Panes::iterator earlier, const Pane &later);

  int64_t perSize;
  /// Buckets change only when the present passes a multiple of `width`.
  int64_t joinedAt = -never;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_WINDOWFORMS_H
