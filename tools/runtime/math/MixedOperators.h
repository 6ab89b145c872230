// PromQL's binary operators, where an operand is a native histogram.

#ifndef ASAP_TOOLS_RUNTIME_MATH_MIXEDOPERATORS_H
#define ASAP_TOOLS_RUNTIME_MATH_MIXEDOPERATORS_H

#include "dialects/catalog/Semantics.h"
#include "tools/runtime/math/SampleValue.h"

#include <optional>

namespace asap::runtime {

/// At least one operand is a histogram. Gives nothing where the operator has no
/// meaning, and 1 or 0 for a comparison.
using MixedOperator = std::optional<SampleValue> (*)(const SampleValue &,
                                                     const SampleValue &,
                                                     Semantics);

/// Takes the IR's name of any operator, such as `add` or `trim_upper`.
MixedOperator findMixedOperator(std::string_view name);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_MATH_MIXEDOPERATORS_H
