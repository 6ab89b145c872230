// What we ask of a Prometheus. Client asks over HTTP; tests stand in for it.

#ifndef ASAP_TOOLS_UPSTREAM_API_H
#define ASAP_TOOLS_UPSTREAM_API_H

#include "tools/upstream/Endpoint.h"
#include "tools/upstream/Reply.h"

namespace asap::upstream {

/// Times are Unix milliseconds. Any thread may call it.
class Api {
public:
  virtual ~Api() = default;

  /// With no `time`, the upstream takes its own present.
  virtual tl::expected<Reply, Failure> query(const std::string &text,
                                             std::optional<int64_t> time) = 0;
  virtual tl::expected<Reply, Failure> queryRange(const std::string &text,
                                                  int64_t start, int64_t end,
                                                  int64_t step) = 0;

  /// A successful reply that is not marked as partial.
  struct Document {
    /// All of the reply, with `data` inside.
    std::string json;
    std::vector<std::string> warnings;
  };
  /// Gets `/api/v1/PATH`, such as `status/flags`.
  virtual tl::expected<Document, Failure> get(const std::string &path,
                                              const Parameters &parameters) = 0;
};

} // namespace asap::upstream

#endif // ASAP_TOOLS_UPSTREAM_API_H
