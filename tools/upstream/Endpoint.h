// Where a Prometheus is, and the credentials and certificates that reach it.

#ifndef ASAP_TOOLS_UPSTREAM_ENDPOINT_H
#define ASAP_TOOLS_UPSTREAM_ENDPOINT_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <vector>

namespace asap::upstream {

struct Url {
  /// `http[s]://HOST[:PORT][/PREFIX]`, with no last slash and no secret.
  std::string base;
  std::string user, password;
};
/// Reads `http[s]://[USER:PASSWORD@]HOST[:PORT][/PREFIX]`.
tl::expected<Url, std::string> parseUrl(llvm::StringRef text);

using Header = std::pair<std::string, std::string>;
/// Reads `NAME: VALUE`.
tl::expected<Header, std::string> parseHeader(llvm::StringRef text);
/// The value of the first header called `name` in any case, or null.
const std::string *findHeader(const std::vector<Header> &headers,
                              llvm::StringRef name);

/// The names and values of a query string or a form, in order.
using Parameters = std::vector<std::pair<std::string, std::string>>;
std::string encodeForm(const Parameters &parameters);
/// Null if Go's `url.ParseQuery` would refuse `text`.
std::optional<Parameters> decodeForm(llvm::StringRef text);

struct Endpoint {
  /// As `Url::base`.
  std::string base;
  /// Sent with each request of our own. They may hold secrets.
  std::vector<Header> headers;
  /// PEM files. With no `caFile`, the system's authorities are trusted.
  std::string caFile, certificateFile, keyFile;
};

/// An endpoint as the command line gives it.
struct EndpointOptions {
  Url url;
  std::vector<Header> headers;
  std::string passwordFile, bearerTokenFile, caFile, certificateFile, keyFile;

  /// Reads the files of secrets, and checks that the others can be read.
  tl::expected<Endpoint, std::string> resolve() const;
};

} // namespace asap::upstream

#endif // ASAP_TOOLS_UPSTREAM_ENDPOINT_H
