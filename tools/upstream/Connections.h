// HTTP to one endpoint, over connections that are kept alive. It uses no proxy,
// follows no redirect, and leaves a reply's bytes as they came.

#ifndef ASAP_TOOLS_UPSTREAM_CONNECTIONS_H
#define ASAP_TOOLS_UPSTREAM_CONNECTIONS_H

#include "tools/upstream/Endpoint.h"
#include "tools/upstream/Failure.h"

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>

namespace asap::upstream {

struct HttpRequest {
  std::string method;
  /// The path below the endpoint's base and the query string, both encoded.
  std::string target;
  /// All that are sent, but for Host and Content-Length.
  std::vector<Header> headers;
  std::string body;
  std::chrono::milliseconds timeout;
  /// If set, it is asked a few times a second while the reply is awaited.
  std::function<bool()> isAbandoned;
};

class Connection;
class Connections;

/// One request, whose reply is received piece by piece.
class Exchange {
public:
  Exchange(Connections &pool, HttpRequest request);
  Exchange(const Exchange &) = delete;
  ~Exchange();

  /// Waits until the reply is complete, or `body` has more than `bytes`.
  tl::expected<void, Failure> receive(size_t bytes);
  bool isComplete() const { return complete; }

  int status = 0;
  std::vector<Header> headers;
  /// What has arrived. The caller may take from it between calls of `receive`.
  std::string body;

private:
  Connections &pool;
  HttpRequest request;
  std::unique_ptr<Connection> connection;
  bool complete = false;
};

/// Any thread may start an Exchange, which must not outlive this.
class Connections {
public:
  /// It takes the address, certificates and any Host header from `endpoint`.
  explicit Connections(Endpoint endpoint);
  ~Connections();

  /// Fails every exchange that is under way, and all later ones.
  void interrupt() { interrupted = true; }
  const Endpoint &getEndpoint() const { return endpoint; }

private:
  friend Exchange;

  Endpoint endpoint;
  std::atomic<bool> interrupted = false;
  std::mutex mutex;
  std::vector<std::unique_ptr<Connection>> idle;
};

} // namespace asap::upstream

#endif // ASAP_TOOLS_UPSTREAM_CONNECTIONS_H
