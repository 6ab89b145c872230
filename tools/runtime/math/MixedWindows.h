// The range functions of a window that holds native histograms, and perhaps
// floats too.

#ifndef ASAP_TOOLS_RUNTIME_MATH_MIXEDWINDOWS_H
#define ASAP_TOOLS_RUNTIME_MATH_MIXEDWINDOWS_H

#include "tools/runtime/math/RangeFunctions.h"

namespace asap::runtime {

/// Null for a measure that skips histograms.
RangeFunction::OfMixed findMixedFunction(std::string_view measure);

/// `rate` or `increase` of a window of `count` histograms and no float. `ends`
/// has its first and last sample, and between them the two around each reset.
std::optional<SampleValue> histogramRate(Samples ends, size_t count,
                                         const RangeCall &call, bool perSecond);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_MATH_MIXEDWINDOWS_H
