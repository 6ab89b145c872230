// The loop of a replay: load what the next runs need, run them, drop the rest.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_REPLAY_H
#define ASAP_TOOLS_RUNTIME_REPLAY_REPLAY_H

#include "tools/runtime/exec/Program.h"

#include <set>

namespace asap::runtime {

/// Throws `ReplayError`. An alert whose first run in the warm-up fails still
/// has the state of earlier runs. It is then added to `fullyWarmed`, nothing is
/// observed or returned, and the caller must run again.
std::optional<Statistics> run(const std::shared_ptr<const Program> &program,
                              const SampleSource &source,
                              const Schedule &schedule,
                              const Observer &observer,
                              std::set<size_t> &fullyWarmed);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_REPLAY_H
