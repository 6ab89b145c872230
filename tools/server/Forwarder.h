// Passes a request to the upstream, and its reply back, byte for byte. It adds
// none of our own credentials.

#ifndef ASAP_TOOLS_SERVER_FORWARDER_H
#define ASAP_TOOLS_SERVER_FORWARDER_H

#include "tools/server/Http.h"
#include "tools/server/Log.h"
#include "tools/upstream/Connections.h"

namespace asap::server {

class Forwarder {
public:
  Forwarder(const upstream::Endpoint &endpoint,
            std::chrono::milliseconds timeout, Log &log);

  /// Takes the request's body. No request can bring a client certificate, so
  /// one that `isOurs`, having all our other credentials, is sent with ours.
  /// An upstream that gives no reply makes a 502 or a 504.
  Response forward(Request &request, bool isOurs);

  /// Fails what is under way, and all later requests.
  void interrupt();
  uint64_t countFailures() const { return failures; }

private:
  void report(const upstream::Failure &failure);

  upstream::Connections withCertificate, withoutCertificate;
  std::chrono::milliseconds timeout;
  Log &log;
  std::atomic<uint64_t> failures = 0;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_FORWARDER_H
