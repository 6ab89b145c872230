// A client of Prometheus's HTTP API that keeps its load light: it sends one
// request at a time, and rests for as long as the last one took.

#ifndef ASAP_TOOLS_FACTS_PROMETHEUSAPI_H
#define ASAP_TOOLS_FACTS_PROMETHEUSAPI_H

#include "tools/input/Yaml.h"

#include <chrono>
#include <map>
#include <memory>
#include <tl/expected.hpp>

namespace httplib {
class ClientImpl;
} // namespace httplib

namespace asap::facts {

struct Url {
  bool isHttps;
  /// An IPv6 address has no brackets here.
  std::string host;
  int port;
  /// The host and the port as they were written, and the path before `/api`.
  /// Neither holds a secret.
  std::string authority, prefix;
  std::string user, password;
};
/// Reads `http[s]://[USER:PASSWORD@]HOST[:PORT][/PREFIX]`.
tl::expected<Url, std::string> parseUrl(llvm::StringRef text);

using Header = std::pair<std::string, std::string>;
/// Reads `NAME: VALUE`.
tl::expected<Header, std::string> parseHeader(llvm::StringRef text);

class PrometheusApi {
public:
  using Parameters = std::multimap<std::string, std::string>;
  struct Failure {
    std::string message;
    /// HTTP's, or 0 if there was no whole answer.
    int status = 0;
  };

  /// The longest that the server may spend on a query.
  static constexpr int querySeconds = 30;

  PrometheusApi(const Url &url, std::vector<Header> headers);
  ~PrometheusApi();

  /// The answer at `/api/v1/ENDPOINT`, as one document. Prints its warnings. A
  /// partial answer is a failure.
  tl::expected<std::unique_ptr<input::YamlFile>, Failure>
  get(const std::string &endpoint, const Parameters &parameters);

private:
  Url url;
  std::vector<Header> headers;
  std::unique_ptr<httplib::ClientImpl> client;
  std::chrono::steady_clock::time_point rested;
};

} // namespace asap::facts

#endif // ASAP_TOOLS_FACTS_PROMETHEUSAPI_H
