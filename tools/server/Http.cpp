#include "tools/server/Http.h"

#include "dialects/support/Text.h"

#include <cstring>
#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/resource.h>
#include <thread>

using llvm::StringRef;

namespace asap::server {

bool Request::isAbandoned() const {
  pollfd watched = {socket, POLLRDHUP, 0};
  return poll(&watched, 1, 0) > 0;
}

Response errorResponse(int status, StringRef type, const std::string &message) {
  return {status,
          {{"Content-Type", "application/json"}},
          R"({"status":"error","errorType":)" + quoteJson(type) +
              R"(,"error":)" + quoteJson("asap: " + message) + "}"};
}

tl::expected<ListenAddress, std::string> parseListenAddress(StringRef text) {
  auto [host, port] = text.rsplit(':');
  bool isBracketed = host.consume_front("[") && host.consume_back("]");
  ListenAddress address = {host.str()};
  if (port.getAsInteger(10, address.port) ||
      (!isBracketed && host.contains(':')))
    return tl::unexpected("expected HOST:PORT, as in 127.0.0.1:9095, found " +
                          quote(text));
  return address;
}

/// Returns the socket, and writes the address that it got to `bound`.
static tl::expected<int, std::string> listenOn(const ListenAddress &address,
                                               std::string &bound) {
  addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo *found = nullptr;
  if (int error =
          getaddrinfo(address.host.empty() ? nullptr : address.host.c_str(),
                      std::to_string(address.port).c_str(), &hints, &found))
    return tl::unexpected(gai_strerror(error));
  std::unique_ptr<addrinfo, void (*)(addrinfo *)> owner(found, freeaddrinfo);

  int on = 1;
  int fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) ||
      bind(fd, found->ai_addr, found->ai_addrlen) || listen(fd, SOMAXCONN) ||
      getsockname(fd, found->ai_addr, &found->ai_addrlen)) {
    std::string cause = std::strerror(errno);
    if (fd >= 0)
      close(fd);
    return tl::unexpected(cause);
  }
  char host[NI_MAXHOST], port[NI_MAXSERV];
  getnameinfo(found->ai_addr, found->ai_addrlen, host, sizeof host, port,
              sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
  bound = found->ai_family == AF_INET6 ? "[" + std::string(host) + "]" : host;
  bound += ':' + std::string(port);
  return fd;
}

/// What libmicrohttpd calls.
struct HttpServer::Callbacks {
  /// A request, from its first line to its response's last byte.
  struct Call {
    Request request;
    bool hasHead = false, isCounted = false;
    size_t received = 0;
    Response response;
    /// How much of `response.body` is sent.
    size_t sent = 0;
  };

  /// Only here does the library give the target as it was sent.
  static void *begin(void *, const char *target, MHD_Connection *) {
    return new Call{.request = {.target = target ? target : ""}};
  }

  static void end(void *self, MHD_Connection *, void **state,
                  MHD_RequestTerminationCode) {
    auto *call = static_cast<Call *>(std::exchange(*state, nullptr));
    if (call && call->isCounted)
      --static_cast<HttpServer *>(self)->underWay;
    delete call;
  }

  static MHD_Result addHeader(void *headers, MHD_ValueKind, const char *name,
                              const char *value) {
    static_cast<std::vector<Header> *>(headers)->emplace_back(
        name, StringRef(value).trim());
    return MHD_YES;
  }

  static ssize_t readBody(void *state, uint64_t, char *buffer, size_t room) {
    Call &call = *static_cast<Call *>(state);
    std::string &body = call.response.body;
    if (call.sent == body.size()) {
      std::optional<std::string> piece = call.response.more();
      if (!piece)
        return MHD_CONTENT_READER_END_WITH_ERROR;
      if (piece->empty())
        return MHD_CONTENT_READER_END_OF_STREAM;
      body = std::move(*piece);
      call.sent = 0;
    }
    size_t size = body.copy(buffer, room, call.sent);
    call.sent += size;
    return static_cast<ssize_t>(size);
  }

