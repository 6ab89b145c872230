// Marks MetricsQL's operators, to which a series with no labels is a number.

#ifndef ASAP_DIALECTS_PRE_BARESERIES_H
#define ASAP_DIALECTS_PRE_BARESERIES_H

#include "llvm/ADT/StringRef.h"

namespace asap::pre {

/// On a `pre.binary_op`: a side that turns out to be one series with no labels
/// matches every series of the other. Where the op keeps the left's series, as
/// a set operator and `group_left` do, that holds only for the right side.
inline constexpr llvm::StringLiteral bareMatchesAllAttrName =
    "asap.bare_matches_all";

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_BARESERIES_H
