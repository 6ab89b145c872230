// A client of Prometheus's HTTP API, with our own credentials.

#ifndef ASAP_TOOLS_UPSTREAM_CLIENT_H
#define ASAP_TOOLS_UPSTREAM_CLIENT_H

#include "tools/upstream/Api.h"
#include "tools/upstream/Connections.h"

namespace asap::upstream {

struct ClientLimits {
  /// For a whole request, from connecting to the reply's last byte.
  std::chrono::milliseconds timeout = std::chrono::seconds(130);
  size_t replyBytes = size_t{64} << 20;
};

/// A failure's message starts with the URL.
class Client : public Api {
public:
  explicit Client(Endpoint endpoint, ClientLimits limits = {})
      : connections(std::move(endpoint)), limits(limits) {}

  tl::expected<Reply, Failure> query(const std::string &text,
                                     std::optional<int64_t> time) override;
  tl::expected<Reply, Failure> queryRange(const std::string &text,
                                          int64_t start, int64_t end,
                                          int64_t step) override;
  tl::expected<Document, Failure> get(const std::string &path,
                                      const Parameters &parameters) override;

  /// Fails every request that is under way, and all later ones.
  void interrupt() { connections.interrupt(); }

private:
  tl::expected<Reply, Failure> evaluate(const std::string &path,
                                        Parameters parameters);
  /// Sends `request`, and has `read(body, status)` make sense of the reply.
  template <typename T, typename Read>
  tl::expected<T, Failure> ask(HttpRequest request, const Read &read);

  Connections connections;
  ClientLimits limits;
};

} // namespace asap::upstream

#endif // ASAP_TOOLS_UPSTREAM_CLIENT_H
