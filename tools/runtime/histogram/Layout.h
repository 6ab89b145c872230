// Brings two histograms to the same schema, zero threshold and bounds.

#ifndef ASAP_TOOLS_RUNTIME_HISTOGRAM_LAYOUT_H
#define ASAP_TOOLS_RUNTIME_HISTOGRAM_LAYOUT_H

#include "dialects/catalog/Semantics.h"
#include "tools/runtime/histogram/Histogram.h"

namespace asap {

/// Fills in what a partial layout lacks from the other's. It moves no count.
void completeLayouts(Histogram &a, Histogram &b);

/// Merges buckets until the layouts are equal. Returns false if they cannot be.
bool alignLayouts(Histogram &a, Histogram &b, Semantics semantics);

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_HISTOGRAM_LAYOUT_H
