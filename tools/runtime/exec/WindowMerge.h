// Builds the state of a window from the fewest panes, and from raw samples
// where no pane that is still kept fits.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_WINDOWMERGE_H
#define ASAP_TOOLS_RUNTIME_EXEC_WINDOWMERGE_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

struct ChainLevel {
  ChainPtr chain;
  size_t index;
  const LevelSpec &spec() const { return chain->levels[index]; }
};

/// The window (t - offset - length, t - offset] of a scan.
struct PaneWindow {
  /// One or more, finest first. Their chains differ at most in their levels and
  /// in when they are filled.
  std::vector<ChainLevel> levels;
  int64_t length, offset;
  /// If above 0, the window's edges are skipped, and the replay stops if they
  /// hold more than that share of the samples.
  double omits;
  /// Whether it includes its start too, as in Prometheus 2.
  bool isClosed = false;
};

Compute<States> mergeWindow(Context &context, const PaneWindow &window);
Pass readPanes(PaneWindow window);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_WINDOWMERGE_H
