// The accelerator's line to the upstream. It counts what is asked, and tells
// the time by the upstream's clock, so that a jump of our own changes nothing.

#ifndef ASAP_TOOLS_SERVER_STATE_LINK_H
#define ASAP_TOOLS_SERVER_STATE_LINK_H

#include "tools/server/state/Accelerator.h"
#include "tools/upstream/Api.h"

#include <atomic>
#include <mutex>

namespace asap::server {

template <typename T>
using Fetched = tl::expected<T, upstream::Failure>;

inline tl::unexpected<upstream::Failure> malformed(std::string message) {
  return tl::unexpected(upstream::Failure{upstream::Failure::Kind::Malformed,
                                          std::move(message)});
}

/// Measures wall time, for statistics.
class Timer {
public:
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
};

/// Any thread may use it.
class Link {
public:
  Link(upstream::Api &api, AcceleratorOptions options);

  upstream::Api &api;
  const AcceleratorOptions options;
  std::atomic<uint64_t> reads = 0, failedReads = 0, samplesRead = 0;

  /// Each fails unless the reply is of the given type, or a matrix.
  Fetched<upstream::Reply> query(const std::string &text,
                                 std::optional<int64_t> time,
                                 upstream::ResultType type);
  Fetched<upstream::Reply> queryRange(const std::string &text, int64_t start,
                                      int64_t end, int64_t step);

  struct Present {
    /// What the upstream's clock last showed, and the least it can show now.
    int64_t measured, estimated;
    /// Whether a range holds its start, as in Prometheus 2.
    bool hasClosedRanges;
    /// How often that clock has been seen to go back.
    uint64_t setbacks;
  };
  /// Asks the upstream, unless it told the time less than `maxAge` ms ago.
  Fetched<Present> present(int64_t maxAge = 15'000);
  /// What it last told, if anything.
  std::optional<Present> lastPresent();

  int64_t steadyNow() const { return options.steadyClock(); }
  void inform(const std::string &line) const { options.log(false, line); }
  void warn(const std::string &line) const { options.log(true, line); }

  /// Records that state was found to differ from the upstream.
  void noteMismatch(const std::string &sentence);
  void addMismatchesTo(AuditStatus &status);

private:
  Fetched<upstream::Reply> counted(Fetched<upstream::Reply> reply,
                                   upstream::ResultType type);

  std::mutex mutex;
  std::optional<Present> last;
  int64_t measuredAt = 0;
  uint64_t mismatches = 0;
  std::string lastMismatch;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_LINK_H
