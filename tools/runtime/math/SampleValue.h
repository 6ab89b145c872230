// The value of one sample: a float, or a native histogram.

#ifndef ASAP_TOOLS_RUNTIME_MATH_SAMPLEVALUE_H
#define ASAP_TOOLS_RUNTIME_MATH_SAMPLEVALUE_H

#include "tools/runtime/data/SampleSource.h"

namespace asap::runtime {

struct SampleValue {
  SampleValue(double value, HistogramPtr histogram = nullptr)
      : value(value), histogram(std::move(histogram)) {}
  SampleValue(Histogram histogram)
      : SampleValue(histogramMarker(), shareHistogram(std::move(histogram))) {}

  double value;
  /// Null for a float.
  HistogramPtr histogram;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_MATH_SAMPLEVALUE_H
