// Reads a Grafana dashboard: one query for each target that it would send to a
// Prometheus or a VictoriaMetrics.

#ifndef ASAP_TOOLS_INPUT_DASHBOARD_DASHBOARD_H
#define ASAP_TOOLS_INPUT_DASHBOARD_DASHBOARD_H

#include "tools/input/Builder.h"

namespace asap::input {

/// `dashboard` holds `panels` or `rows`, with any wrapper taken off.
void readDashboard(const Field &dashboard, const Settings &defaults,
                   Builder &builder);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_DASHBOARD_DASHBOARD_H
