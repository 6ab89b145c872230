// Measures the metrics in OpenMetrics files.

#ifndef ASAP_TOOLS_FACTS_FILEFACTS_H
#define ASAP_TOOLS_FACTS_FILEFACTS_H

#include "tools/facts/Facts.h"
#include "tools/runtime/data/OpenMetrics.h"

namespace asap::facts {

/// Measures the wanted metrics that have samples, or all if `wanted` is null.
/// Series and labels are counted at the time when a metric has the most series.
std::vector<Source> measureFiles(const LoadedData &data,
                                 const std::optional<Wanted> &wanted);

} // namespace asap::facts

#endif // ASAP_TOOLS_FACTS_FILEFACTS_H
