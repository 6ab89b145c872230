// Measures the CPU time of a family's operations.

#ifndef ASAP_TOOLS_FAMILIES_TIMING_H
#define ASAP_TOOLS_FAMILIES_TIMING_H

#include "tools/families/Subject.h"

namespace asap::trials {

// Each function gives nanoseconds, as the least of several timings. A timing
// repeats the operation until the cost of reading the clock is negligible.

/// The time per row to add all rows to a new state in one batch.
double timeUpdate(const Subject &subject, const Dataset &data);
/// The time to merge the state of the later half of the rows into that of the
/// earlier.
double timeMerge(const Subject &subject, const Dataset &data);
double timeEstimate(const StateArray &state, const Oracle &oracle,
                    const Probe &probe);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_TIMING_H
