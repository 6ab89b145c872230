// The current series of each group in order of value, which are sorted once for
// all the quantiles and rankings that read them.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_POPULATIONS_H
#define ASAP_TOOLS_RUNTIME_EXEC_POPULATIONS_H

#include "tools/runtime/exec/Rows.h"

namespace asap::runtime {

struct Population {
  Shared<Vector> rows;
  LabelColumn groups;
  /// Each group's rows, greatest first and NaN last.
  std::vector<std::vector<uint32_t>> members;
};
using PopulationNode = NodeOf<Population>;

/// Only the first `ordered` members of each group are put in order.
Compute<Population> orderGroups(Context &context, VectorNode &input,
                                const Grouping &grouping, size_t ordered);

Compute<Vector> greatestOf(PopulationNode &population, size_t count);
Compute<Vector> quantileOf(PopulationNode &population, double q);
/// The population's input rows, in their original order.
Compute<Vector> rowsOf(PopulationNode &population);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_POPULATIONS_H
