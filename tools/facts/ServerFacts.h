// Measures the metrics on a Prometheus server. The server does the counting, so
// every answer is small, and only a few series' history is read.

#ifndef ASAP_TOOLS_FACTS_SERVERFACTS_H
#define ASAP_TOOLS_FACTS_SERVERFACTS_H

#include "tools/facts/Facts.h"
#include "tools/facts/PrometheusApi.h"

namespace asap::facts {

/// Measures the wanted metrics at `time`, which defaults to the server's
/// present. One that the server lacks has 0 series. If `wanted` is null it
/// measures all, but refuses many.
tl::expected<std::vector<Source>, std::string>
measureServer(PrometheusApi &api, const std::optional<Wanted> &wanted,
              std::optional<int64_t> time);

} // namespace asap::facts

#endif // ASAP_TOOLS_FACTS_SERVERFACTS_H
