// Makes up the times at which a workload is evaluated, and awkward data for it.

#ifndef ASAP_TEST_TOOLS_EQUIVALENCE_RANDOMDATA_H
#define ASAP_TEST_TOOLS_EQUIVALENCE_RANDOMDATA_H

#include "test/tools/equivalence/Random.h"
#include "tools/runtime/Runtime.h"
#include "tools/runtime/data/MemorySource.h"

namespace asap::test {

/// The queries' own cadences, and then instants on, beside and off the edges of
/// panes. Both pass midnight, where the panes of every level end.
std::vector<runtime::Schedule> makeSchedules(mlir::ModuleOp workload,
                                             Random &random);

/// A few series for each metric that the lowered `workload` reads, with
/// thousands of samples each, or hundreds if some are native histograms. They
/// keep the sources' promises and no other fact.
tl::expected<MemorySource, std::string>
makeRandomData(mlir::ModuleOp workload,
               std::span<const runtime::Schedule> schedules, int64_t samples,
               Random &random);

} // namespace asap::test

#endif // ASAP_TEST_TOOLS_EQUIVALENCE_RANDOMDATA_H
