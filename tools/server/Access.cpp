#include "tools/server/Access.h"

#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>

using namespace llvm;
using asap::upstream::findHeader;

namespace asap::server {

/// Paths below `/api/v1/` for which POST is only a way to send parameters.
constexpr StringRef postedPaths[] = {"query",
                                     "query_range",
                                     "query_exemplars",
                                     "format_query",
                                     "parse_query",
                                     "labels",
                                     "series",
                                     "read",
                                     "cardinality/label_names",
                                     "cardinality/label_values",
                                     "cardinality/active_series"};
constexpr StringRef gottenPaths[] = {"metadata",
                                     "targets",
                                     "targets/metadata",
                                     "targets/relabel_steps",
                                     "scrape_pools",
                                     "rules",
                                     "alerts",
                                     "alertmanagers",
                                     "features",
                                     "notifications",
                                     "stores",
                                     "status/buildinfo",
                                     "status/config",
                                     "status/flags",
                                     "status/runtimeinfo",
                                     "status/tsdb",
                                     "status/tsdb/blocks",
                                     "status/walreplay"};

/// Whether it is one segment of a path, however a server decodes it.
static bool isLabelName(StringRef name) {
  return name.find_first_not_of('.') != StringRef::npos &&
         name.find_first_of("/\\;") == StringRef::npos &&
         none_of(
             ArrayRef<StringRef>{"%2e", "%2f", "%5c", "%25", "%3b"},
             [&](StringRef code) { return name.contains_insensitive(code); });
}

bool onlyReads(StringRef method, StringRef path) {
  bool isGet = method == "GET" || method == "HEAD" || method == "OPTIONS";
  if (!path.consume_front("/api/v1/"))
    return isGet && path == "/federate";
  if (is_contained(postedPaths, path))
    return isGet || method == "POST";
  return isGet && (is_contained(gottenPaths, path) ||
                   (path.consume_front("label/") &&
                    path.consume_back("/values") && isLabelName(path)));
}

/// No setting makes these harmless.
constexpr StringRef credentialNames[] = {"Authorization", "X-Scope-OrgID",
                                         "Thanos-Tenant"};

/// What HTTP clients, browsers, proxies, tracers and Grafana send unasked.
constexpr StringRef harmlessNames[] = {"Accept",
                                       "Accept-Charset",
                                       "Accept-Encoding",
                                       "Accept-Language",
                                       "Baggage",
                                       "Connection",
                                       "Content-Length",
                                       "Content-Type",
                                       "DNT",
                                       "Expect",
                                       "Forwarded",
                                       "FromAlert",
                                       "Host",
                                       "HTTP2-Settings",
                                       "Idempotency-Key",
                                       "Keep-Alive",
                                       "Priority",
                                       "Referer",
                                       "TE",
                                       "Traceparent",
                                       "Tracestate",
                                       "Transfer-Encoding",
                                       "Uber-Trace-Id",
                                       "Upgrade",
                                       "Upgrade-Insecure-Requests",
                                       "User-Agent",
                                       "Via",
                                       "X-Cache-Skip",
                                       "X-Datasource-Uid",
                                       "X-Forwarded-For",
                                       "X-Forwarded-Host",
                                       "X-Forwarded-Port",
                                       "X-Forwarded-Proto",
                                       "X-Grafana-From-Expr",
                                       "X-Grafana-Id",
                                       "X-Grafana-Internal-Request",
                                       "X-Grafana-Org-Id",
                                       "X-Grafana-Referer",
                                       "X-Grafana-Request-Id",
                                       "X-Grafana-Signed-Request-Id",
                                       "X-Plugin-Id",
                                       "X-Query-Group-Id",
                                       "X-Real-IP",
                                       "X-Request-Id"};
constexpr StringRef harmlessPrefixes[] = {
    "Sec-", "X-B3-", "X-Dashboard-", "X-Panel-", "X-Rule-", "http_X-Rule-"};

template <typename Names>
static bool isAmong(StringRef name, const Names &names) {
  return any_of(
      names, [&](StringRef other) { return name.equals_insensitive(other); });
}

Identity::Identity(const std::vector<Header> &headers,
                   std::vector<std::string> ignored)
    : ours(headers), ignored(std::move(ignored)) {
  // These say nothing of who asks, and a client has its own.
  erase_if(ours, [](const Header &header) {
    return isAmong(header.first, ArrayRef<StringRef>{"Host", "User-Agent"});
  });
}

bool Identity::isIgnored(StringRef name) const {
  return isAmong(name, harmlessNames) || isAmong(name, ignored) ||
         any_of(harmlessPrefixes, [&](StringRef prefix) {
           return name.starts_with_insensitive(prefix);
         });
}

bool Identity::matches(const std::vector<Header> &headers) const {
  // The values under `name`, in order. No value holds a line break.
  auto valuesOf = [](const std::vector<Header> &list, StringRef name) {
    std::string values;
    for (const auto &[other, value] : list)
      if (name.equals_insensitive(other))
        values += value + '\n';
    return values;
  };
  auto agreesOn = [&](StringRef name) {
    std::string wanted = valuesOf(ours, name), given = valuesOf(headers, name);
    return wanted.size() == given.size() &&
           CRYPTO_memcmp(wanted.data(), given.data(), given.size()) == 0;
  };
  bool agrees = all_of(credentialNames, agreesOn);
  for (const Header &header : ours)
    agrees &= agreesOn(header.first);
  return agrees;
}

const std::string *
Identity::findUnknown(const std::vector<Header> &headers) const {
  for (const auto &[name, value] : headers) {
    // A client may ask for protobuf.
    bool refusesJson = StringRef(name).equals_insensitive("Accept") &&
                       !StringRef(value).contains("application/json") &&
                       !StringRef(value).contains("*/*");
    if (refusesJson || (!isIgnored(name) && !findHeader(ours, name)))
      return &name;
  }
  return nullptr;
}

std::string fingerprint(const upstream::Endpoint &endpoint) {
  std::string secrets;
  for (const auto &[name, value] : endpoint.headers)
    secrets += StringRef(name).lower() + ':' + value + '\n';
  if (!endpoint.certificateFile.empty())
    secrets += readFile(endpoint.certificateFile, mebibyte).value_or("");
  // A slow hash, so that a state file is little help in guessing a password.
  std::array<uint8_t, 16> hash = {};
  PKCS5_PBKDF2_HMAC(secrets.data(), static_cast<int>(secrets.size()),
                    StringRef(endpoint.base).bytes_begin(),
                    static_cast<int>(endpoint.base.size()),
                    secrets.empty() ? 1 : 100'000, EVP_sha256(), hash.size(),
                    hash.data());
  return endpoint.base + ' ' + toHex(hash);
}

} // namespace asap::server
