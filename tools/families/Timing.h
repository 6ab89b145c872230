// Measures the CPU time of a family's operations.

#ifndef ASAP_TOOLS_FAMILIES_TIMING_H
#define ASAP_TOOLS_FAMILIES_TIMING_H

#include "tools/families/Subject.h"

namespace asap::trials {

// Each gives nanoseconds: the least of several timings, each of as many
// repeats as outlast the clock's own cost.

/// For each row, when a new state takes all in one batch.
double timeUpdate(const Subject &subject, const Dataset &data);
/// To merge the state of the later half of the rows into that of the earlier.
double timeMerge(const Subject &subject, const Dataset &data);
double timeEstimate(const StateArray &state, const Oracle &oracle,
                    const Probe &probe);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_TIMING_H
