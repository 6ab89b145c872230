// The operators that read histograms, classic or native.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_HISTOGRAMS_H
#define ASAP_TOOLS_RUNTIME_EXEC_HISTOGRAMS_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

/// A quantile given one argument, and the fraction between bounds given two. A
/// classic histogram's upper bounds are in `label`.
Compute<Vector> readHistograms(Context &context, VectorNode &input,
                               const std::string &label,
                               std::vector<Formula> arguments);

using HistogramStatistic = double (*)(const Histogram &);
/// Null if no measure has this name.
HistogramStatistic findHistogramStatistic(std::string_view measure);

/// A row for each native histogram.
Compute<Vector> measureHistograms(Context &context, VectorNode &input,
                                  HistogramStatistic statistic);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_HISTOGRAMS_H
