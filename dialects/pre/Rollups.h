// Marks a sum that a rule computes from the sums of finer groups.

#ifndef ASAP_DIALECTS_PRE_ROLLUPS_H
#define ASAP_DIALECTS_PRE_ROLLUPS_H

#include "llvm/ADT/StringRef.h"

namespace asap::pre {

/// On a `pre.aggregate` that sums the sums of finer groups. A group that mixes
/// floats and native histograms has no sum, and with this mark neither has the
/// coarser group that holds it. `sum(sum by (job) (m))` adds up the other jobs.
inline constexpr llvm::StringLiteral rollsUpAttrName = "asap.rolls_up";

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_ROLLUPS_H
