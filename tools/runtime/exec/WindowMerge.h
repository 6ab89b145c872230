// Builds the state of a window from the fewest panes, and from raw samples
// where no pane that is still kept fits.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_WINDOWMERGE_H
#define ASAP_TOOLS_RUNTIME_EXEC_WINDOWMERGE_H

#include "tools/runtime/exec/Node.h"
#include "tools/runtime/storage/PaneLevel.h"

namespace asap::runtime {

/// The window (t - offset - length, t - offset] of `scan`, from one or more of
/// its `levels`, finest first. If `omits` > 0, the window's edges are skipped,
/// and the replay stops if they hold more than that share of the samples.
Timed<States> mergeWindow(Context &context, Scan &scan,
                          const std::vector<PaneLevel *> &levels,
                          int64_t length, int64_t offset, double omits);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_WINDOWMERGE_H
