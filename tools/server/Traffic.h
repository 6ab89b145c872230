// Counts of the requests that the server has had.

#ifndef ASAP_TOOLS_SERVER_TRAFFIC_H
#define ASAP_TOOLS_SERVER_TRAFFIC_H

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace asap::server {

/// The upper bounds of the buckets in which requests are timed, in seconds.
inline constexpr std::array latencyBounds = {0.001, 0.005, 0.025, 0.1,
                                             0.5,   2.5,   10.0,  60.0};

struct Traffic {
  struct Latencies {
    uint64_t count = 0;
    double seconds = 0;
    /// How many took at most each of `latencyBounds`.
    std::array<uint64_t, latencyBounds.size()> within = {};
  };
  /// By `X-Asap-Source`, and by `X-Asap-Reason`. The keys are literals.
  std::map<std::string_view, Latencies> sources = {
      {"plan", {}}, {"mixed", {}}, {"upstream", {}}};
  std::map<std::string_view, uint64_t> reasons;
  /// The name of the last header for which a query was forwarded.
  std::string unknownHeader;

  /// Requests that do not only read, and those past a limit.
  uint64_t forbidden = 0, overLimit = 0;
  uint64_t failedForwards = 0, underWay = 0;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_TRAFFIC_H
