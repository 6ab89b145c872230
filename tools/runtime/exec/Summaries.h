// The operators that build, merge and read states through a family's kernel.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_SUMMARIES_H
#define ASAP_TOOLS_RUNTIME_EXEC_SUMMARIES_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

Compute<States> summarizeWindows(Context &context, MatrixNode &input,
                                 std::shared_ptr<Kernel> kernel);

Compute<States> summarizeGroups(Context &context, VectorNode &input,
                                const Grouping &grouping,
                                std::shared_ptr<Kernel> kernel);

/// Merges the states that have the same labels, earlier windows first.
Compute<States> mergeStates(Context &context, std::vector<StatesNode *> inputs,
                            std::shared_ptr<Kernel> kernel);

/// Merges the states of each group.
Compute<States> rollUpStates(Context &context, StatesNode &input,
                             const Grouping &grouping,
                             std::shared_ptr<Kernel> kernel);

/// Takes each state of `rhs` out of the one of `lhs` that has its labels.
Compute<States> subtractStates(Context &context, StatesNode &lhs,
                               StatesNode &rhs, std::shared_ptr<Kernel> kernel);

/// Reads `statistic` from each state. `keepsName` applies to per-series ones.
Compute<Vector> readStates(Context &context, StatesNode &input,
                           std::string statistic, std::vector<double> arguments,
                           bool keepsName);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_SUMMARIES_H
