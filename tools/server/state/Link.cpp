#include "tools/server/state/Link.h"

namespace asap::server {

using upstream::Reply, upstream::ResultType;

/// A smaller step back is within any lateness, or is two replies overtaking.
constexpr int64_t notableSetback = 5000;

static AcceleratorOptions withDefaults(AcceleratorOptions options) {
  if (!options.log)
    options.log = [](bool, const std::string &) {};
  if (!options.steadyClock)
    options.steadyClock = [] {
      return std::chrono::duration_cast<std::chrono::milliseconds>(
                 std::chrono::steady_clock::now().time_since_epoch())
          .count();
    };
  return options;
}

Link::Link(upstream::Api &api, AcceleratorOptions options)
    : api(api), options(withDefaults(std::move(options))) {}

Fetched<Reply> Link::counted(Fetched<Reply> reply, ResultType type) {
  ++reads;
  if (reply && reply->type != type)
    reply = malformed("the reply's result has an unexpected type");
  if (!reply) {
    ++failedReads;
    return reply;
  }
  size_t samples = 0;
  for (const upstream::Series &series : reply->series)
    samples += series.times.size();
  samplesRead += samples;
  return reply;
}

Fetched<Reply> Link::query(const std::string &text, std::optional<int64_t> time,
                           ResultType type) {
  return counted(api.query(text, time), type);
}

Fetched<Reply> Link::queryRange(const std::string &text, int64_t start,
                                int64_t end, int64_t step) {
  return counted(api.queryRange(text, start, end, step), ResultType::Matrix);
}

std::optional<Link::Present> Link::lastPresent() {
  std::lock_guard lock(mutex);
  std::optional<Present> present = last;
  if (present)
    present->estimated += steadyNow() - measuredAt;
  return present;
}

Fetched<Link::Present> Link::present(int64_t maxAge) {
  std::optional<Present> before = lastPresent();
  if (before && before->estimated - before->measured < maxAge)
    return *before;
  // A result carries its evaluation time. This one is 2 if ranges are closed,
  // so an upgrade from Prometheus 2 shows at once.
  auto reply = query("scalar(count_over_time(vector(1)[1ms:1ms]))",
                     std::nullopt, ResultType::Scalar);
  if (!reply)
    return tl::unexpected(reply.error());
  if (reply->series.size() != 1 || reply->series[0].times.size() != 1)
    return malformed("a scalar's reply has no value");
  int64_t time = reply->series[0].times[0];
  std::lock_guard lock(mutex);
  bool wentBack = before && time < before->measured - notableSetback;
  last = {time, time, reply->series[0].values[0] == 2,
          (last ? last->setbacks : 0) + wentBack};
  measuredAt = steadyNow();
  return *last;
}

void Link::noteMismatch(const std::string &sentence) {
  warn("audit: " + sentence);
  std::lock_guard lock(mutex);
  ++mismatches;
  lastMismatch = sentence;
}

void Link::addMismatchesTo(AuditStatus &status) {
  std::lock_guard lock(mutex);
  status.mismatches = mismatches;
  status.lastMismatch = lastMismatch;
}

} // namespace asap::server
