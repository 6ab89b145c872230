// Reads `rate` and `increase` of native histograms from a window's ends and
// the resets between them.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_HISTOGRAMENDS_H
#define ASAP_TOOLS_RUNTIME_EXEC_HISTOGRAMENDS_H

#include "tools/runtime/storage/Series.h"

namespace asap::runtime {

/// Fills `outline` with the samples of `window` that `histogramRate` needs.
/// False if it holds a float, or if reading it all is as quick.
bool outlineHistograms(const SeriesView &series, Positions window,
                       SampleBuffer &outline);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_HISTOGRAMENDS_H
