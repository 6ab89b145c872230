// Rearranges a dashboard of Grafana's schema v2 as one of the classic model.

#ifndef ASAP_TOOLS_INPUT_DASHBOARD_SCHEMAV2_H
#define ASAP_TOOLS_INPUT_DASHBOARD_SCHEMAV2_H

#include "tools/input/Yaml.h"

namespace asap::input {

/// `spec` holds `elements` and `layout`. New nodes go into `file`, and share
/// the saved values, so that a query keeps its place in the file's text.
const Node &toClassicDashboard(const Node &spec, YamlFile &file);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_DASHBOARD_SCHEMAV2_H
