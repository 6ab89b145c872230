// An evaluation's alerts as numbers, so that they compare as its values do.

#ifndef ASAP_TOOLS_CHECK_ALERTSTATES_H
#define ASAP_TOOLS_CHECK_ALERTSTATES_H

#include "tools/check/Comparison.h"

namespace asap::runtime {

/// For each alert that any of `evaluations` has, its state in each: 0 if it is
/// absent, 1 if it is pending and 2 if it fires. A label that holds a fraction
/// is cut to nine digits, since it may be the value of a sum.
std::map<LabelSet, std::vector<double>>
alertStatesOf(std::span<const Evaluation *const> evaluations);

/// Has a miss for each alert whose state differs, and counts no other value.
Comparison compareAlerts(const Evaluation &result, const Evaluation &reference);

} // namespace asap::runtime

#endif // ASAP_TOOLS_CHECK_ALERTSTATES_H
