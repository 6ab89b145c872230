// Decides what becomes of each request: an answer from the plan, forwarding, a
// page of our own, or a refusal.

#ifndef ASAP_TOOLS_SERVER_ROUTER_H
#define ASAP_TOOLS_SERVER_ROUTER_H

#include "tools/server/Access.h"
#include "tools/server/Forwarder.h"
#include "tools/server/Recorded.h"
#include "tools/server/Traffic.h"
#include "tools/server/state/Accelerator.h"
#include "tools/upstream/Api.h"

namespace asap::server {

class Router {
public:
  /// `upstream` is the URL to show.
  Router(Accelerator &accelerator, Forwarder &forwarder, Identity identity,
         std::string upstream, upstream::Api &api,
         std::vector<RecordedRule> rules, Log &log)
      : accelerator(accelerator), forwarder(forwarder),
        identity(std::move(identity)), upstream(std::move(upstream)), api(api),
        rules(std::move(rules)), log(log) {}

  /// Any thread may call it.
  Response handle(Request &request, const HttpServer &server);

private:
  Response handleApi(Request &request);
  Response handleRecorded(const Request &request);
  tl::expected<QueryAnswer, Forward> tryPlan(const Request &request,
                                             bool isOurs);
  Traffic readTraffic(const HttpServer &server);

  Accelerator &accelerator;
  Forwarder &forwarder;
  Identity identity;
  std::string upstream;
  upstream::Api &api;
  std::vector<RecordedRule> rules;
  Log &log;

  std::mutex mutex;
  Traffic traffic;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_ROUTER_H
