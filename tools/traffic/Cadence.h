// Infers how often a query runs from its requests, in constant memory. They may
// come in any order. Times are Unix milliseconds.

#ifndef ASAP_TOOLS_TRAFFIC_CADENCE_H
#define ASAP_TOOLS_TRAFFIC_CADENCE_H

#include <cstdint>
#include <optional>

namespace asap::traffic {

class Cadence {
public:
  /// `evaluatedAt` is the time that the request asks about.
  void add(int64_t askedAt, int64_t evaluatedAt);
  /// Once the requests span over twice `memory`, drops the older half.
  void fade(int64_t memory);

  uint64_t requests() const { return count; }
  int64_t firstAsked() const { return first; }
  int64_t lastAsked() const { return last; }

  struct Schedule {
    int64_t every;
    /// Set if every request fell this long after a multiple of `every`.
    std::optional<int64_t> phase;
  };
  /// The schedule that gives the same load, if requests were watched for
  /// `watched` ms. So a dashboard that refreshed every 30s for one hour of ten
  /// runs every 5m. Nothing for a single request.
  std::optional<Schedule> over(int64_t watched) const;

private:
  uint64_t count = 0;
  int64_t first = 0, last = 0;
  /// Every evaluation time is `anchor` plus a multiple of `grid`.
  int64_t anchor = 0, grid = 0;
};

} // namespace asap::traffic

#endif // ASAP_TOOLS_TRAFFIC_CADENCE_H
