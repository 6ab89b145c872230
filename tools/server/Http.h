// An HTTP/1.1 server that gives each connection a thread, and has stated
// limits.

#ifndef ASAP_TOOLS_SERVER_HTTP_H
#define ASAP_TOOLS_SERVER_HTTP_H

#include "tools/upstream/Endpoint.h"

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>

struct MHD_Daemon;

namespace asap::server {

using upstream::Header;

struct Request {
  std::string method;
  /// The path and the query string, as they were sent.
  std::string target;
  std::vector<Header> headers;
  std::string body;
  int socket = -1;

  llvm::StringRef path() const {
    return llvm::StringRef(target).split('?').first;
  }
  llvm::StringRef query() const {
    return llvm::StringRef(target).split('?').second;
  }
  /// Whether the client has closed its connection.
  bool isAbandoned() const;
};

struct Response {
  int status = 200;
  std::vector<Header> headers;
  /// All of the body, or its start if `more` is set.
  std::string body;
  /// Gives the body's next piece, which is empty at the end. Null cuts the
  /// connection, so that the client cannot take a part for the whole.
  std::function<std::optional<std::string>()> more;
  /// The whole body's size, if `more` is set and that is known.
  std::optional<uint64_t> length;
};

/// An error as Prometheus's API writes one.
Response errorResponse(int status, llvm::StringRef type,
                       const std::string &message);

struct ListenAddress {
  /// Empty for every interface.
  std::string host = "127.0.0.1";
  /// 0 takes a free one.
  uint16_t port = 9095;
};
/// Reads `HOST:PORT`, `[IPV6]:PORT` or `:PORT`.
tl::expected<ListenAddress, std::string>
parseListenAddress(llvm::StringRef text);

class HttpServer {
public:
  using Handler = std::function<Response(Request &, const HttpServer &)>;

  static constexpr size_t maxBodyBytes = 2 << 20;
  /// For the request line and the headers together.
  static constexpr size_t maxHeadBytes = 128 << 10;
  static constexpr unsigned idleSeconds = 300;

  /// Beyond `maxRequests` at once, a request gets 503. There may be twice as
  /// many connections, and 64 more. `handler` runs on many threads.
  static tl::expected<std::unique_ptr<HttpServer>, std::string>
  start(const ListenAddress &address, unsigned maxRequests, Handler handler);
  /// Closes the connections, and waits for the handlers that still run.
  ~HttpServer();

  /// Takes no more connections, and waits up to `patience` for the requests
  /// that are under way.
  void drain(std::chrono::milliseconds patience);

  /// `HOST:PORT`, in numbers.
  const std::string &getAddress() const { return address; }
  bool isOnLoopback() const;
  unsigned countUnderWay() const { return underWay; }
  /// The requests that were refused for a limit.
  uint64_t countRefused() const { return refused; }

private:
  HttpServer(unsigned maxRequests, Handler handler)
      : maxRequests(maxRequests), handler(std::move(handler)) {}
  struct Callbacks;

  unsigned maxRequests;
  Handler handler;
  std::string address;
  MHD_Daemon *daemon = nullptr;
  /// The listening socket, once `drain` has taken it back from the daemon.
  int drained = -1;
  std::atomic<unsigned> underWay = 0;
  std::atomic<uint64_t> refused = 0;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_HTTP_H
