// Reads the alerts that Grafana evaluates: one query for each that they send to
// a Prometheus or a VictoriaMetrics. Their conditions stay in Grafana.

#ifndef ASAP_TOOLS_INPUT_DASHBOARD_GRAFANAALERTS_H
#define ASAP_TOOLS_INPUT_DASHBOARD_GRAFANAALERTS_H

#include "tools/input/Builder.h"

namespace asap::input {

/// Whether any of `rules`, which may be null, is an alert of Grafana's.
bool hasGrafanaAlerts(const Node *rules);

/// `document` has `groups`, is one group, or is a list of alerts.
void readGrafanaAlerts(const Field &document, const Settings &defaults,
                       Builder &builder);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_DASHBOARD_GRAFANAALERTS_H
