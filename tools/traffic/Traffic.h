// Learns a workload from PromQL requests, one at a time and in bounded memory:
// each query's cadence, span and step. Requests that differ only in the values
// of label matchers become one query with parameters. Times are Unix
// milliseconds. It is not thread-safe.

#ifndef ASAP_TOOLS_TRAFFIC_TRAFFIC_H
#define ASAP_TOOLS_TRAFFIC_TRAFFIC_H

#include "passes/frontend/promql/Variables.h"
#include "tools/traffic/Cadence.h"
#include "tools/traffic/Shape.h"

#include <unordered_map>

namespace asap::traffic {

/// Where a query was first seen. The caller decides what the numbers mean.
struct Origin {
  size_t source = 0, line = 0;
};

struct Request {
  std::string_view query;
  int64_t askedAt;
  /// An instant query has `start == end`, and then its step does not matter.
  int64_t start, end, step = 0;
  /// How long it took, if that is known.
  std::optional<double> seconds;
  /// The rule group that asked. A rule's matchers never change, so rules are
  /// not folded together.
  std::string_view ruleGroup;
  Origin origin;
};

struct LearnedQuery {
  /// The first request's text, with `${label}` for each value that varied.
  std::string text;
  /// That request's values of those.
  promql::Bindings parameters;
  /// Absent if it was asked once.
  std::optional<Cadence::Schedule> schedule;
  /// The longest span asked at this step. Both are 0 for an instant query.
  int64_t span, step;
  /// The mean of the requests that had one.
  std::optional<double> seconds;
  uint64_t requests;
  std::string metric, ruleGroup;
  Origin origin;
};

class Traffic {
public:
  struct Limits {
    /// Past either, the queries that were asked least are dropped.
    size_t queries = 10'000, bytes = size_t(64) << 20;
    /// If set, a query that is not asked for this long is forgotten, and a
    /// cadence is that of the query's own recent requests. Requests must then
    /// come roughly in order. Otherwise it is the mean over all the traffic.
    std::optional<int64_t> memory;
  };

  explicit Traffic(const Limits &limits) : limits(limits) {}

  /// Returns false, and learns nothing, if the request is too long, is not made
  /// of PromQL's tokens, or has an impossible range.
  bool observe(const Request &request);
  /// Tells it the time, so that idle queries are forgotten with no new request.
  void advanceTo(int64_t now);

  /// In the order in which they were first seen.
  std::vector<LearnedQuery> queries() const;
  /// The requests whose queries were dropped to stay within the limits.
  uint64_t droppedRequests() const { return dropped; }

private:
  struct Entry {
    std::string text, ruleGroup;
    Shape shape;
    /// For each slot.
    std::vector<bool> varies;
    Cadence cadence;
    int64_t span = 0, step = 0;
    double seconds = 0;
    uint64_t timedRequests = 0, order = 0;
    size_t bytes = 0;
    Origin origin;
  };

  bool isForgotten(const Entry &entry) const;
  void makeRoom(size_t wanted);
  LearnedQuery describe(const Entry &entry) const;

  Limits limits;
  std::unordered_map<std::string, Entry> entries;
  size_t bytes = 0;
  uint64_t added = 0, dropped = 0;
  int64_t earliest = INT64_MAX, latest = INT64_MIN;
};

} // namespace asap::traffic

#endif // ASAP_TOOLS_TRAFFIC_TRAFFIC_H
