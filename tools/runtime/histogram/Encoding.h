// Packs the consecutive histograms of a series into bytes. A layout is written
// only when it changes, and a whole count as its distance from the one before.

#ifndef ASAP_TOOLS_RUNTIME_HISTOGRAM_ENCODING_H
#define ASAP_TOOLS_RUNTIME_HISTOGRAM_ENCODING_H

#include "tools/runtime/histogram/Histogram.h"

#include <span>
#include <string>

namespace asap {

/// A null pointer, which stands for a float sample, takes one byte.
std::string encodeHistograms(std::span<const HistogramPtr> histograms);

/// Gives back exactly what was encoded. Throws `std::runtime_error` if the
/// bytes are damaged.
std::vector<HistogramPtr> decodeHistograms(std::string_view bytes);

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_HISTOGRAM_ENCODING_H
