// Exact statistics of each series' window, and of groups of series.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_AGGREGATES_H
#define ASAP_TOOLS_RUNTIME_EXEC_AGGREGATES_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

Compute<Vector> overTime(Context &context, MatrixNode &input,
                         RangeFunction function, std::vector<Formula> arguments,
                         bool keepsName);

/// Aggregates by a parameterless measure, such as `sum`.
using AcrossSeries = Compute<Vector> (*)(Context &, VectorNode &,
                                         const Grouping &);
/// Null if no measure has this name.
AcrossSeries findAcrossSeries(std::string_view measure);

/// The sum that `dialects/pre/Rollups.h` describes.
Compute<Vector> rollUpSums(Context &context, VectorNode &input,
                           const Grouping &grouping);

Compute<Vector> quantileAcross(Context &context, VectorNode &input,
                               const Grouping &grouping, Formula q);

/// Counts the series that have each value, which it writes in `label`.
Compute<Vector> countValues(Context &context, VectorNode &input,
                            Grouping grouping, const std::string &label);

LabelMap mapToGroups(Context &context, const Grouping &grouping);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_AGGREGATES_H
