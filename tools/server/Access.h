// Which requests may reach the upstream, and which may be answered from state.

#ifndef ASAP_TOOLS_SERVER_ACCESS_H
#define ASAP_TOOLS_SERVER_ACCESS_H

#include "tools/server/Http.h"

namespace asap::server {

/// Whether this is a request of Prometheus's API that is known only to read.
bool onlyReads(llvm::StringRef method, llvm::StringRef path);

/// Tells whether a request comes from whom our own requests do. State holds
/// what the upstream showed us, and may show another something else.
class Identity {
public:
  /// `ours` go with our own requests. `ignored` names more headers that do not
  /// change the upstream's answer.
  Identity(const std::vector<Header> &ours, std::vector<std::string> ignored);

  /// Whether `headers` has each of ours once, with the same value, and no other
  /// credential or tenant.
  bool matches(const std::vector<Header> &headers) const;

  /// The first header that is neither ours nor known to be harmless, or null.
  /// A proxy may take any header for a user or a tenant.
  const std::string *findUnknown(const std::vector<Header> &headers) const;

private:
  bool isIgnored(llvm::StringRef name) const;

  std::vector<Header> ours;
  std::vector<std::string> ignored;
};

/// A name for the data that `endpoint` shows, which gives no secret away.
std::string fingerprint(const upstream::Endpoint &endpoint);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_ACCESS_H
