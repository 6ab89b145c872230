#include "tools/server/Forwarder.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace asap::server {

using upstream::Failure;

/// A longer reply is passed on as it arrives.
constexpr size_t maxBufferedBytes = 1 << 20;

/// These describe one connection, or are ours to give.
constexpr StringRef unforwarded[] = {"Connection",
                                     "Content-Length",
                                     "Expect",
                                     "HTTP2-Settings",
                                     "Keep-Alive",
                                     "Proxy-Authenticate",
                                     "Proxy-Authorization",
                                     "Proxy-Connection",
                                     "TE",
                                     "Trailer",
                                     "Transfer-Encoding",
                                     "Upgrade",
                                     "X-Asap-Reason",
                                     "X-Asap-Source"};

static std::vector<Header> forwardable(const std::vector<Header> &headers) {
  std::vector<Header> kept;
  copy_if(headers, std::back_inserter(kept), [](const Header &header) {
    return none_of(unforwarded, [&](StringRef name) {
      return name.equals_insensitive(header.first);
    });
  });
  return kept;
}

static upstream::Endpoint anonymous(upstream::Endpoint endpoint) {
  endpoint.certificateFile = endpoint.keyFile = "";
  return endpoint;
}

Forwarder::Forwarder(const upstream::Endpoint &endpoint,
                     std::chrono::milliseconds timeout, Log &log)
    : withCertificate(endpoint), withoutCertificate(anonymous(endpoint)),
      timeout(timeout), log(log) {}

void Forwarder::interrupt() {
  withCertificate.interrupt();
  withoutCertificate.interrupt();
}

void Forwarder::report(const Failure &failure) {
  if (failure.kind == Failure::Kind::Interrupted)
    return;
  ++failures;
  // What follows the colon has counts, which would make each line a new one.
  log.warn("cannot forward to " + withCertificate.getEndpoint().base + ": " +
           (failure.kind == Failure::Kind::Cut
                ? StringRef(failure.message).split(':').first.str()
                : failure.message));
}

Response Forwarder::forward(Request &request, bool isOurs) {
  auto exchange = std::make_shared<upstream::Exchange>(
      isOurs ? withCertificate : withoutCertificate,
      upstream::HttpRequest{request.method, request.target,
                            forwardable(request.headers),
                            std::move(request.body), timeout,
                            [&request] { return request.isAbandoned(); }});
  if (auto received = exchange->receive(maxBufferedBytes); !received) {
    report(received.error());
    bool isLate = received.error().kind == Failure::Kind::TimedOut;
    return errorResponse(isLate ? 504 : 502, isLate ? "timeout" : "unavailable",
                         "the upstream gave no reply: " +
                             received.error().message);
  }

  Response response = {exchange->status, forwardable(exchange->headers),
                       std::exchange(exchange->body, {})};
  if (exchange->isComplete() && request.method != "HEAD")
    return response;
  if (const std::string *text =
          upstream::findHeader(exchange->headers, "Content-Length"))
    if (uint64_t length = 0; !StringRef(*text).getAsInteger(10, length))
      response.length = length;
  response.more = [this, exchange]() -> std::optional<std::string> {
    auto received = exchange->receive(0);
    if (received)
      return std::exchange(exchange->body, {});
    report(received.error());
    return std::nullopt;
  };
  return response;
}

} // namespace asap::server
