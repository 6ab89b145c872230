// What the natives of all the window summaries have in common.

#ifndef ASAP_RULES_NATIVES_WINDOWS_H
#define ASAP_RULES_NATIVES_WINDOWS_H

#include "dialects/pre/Duration.h"
#include "rules/natives/Define.h"

namespace asap {

/// The standard pane widths. Each is a multiple of the one before.
inline constexpr int64_t paneLevels[] = {
    msPerMinute,   5 * msPerMinute, 15 * msPerMinute, msPerHour,
    6 * msPerHour, msPerDay,        365 * msPerDay};

/// The window of `build`, if panes can hold its rows and the deployment allows
/// that `form` of window summary.
std::optional<RelativeWindow>
summarizedWindowOf(Match &match, SummaryAggOp build, llvm::StringRef form);

/// Whether the range of `merge` may be read from panes of `width` too.
bool rangeHoldsPanes(RangeMergeOp merge, int64_t width);

/// Whether the plan is for a SQL engine of the user's, whose clock keeps no
/// schedule.
bool isExported(Match &match);

} // namespace asap

#endif // ASAP_RULES_NATIVES_WINDOWS_H
