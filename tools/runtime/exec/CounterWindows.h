// Measures of each series' window that read only its ends and its resets, in a
// time that does not depend on the window's length.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_COUNTERWINDOWS_H
#define ASAP_TOOLS_RUNTIME_EXEC_COUNTERWINDOWS_H

#include "tools/runtime/exec/ScanWindow.h"
#include "tools/runtime/exec/metricsql/RollupFunctions.h"
#include "tools/runtime/exec/metricsql/Steps.h"

namespace asap::runtime {

/// One of PromQL's measures.
Compute<Vector> measureEnds(Context &context, const ScanWindow &window,
                            const std::string &measure, bool keepsName);

/// One of MetricsQL's, as `rollUp` gives it over `gatherWindows`. `reach` is
/// how far back each step reads, and `length` is its own window, in seconds.
Compute<Vector> rollUpEnds(Context &context, const ScanWindow &reach,
                           Steps steps, RollupFunction function,
                           Formula length);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_COUNTERWINDOWS_H
