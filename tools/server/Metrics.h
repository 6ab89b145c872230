// The server's own metrics, in Prometheus's text format.

#ifndef ASAP_TOOLS_SERVER_METRICS_H
#define ASAP_TOOLS_SERVER_METRICS_H

#include "tools/server/Traffic.h"
#include "tools/server/state/Status.h"

namespace asap::server {

/// Anyone may read them, so they name no query, selector or header.
std::string writeMetrics(const Status &status, const Traffic &traffic);

/// The memory that this process holds, in bytes.
uint64_t residentBytes();

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_METRICS_H
