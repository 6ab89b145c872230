// Works out how long before the start each rule must run, for the replay to
// give what it would if all rules had run all along.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_WARMUP_H
#define ASAP_TOOLS_RUNTIME_REPLAY_WARMUP_H

#include "tools/runtime/replay/Agenda.h"
#include "tools/runtime/replay/History.h"

#include <set>

namespace asap::runtime {

/// Sets the agenda's warm-ups, none before `since`, and returns what is then
/// read. An alert in `fullyWarmed` that needs a warm-up starts at `since`.
Reads warmUp(const Program &program, Agenda &agenda, const History &history,
             int64_t since, const std::set<size_t> &fullyWarmed = {});

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_WARMUP_H
