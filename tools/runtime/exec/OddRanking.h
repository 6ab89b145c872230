// Reads a top-k from states that had odd weights set aside.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_ODDRANKING_H
#define ASAP_TOOLS_RUNTIME_EXEC_ODDRANKING_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

/// Each item's score is its estimate plus its odd weights. As in `topk`, +Inf
/// ranks first and NaN last.
Vector rankWithOddWeights(LabelTable &table, const States &rows, double k);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_ODDRANKING_H
