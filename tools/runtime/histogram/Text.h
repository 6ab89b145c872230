// Native histograms as text.

#ifndef ASAP_TOOLS_RUNTIME_HISTOGRAM_TEXT_H
#define ASAP_TOOLS_RUNTIME_HISTOGRAM_TEXT_H

#include "tools/runtime/histogram/Histogram.h"

#include <string>
#include <tl/expected.hpp>

namespace asap {

/// Reads the histogram that `text` starts with, and removes it from `text`. It
/// may be written as promtool's dump, its unit tests or OpenMetrics 2 write it:
///
///   {count:3, sum:4.5, [-0.001,0.001]:1, (1,2]:2}
///   {{schema:0 count:3 sum:4.5 buckets:[1 2]}}
///   {count:3,sum:4.5,schema:0,positive_spans:[0:2],positive_buckets:[1,2]}
tl::expected<Histogram, std::string> takeHistogram(std::string_view &text);

/// Writes the first of those, which is also its label in `count_values`.
std::string formatHistogram(const Histogram &histogram);

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_HISTOGRAM_TEXT_H
