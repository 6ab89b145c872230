// Tells which of a panel's targets go to a Prometheus or a VictoriaMetrics.

#ifndef ASAP_TOOLS_INPUT_DASHBOARD_DATASOURCES_H
#define ASAP_TOOLS_INPUT_DASHBOARD_DATASOURCES_H

#include "tools/input/dashboard/Variables.h"

namespace asap::input {

struct Datasource {
  /// `Unknown` is the default one, a mixture, or a name that says nothing.
  enum Kind { Unknown, Prometheus, VictoriaMetrics, Foreign };
  Kind kind = Unknown;
  /// Its type, or else its name.
  std::string name;
};

Datasource findDatasource(const Field &panel, const Field &target,
                          const Variables &variables);

/// The same for one entry of an alert's `data`.
Datasource findAlertDatasource(const Field &step, const Variables &variables);

/// Whether a saved `datasource` is plainly not one that runs PromQL.
bool isForeignDatasource(const Node &saved);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_DASHBOARD_DATASOURCES_H
