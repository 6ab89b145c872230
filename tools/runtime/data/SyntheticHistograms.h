// Native histograms for synthetic data, made from a counter's values.

#ifndef ASAP_TOOLS_RUNTIME_DATA_SYNTHETICHISTOGRAMS_H
#define ASAP_TOOLS_RUNTIME_DATA_SYNTHETICHISTOGRAMS_H

#include "tools/runtime/data/SampleSource.h"

#include <set>

namespace asap {

/// About `observations` latencies, which gather around bucket `peak`. No count
/// falls as `observations` grows.
Histogram syntheticHistogram(double observations, int32_t schema, int32_t peak);

/// `source`, with each float of these metrics replaced by such a histogram.
std::unique_ptr<SampleSource>
withHistograms(std::unique_ptr<SampleSource> source,
               const std::set<std::string> &metrics);

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_DATA_SYNTHETICHISTOGRAMS_H
