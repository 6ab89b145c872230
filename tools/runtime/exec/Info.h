// PromQL's `info`, which copies labels from the series that describe a target.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_INFO_H
#define ASAP_TOOLS_RUNTIME_EXEC_INFO_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

struct InfoMatcher {
  std::string label;
  LabelTest test;
};

/// `info` is a selector of the series that meet all of `matchers`.
Compute<Vector> addInfo(Context &context, VectorNode &input, VectorNode &info,
                        const std::vector<InfoMatcher> &matchers);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_INFO_H
