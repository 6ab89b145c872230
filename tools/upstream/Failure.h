// Why a request to the upstream gave nothing that may be used.

#ifndef ASAP_TOOLS_UPSTREAM_FAILURE_H
#define ASAP_TOOLS_UPSTREAM_FAILURE_H

#include <algorithm>
#include <string>
#include <string_view>

namespace asap::upstream {

struct Failure {
  enum class Kind {
    /// No connection, or no TLS.
    Unreachable,
    /// We or the upstream gave up waiting.
    TimedOut,
    /// The reply ended early.
    Cut,
    /// The reply is whole, but says that some data is missing from it.
    Partial,
    /// Past the upstream's limit on samples, or ours on bytes: ask for less.
    TooLarge,
    /// HTTP 401 or 403.
    Denied,
    /// Any other error of the upstream's, or a redirect.
    Refused,
    /// Not a reply of Prometheus's API.
    Malformed,
    /// We are stopping, or whoever asked has gone.
    Interrupted,
  };
  Kind kind;
  /// One printable line, with no secret of ours.
  std::string message;
  /// HTTP's, or 0 if there was no whole reply.
  int status = 0;
};

/// A server's own words, on one short line that is safe for a terminal.
inline std::string printable(std::string_view text) {
  std::string safe(text.substr(0, 300));
  std::ranges::replace_if(safe, [](char c) { return c < ' ' || c > '~'; }, ' ');
  return safe;
}

} // namespace asap::upstream

#endif // ASAP_TOOLS_UPSTREAM_FAILURE_H
