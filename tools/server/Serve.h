// Runs the server, from listening to a clean stop.

#ifndef ASAP_TOOLS_SERVER_SERVE_H
#define ASAP_TOOLS_SERVER_SERVE_H

#include "tools/server/Http.h"
#include "tools/server/Recorded.h"
#include "tools/server/state/Accelerator.h"

namespace asap::server {

struct ServeOptions {
  upstream::Endpoint upstream;
  /// For each request to the upstream, in ms. It is a little more than
  /// Prometheus's own default, so that Prometheus words the error.
  int64_t timeout = 130'000;
  ListenAddress listen;
  unsigned maxRequests = 256;
  /// Headers that do not change the upstream's answer.
  std::vector<std::string> ignoredHeaders;
  /// What `/recorded` evaluates.
  std::vector<RecordedRule> rules;
  /// `serve` fills in `identity`, `maxPoints` and `log`.
  AcceleratorOptions state;
};

/// Keeps SIGTERM, SIGINT and SIGHUP for `serve`. Call it before any thread
/// starts, since a thread inherits what it blocks.
void holdSignals();

using AcceleratorFactory = std::function<std::unique_ptr<Accelerator>(
    upstream::Api &, AcceleratorOptions)>;

/// Serves until SIGTERM or SIGINT. It fails only at the start.
tl::expected<void, std::string> serve(ServeOptions options,
                                      const AcceleratorFactory &create);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_SERVE_H
