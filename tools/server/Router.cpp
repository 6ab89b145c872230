#include "tools/server/Router.h"

#include "dialects/support/Text.h"
#include "tools/server/Metrics.h"
#include "tools/server/QueryParameters.h"
#include "tools/server/ReplyText.h"
#include "tools/server/StatusPage.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using Clock = std::chrono::steady_clock;

namespace asap::server {

static Response page(const char *type, std::string body, int status = 200) {
  return {status,
          {{"Content-Type", type + std::string("; charset=utf-8")},
           {"Cache-Control", "no-store"},
           {"X-Content-Type-Options", "nosniff"}},
          std::move(body)};
}

/// Whether the upstream would read the same request line and headers as we did.
static bool isWellFormed(const Request &request) {
  auto isControl = [](uint8_t c) { return (c < ' ' && c != '\t') || c == 127; };
  return llvm::none_of(request.target,
                       [&](char c) {
                         return isControl(c) || llvm::isSpace(c) || c == '#';
                       }) &&
         llvm::all_of(request.headers, [&](const Header &header) {
           return llvm::none_of(header.second, isControl) &&
                  llvm::all_of(header.first, [](char c) {
                    return llvm::isAlnum(c) ||
                           StringRef("!#$%&'*+-.^_`|~").contains(c);
                  });
         });
}

Response Router::handle(Request &request, const HttpServer &server) {
  if (!isWellFormed(request))
    return errorResponse(400, "bad_data",
                         "the URL or a header has a character that HTTP does "
                         "not allow there");
  StringRef path = request.path();
  if (onlyReads(request.method, path))
    return handleApi(request);

  if (request.method == "GET" || request.method == "HEAD") {
    if (path == "/-/healthy")
      return page("text/plain", "ASAP is healthy.\n");
    if (path == "/-/ready")
      return page("text/plain", "ASAP is ready.\n");
    if (path == "/metrics")
      return page("text/plain; version=0.0.4",
                  writeMetrics(accelerator.status(), readTraffic(server)));
    if (path == "/" && identity.matches(request.headers))
      return page("text/html", writeStatusPage(upstream, accelerator.status(),
                                               readTraffic(server)));
    if (path == "/recorded" && identity.matches(request.headers))
      return handleRecorded(request);
    if (path == "/" || path == "/recorded") {
      Response denial = page("text/plain",
                             "This page needs the same credentials and tenant "
                             "as ASAP sends to its upstream.\n",
                             401);
      denial.headers.emplace_back("WWW-Authenticate", "Basic realm=\"ASAP\"");
      return denial;
    }
    if (!path.starts_with("/api/v1/admin/") && !path.starts_with("/-/"))
      return errorResponse(404, "not_found",
                           quote(path) + " is not a path that is forwarded");
  }
  std::lock_guard lock(mutex);
  ++traffic.forbidden;
  return errorResponse(403, "bad_data",
                       "only requests that read are forwarded: send this one "
                       "to the upstream itself");
}

tl::expected<QueryAnswer, Forward> Router::tryPlan(const Request &request,
                                                   bool isOurs) {
  auto forward = [](const char *why) { return tl::unexpected(Forward{why}); };
  bool isRange = request.path() == "/api/v1/query_range";
  if ((!isRange && request.path() != "/api/v1/query") ||
      (request.method != "GET" && request.method != "POST"))
    return forward("path");
  if (!isOurs)
    return forward("credentials");
  if (const std::string *name = identity.findUnknown(request.headers)) {
    std::lock_guard lock(mutex);
    if (traffic.unknownHeader.empty())
      log.warn("queries with the header " + quote(*name) +
               " are forwarded; if it does not change the upstream's answer, "
               "name it with --ignore-header");
    traffic.unknownHeader = *name;
    return forward("header");
  }
  std::optional<QueryRequest> query = readQuery(request, isRange);
  if (!query)
    return forward("parameters");
  return accelerator.answer(*query);
}

Response Router::handleApi(Request &request) {
  Clock::time_point start = Clock::now();
  bool isOurs = identity.matches(request.headers);
  tl::expected<QueryAnswer, Forward> answer = tryPlan(request, isOurs);
  Response response = answer ? Response{200,
                                        {{"Content-Type", "application/json"}},
                                        writeReply(answer->reply)}
                             : forwarder.forward(request, isOurs);
  const char *source = !answer           ? "upstream"
                       : answer->isMixed ? "mixed"
                                         : "plan";
  response.headers.emplace_back("X-Asap-Source", source);
  if (!answer)
    response.headers.emplace_back("X-Asap-Reason", answer.error().reason);

  double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  std::lock_guard lock(mutex);
  Traffic::Latencies &latencies = traffic.sources[source];
  ++latencies.count;
  latencies.seconds += seconds;
  for (auto [bound, count] : llvm::zip(latencyBounds, latencies.within))
    count += seconds <= bound;
  if (!answer)
    ++traffic.reasons[answer.error().reason];
  return response;
}

Response Router::handleRecorded(const Request &request) {
  std::optional<upstream::Parameters> asked =
      upstream::decodeForm(request.query());
  if (!asked || asked->size() > 1 ||
      (!asked->empty() && asked->front().first != "group"))
    return page("text/plain", "The only parameter is 'group'.\n", 400);
  std::vector<const RecordedRule *> chosen;
  for (const RecordedRule &rule : rules)
    if (asked->empty() || asked->front().second == rule.group)
      chosen.push_back(&rule);
  if (chosen.empty())
    return page("text/plain",
                "No such rules are taken over: give 'asap serve' the "
                "server-rules.yml that 'asap export --target serve' wrote.\n",
                404);

  auto recorded =
      writeRecorded(chosen,
                    [&](const std::string &text, std::optional<int64_t> time)
                        -> tl::expected<upstream::Reply, std::string> {
                      if (auto answer = accelerator.answer({text, time}))
                        return std::move(answer->reply);
                      return api.query(text, time)
                          .map_error([](const upstream::Failure &failure) {
                            return failure.message;
                          });
                    });
  if (recorded)
    return page("text/plain; version=0.0.4", std::move(*recorded));
  log.warn(recorded.error());
  return page("text/plain", recorded.error() + "\n", 503);
}

Traffic Router::readTraffic(const HttpServer &server) {
  std::lock_guard lock(mutex);
  traffic.overLimit = server.countRefused();
  traffic.underWay = server.countUnderWay();
  traffic.failedForwards = forwarder.countFailures();
  return traffic;
}

} // namespace asap::server
