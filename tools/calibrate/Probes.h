// The small workloads that `asap calibrate` times. Between them they depend on
// each unit cost in different proportions.

#ifndef ASAP_TOOLS_CALIBRATE_PROBES_H
#define ASAP_TOOLS_CALIBRATE_PROBES_H

#include <string>
#include <vector>

namespace asap::calibrate {

/// As `.mlir` text, with no deployment. Every query runs each minute.
std::vector<std::string> probeWorkloads();

} // namespace asap::calibrate

#endif // ASAP_TOOLS_CALIBRATE_PROBES_H
