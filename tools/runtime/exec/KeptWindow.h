// Keeps each series' state of a window from one evaluation to the next. It adds
// the samples that have entered the window, and subtracts those that have left.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_KEPTWINDOW_H
#define ASAP_TOOLS_RUNTIME_EXEC_KEPTWINDOW_H

#include "tools/runtime/exec/ScanWindow.h"

namespace asap::runtime {

/// The kernel's family must subtract exactly. Evaluations may come in any
/// order. A series starts again if the samples that its state took in are no
/// longer all stored, or if others have arrived among them.
Compute<States> keepWindow(Context &context, const ScanWindow &window,
                           std::shared_ptr<Kernel> kernel);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_KEPTWINDOW_H