  static MHD_Result send(MHD_Connection *connection, Call &call,
                         Response given) {
    Response &response = call.response = std::move(given);
    MHD_Response *made =
        response.more ? MHD_create_response_from_callback(
                            response.length.value_or(MHD_SIZE_UNKNOWN),
                            64 << 10, readBody, &call, nullptr)
                      : MHD_create_response_from_buffer(response.body.size(),
                                                        response.body.data(),
                                                        MHD_RESPMEM_PERSISTENT);
    for (const auto &[name, value] : response.headers)
      MHD_add_response_header(made, name.c_str(), value.c_str());
    MHD_Result queued = MHD_queue_response(connection, response.status, made);
    MHD_destroy_response(made);
    return queued;
  }

  static Response refuse(HttpServer &server, const Call &call) {
    ++server.refused;
    if (call.received > maxBodyBytes)
      return errorResponse(413, "bad_data",
                           "the request's body is over the limit of " +
                               std::to_string(maxBodyBytes >> 20) + " MiB");
    Response response =
        errorResponse(503, "unavailable",
                      "more than " + std::to_string(server.maxRequests) +
                          " requests are under way; see --max-requests");
    response.headers.emplace_back("Retry-After", "1");
    return response;
  }

  /// It is called once for the head, once for each piece of the body, and once
  /// more at the end.
  static MHD_Result advance(void *self, MHD_Connection *connection,
                            const char *, const char *method, const char *,
                            const char *piece, size_t *size, void **state) {
    HttpServer &server = *static_cast<HttpServer *>(self);
    Call &call = *static_cast<Call *>(*state);
    Request &request = call.request;
    if (!std::exchange(call.hasHead, true)) {
      request.method = method;
      request.socket =
          MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)
              ->connect_fd;
      MHD_get_connection_values(connection, MHD_HEADER_KIND, addHeader,
                                &request.headers);
      return MHD_YES;
    }
    if (size_t count = std::exchange(*size, 0)) {
      // A client reads no refusal before it has sent its body, so a body that
      // is a little too large is read and dropped.
      call.received += count;
      if (call.received <= maxBodyBytes)
        request.body.append(piece, count);
      return call.received <= 16 * maxBodyBytes ? MHD_YES : MHD_NO;
    }
    call.isCounted = true;
    // A probe of our health must not fail just because we are busy.
    bool isTooMany = ++server.underWay > server.maxRequests &&
                     !request.target.starts_with("/-/");
    return send(connection, call,
                isTooMany || call.received > maxBodyBytes
                    ? refuse(server, call)
                    : server.handler(request, server));
  }
};

tl::expected<std::unique_ptr<HttpServer>, std::string>
HttpServer::start(const ListenAddress &address, unsigned maxRequests,
                  Handler handler) {
  // Each connection may bring one to the upstream, and 1,024 files is usual.
  if (rlimit files; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  std::unique_ptr<HttpServer> server(
      new HttpServer(maxRequests, std::move(handler)));
  auto fail = [&](const std::string &cause) {
    return tl::unexpected("cannot listen on " + address.host + ':' +
                          std::to_string(address.port) + ": " + cause +
                          "; --listen names another address");
  };
  auto fd = listenOn(address, server->address);
  if (!fd)
    return fail(fd.error());
  // clang-format off
  server->daemon = MHD_start_daemon(
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
      0, nullptr, nullptr, Callbacks::advance, server.get(),
      MHD_OPTION_LISTEN_SOCKET, *fd,
      MHD_OPTION_URI_LOG_CALLBACK, Callbacks::begin, nullptr,
      MHD_OPTION_NOTIFY_COMPLETED, Callbacks::end, server.get(),
      MHD_OPTION_CONNECTION_LIMIT, 2 * maxRequests + 64,
      MHD_OPTION_CONNECTION_MEMORY_LIMIT, maxHeadBytes,
      MHD_OPTION_CONNECTION_TIMEOUT, idleSeconds,
      MHD_OPTION_END);
  // clang-format on
  if (!server->daemon)
    return fail("no thread can be started");
  return server;
}

bool HttpServer::isOnLoopback() const {
  return address.starts_with("127.") || address.starts_with("[::1]");
}

void HttpServer::drain(std::chrono::milliseconds patience) {
  if (drained < 0) {
    drained = MHD_quiesce_daemon(daemon);
    shutdown(drained, SHUT_RDWR);
  }
  auto deadline = std::chrono::steady_clock::now() + patience;
  while (underWay > 0 && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

HttpServer::~HttpServer() {
  if (daemon)
    MHD_stop_daemon(daemon);
  if (drained >= 0)
    close(drained);
}

} // namespace asap::server
