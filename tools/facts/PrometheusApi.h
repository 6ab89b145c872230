// Asks a Prometheus for facts, and keeps its load light: it sends one request
// at a time, and rests for as long as the last one took.

#ifndef ASAP_TOOLS_FACTS_PROMETHEUSAPI_H
#define ASAP_TOOLS_FACTS_PROMETHEUSAPI_H

#include "tools/input/Yaml.h"
#include "tools/upstream/Client.h"

#include <map>

namespace asap::facts {

class PrometheusApi {
public:
  using Parameters = std::multimap<std::string, std::string>;

  /// The longest that the server may spend on a query.
  static constexpr int querySeconds = 30;
  /// What suits a client that is used for nothing else.
  static constexpr upstream::ClientLimits limits = {
      std::chrono::seconds(querySeconds + 10), 16 << 20};

  explicit PrometheusApi(upstream::Api &server) : server(server) {}

  /// The answer at `/api/v1/ENDPOINT`, as one document. Prints its warnings. A
  /// partial answer is a failure.
  tl::expected<std::unique_ptr<input::YamlFile>, upstream::Failure>
  get(const std::string &endpoint, const Parameters &parameters);

private:
  upstream::Api &server;
  std::chrono::steady_clock::time_point rested;
};

} // namespace asap::facts

#endif // ASAP_TOOLS_FACTS_PROMETHEUSAPI_H
