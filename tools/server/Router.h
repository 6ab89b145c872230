// Decides what becomes of each request: an answer from the plan, forwarding, a
// page of our own, or a refusal.

#ifndef ASAP_TOOLS_SERVER_ROUTER_H
#define ASAP_TOOLS_SERVER_ROUTER_H

#include "tools/server/Access.h"
#include "tools/server/Forwarder.h"
#include "tools/server/Traffic.h"
#include "tools/server/state/Accelerator.h"

namespace asap::server {

class Router {
public:
  /// `upstream` is the URL to show.
  Router(Accelerator &accelerator, Forwarder &forwarder, Identity identity,
         std::string upstream, Log &log)
      : accelerator(accelerator), forwarder(forwarder),
        identity(std::move(identity)), upstream(std::move(upstream)), log(log) {
  }

  /// Any thread may call it.
  Response handle(Request &request, const HttpServer &server);

private:
  Response handleApi(Request &request);
  tl::expected<QueryAnswer, Forward> tryPlan(const Request &request,
                                             bool isOurs);
  Traffic readTraffic(const HttpServer &server);

  Accelerator &accelerator;
  Forwarder &forwarder;
  Identity identity;
  std::string upstream;
  Log &log;

  std::mutex mutex;
  Traffic traffic;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_ROUTER_H
