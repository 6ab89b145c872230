// Reads the parameters of `query` and `query_range` just as Prometheus does.

#ifndef ASAP_TOOLS_SERVER_QUERYPARAMETERS_H
#define ASAP_TOOLS_SERVER_QUERYPARAMETERS_H

#include "tools/server/Http.h"
#include "tools/server/state/Accelerator.h"

namespace asap::server {

/// Null if a parameter is unknown, repeated, wrong or in an unusual form. The
/// upstream then decides what the request means, and words any error.
std::optional<QueryRequest> readQuery(const Request &request, bool isRange);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_QUERYPARAMETERS_H
