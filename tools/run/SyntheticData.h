// Generates the data of `--synthetic` from a workload's facts.

#ifndef ASAP_TOOLS_RUN_SYNTHETICDATA_H
#define ASAP_TOOLS_RUN_SYNTHETICDATA_H

#include "dialects/pre/Duration.h"
#include "tools/runtime/Runtime.h"

namespace asap::run {

/// How long before the start the rules begin. Generated data has no beginning,
/// and a month of warm-up would take far longer than the replay.
inline constexpr int64_t syntheticWarmUp = msPerDay;

/// Enough history for every window of the schedule. Refuses a workload whose
/// windows would not fit in this machine's memory.
tl::expected<std::unique_ptr<SampleSource>, std::string>
synthesize(mlir::ModuleOp module, const runtime::Schedule &schedule,
           uint64_t seed);

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_SYNTHETICDATA_H
