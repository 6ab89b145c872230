// The metrics in which Prometheus writes the state of its alerts.

#ifndef ASAP_DIALECTS_PRE_ALERTMETRICS_H
#define ASAP_DIALECTS_PRE_ALERTMETRICS_H

#include <array>
#include <string_view>

namespace asap::pre {

/// `ALERTS` is 1 for each alert that is pending or firing. `ALERTS_FOR_STATE`
/// is the time at which that alert became active.
inline constexpr std::array<std::string_view, 2> alertMetrics = {
    "ALERTS", "ALERTS_FOR_STATE"};

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_ALERTMETRICS_H
