// A dump lists a histogram's buckets, but not whether they are exponential or
// custom. Where one sample fits both, the metric's other samples decide.

#ifndef ASAP_TOOLS_RUNTIME_DATA_DUMPEDHISTOGRAMS_H
#define ASAP_TOOLS_RUNTIME_DATA_DUMPEDHISTOGRAMS_H

#include "tools/runtime/data/MemorySource.h"

#include <optional>

namespace asap {

/// Returns a series for which nothing decides, if there is one.
std::optional<size_t> settleDumpedLayouts(MemorySource &source);

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_DATA_DUMPEDHISTOGRAMS_H
