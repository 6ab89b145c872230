// Reads the native histograms that are kept beside the states of groups.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_ODDHISTOGRAMS_H
#define ASAP_TOOLS_RUNTIME_EXEC_ODDHISTOGRAMS_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

/// `ofFloats` is `statistic` as the states give it. The result is what the
/// aggregator of that name gives for all of each group's rows.
Vector withHistograms(const Vector &ofFloats, const States &states,
                      std::string_view statistic, Semantics semantics);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_ODDHISTOGRAMS_H
