#include "tools/facts/PrometheusApi.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <httplib.h>
#include <thread>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace asap::facts {

constexpr size_t maxAnswerBytes = 16 << 20;
constexpr std::chrono::seconds patience(PrometheusApi::querySeconds + 10);

// Neither of these quotes its text in an error, since that may hold a secret.

tl::expected<Url, std::string> parseUrl(StringRef text) {
  SmallVector<StringRef> parts;
  bool isHttps = text.starts_with("https");
  uint16_t port = isHttps ? 443 : 80;
  if (!Regex(R"(^(https?://)(([^/:]*):([^/]*)@)?)"
             R"(([-A-Za-z0-9._]+|\[[0-9A-Fa-f:.]+\])(:([0-9]+))?(/[^?# ]*)?$)")
           .match(text, &parts) ||
      (!parts[7].empty() && parts[7].getAsInteger(10, port)))
    return tl::unexpected<std::string>(
        "expected http[s]://[USER:PASSWORD@]HOST[:PORT][/PREFIX]");
  auto decode = [](StringRef part) {
    return httplib::detail::decode_url(part.str(), false);
  };
  return Url{isHttps,
             parts[5].trim("[]").str(),
             port,
             (parts[5] + parts[6]).str(),
             parts[8].rtrim('/').str(),
             decode(parts[3]),
             decode(parts[4])};
}

tl::expected<Header, std::string> parseHeader(StringRef text) {
  if (!Regex("^[-A-Za-z0-9_]+:").match(text) || !all_of(text, isPrint))
    return tl::unexpected<std::string>("expected 'NAME: VALUE' on one line");
  auto [name, value] = text.split(':');
  return Header(name, value.trim());
}

/// A server's own words, on one line and safe for a terminal.
static std::string sanitize(StringRef text) {
  std::string safe = text.take_front(300).str();
  std::ranges::replace_if(safe, std::not_fn(isPrint), ' ');
  return safe;
}

static std::string explain(httplib::Error error) {
  switch (error) {
  case httplib::Error::Connection:
  case httplib::Error::ConnectionTimeout:
    return "cannot connect";
  case httplib::Error::SSLConnection:
    return "cannot start TLS";
  case httplib::Error::SSLServerVerification:
    return "its certificate is not trusted; SSL_CERT_FILE names others to "
           "trust";
  default:
    return "the answer did not arrive whole";
  }
}

static std::string explain(const httplib::Response &response, StringRef body) {
  std::string status = "HTTP " + std::to_string(response.status);
  if (response.status == 401 || response.status == 403)
    return status + ": give credentials in the URL, or with --header";
  // Following it would send the credentials somewhere that was not named.
  if (response.has_header("Location"))
    return status + " redirects to " +
           sanitize(response.get_header_value("Location"));
  return status + " with " + quote(body.trim()) +
         ", which is not an answer of Prometheus's API";
}

/// httplib's own reading of a URL takes only digits in an IPv6 address.
static std::unique_ptr<httplib::ClientImpl> makeClient(const Url &url) {
  if (url.isHttps)
    return std::make_unique<httplib::SSLClient>(url.host, url.port);
  return std::make_unique<httplib::ClientImpl>(url.host, url.port);
}

PrometheusApi::PrometheusApi(const Url &url, std::vector<Header> headers)
    : url(url), headers(std::move(headers)), client(makeClient(url)) {
  // On the scheme's own port, httplib would leave out an address's brackets.
  if (none_of(this->headers, [](const Header &header) {
        return StringRef(header.first).equals_insensitive("Host");
      }))
    this->headers.emplace_back("Host", url.authority);
  client->set_connection_timeout(std::chrono::seconds(10));
  client->set_read_timeout(patience);
  if (!url.user.empty())
    client->set_basic_auth(url.user, url.password);
}

PrometheusApi::~PrometheusApi() = default;

tl::expected<std::unique_ptr<input::YamlFile>, PrometheusApi::Failure>
PrometheusApi::get(const std::string &endpoint, const Parameters &parameters) {
  std::string path = url.prefix + "/api/v1/" + endpoint, body;
  auto fail = [&](const std::string &cause, int status = 0) {
    return tl::unexpected(Failure{(url.isHttps ? "https://" : "http://") +
                                      url.authority + path + ": " + cause,
                                  status});
  };

  std::this_thread::sleep_until(rested);
  Clock::time_point start = Clock::now();
  httplib::Result response = client->Get(
      path, parameters, httplib::Headers(headers.begin(), headers.end()),
      [&](const char *data, size_t size) {
        body.append(data, size);
        return body.size() <= maxAnswerBytes && Clock::now() < start + patience;
      });
  rested = Clock::now() + (Clock::now() - start);
  if (body.size() > maxAnswerBytes)
    return fail(formatv("the answer is over {0} MiB", maxAnswerBytes >> 20));
  if (!response)
    return fail(explain(response.error()));

  input::ParsedFile answer = input::parseJson(path, body);
  auto field = [&](StringRef key) {
    return answer && (*answer)->documents.size() == 1
               ? (*answer)->documents[0]->find(key)
               : nullptr;
  };
  auto textOf = [&](StringRef key) {
    return field(key) ? field(key)->text : "";
  };
  if (!textOf("error").empty())
    return fail(sanitize(textOf("error")), response->status);
  if (response->status != 200 || textOf("status") != "success")
    return fail(explain(*response, body), response->status);
  // VictoriaMetrics says so when a storage node did not answer.
  if (textOf("isPartial") == "true")
    return fail("the answer is partial, so counts would be too low: measure "
                "again when all of the server's storage is up",
                response->status);
  if (const input::Node *warnings = field("warnings"))
    for (const input::Node *warning : warnings->items)
      errs() << "asap: warning: the server says: " << sanitize(warning->text)
             << '\n';
  return std::move(*answer);
}

} // namespace asap::facts
