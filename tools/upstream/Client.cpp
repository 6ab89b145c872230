#include "tools/upstream/Client.h"

#include "dialects/support/Time.h"

namespace asap::upstream {

template <typename T, typename Read>
tl::expected<T, Failure> Client::ask(HttpRequest request, const Read &read) {
  const Endpoint &endpoint = connections.getEndpoint();
  std::string path = request.target.substr(0, request.target.find('?'));
  auto fail = [&](Failure failure) {
    failure.message = endpoint.base + path + ": " + failure.message;
    return tl::unexpected(std::move(failure));
  };

  request.timeout = limits.timeout;
  request.headers.insert(request.headers.end(), endpoint.headers.begin(),
                         endpoint.headers.end());
  if (!findHeader(request.headers, "User-Agent"))
    request.headers.emplace_back("User-Agent", "asap");
  Exchange exchange(connections, std::move(request));
  if (auto received = exchange.receive(limits.replyBytes); !received)
    return fail(received.error());
  if (exchange.body.size() > limits.replyBytes)
    return fail({Failure::Kind::TooLarge,
                 "the answer is over " +
                     std::to_string(limits.replyBytes >> 20) + " MiB"});
  // Following it would send the credentials somewhere that was not named.
  if (const std::string *location = findHeader(exchange.headers, "Location"))
    return fail({Failure::Kind::Refused,
                 "HTTP " + std::to_string(exchange.status) + " redirects to " +
                     printable(llvm::StringRef(*location).split('?').first),
                 exchange.status});
  tl::expected<T, Failure> result =
      read(std::move(exchange.body), exchange.status);
  if (!result)
    return fail(result.error());
  return result;
}

tl::expected<Reply, Failure> Client::evaluate(const std::string &path,
                                              Parameters parameters) {
  // Thanos would otherwise answer without the stores that are down.
  parameters.emplace_back("partial_response", "false");
  return ask<Reply>(
      {.method = "POST",
       .target = "/api/v1/" + path,
       .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
       .body = encodeForm(parameters)},
      parseReply);
}

tl::expected<Reply, Failure> Client::query(const std::string &text,
                                           std::optional<int64_t> time) {
  Parameters parameters = {{"query", text}};
  if (time)
    parameters.emplace_back("time", formatUnixSeconds(*time));
  return evaluate("query", std::move(parameters));
}

tl::expected<Reply, Failure> Client::queryRange(const std::string &text,
                                                int64_t start, int64_t end,
                                                int64_t step) {
  // Prometheus truncates a step in decimal seconds, so that 1.001 is 1s.
  return evaluate("query_range", {{"query", text},
                                  {"start", formatUnixSeconds(start)},
                                  {"end", formatUnixSeconds(end)},
                                  {"step", std::to_string(step) + "ms"}});
}

tl::expected<Api::Document, Failure> Client::get(const std::string &path,
                                                 const Parameters &parameters) {
  std::string target = "/api/v1/" + path;
  if (!parameters.empty())
    target += '?' + encodeForm(parameters);
  return ask<Document>(
      {.method = "GET", .target = target}, [](std::string json, int status) {
        return checkEnvelope(json, status).map([&](const auto &warnings) {
          return Document{std::move(json), warnings};
        });
      });
}

} // namespace asap::upstream
