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

} // namespace asap

#endif // ASAP_RULES_NATIVES_WINDOWS_H
