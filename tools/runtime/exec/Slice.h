// Picks states by their labels.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_SLICE_H
#define ASAP_TOOLS_RUNTIME_EXEC_SLICE_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

Compute<States> sliceStates(Context &context, StatesNode &input, LabelTest test,
                            std::shared_ptr<Kernel> kernel);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_SLICE_H
