// Learns a workload from the requests that the server sees, and keeps it in a
// workload file so that it outlasts a restart.

#ifndef ASAP_TOOLS_SERVER_STATE_LEARNING_H
#define ASAP_TOOLS_SERVER_STATE_LEARNING_H

#include "tools/server/state/Link.h"
#include "tools/traffic/Traffic.h"

namespace asap::server {

/// A query to plan. Its cadence is rounded coarsely, so that steady traffic
/// gives the same workload each time.
struct LearnedQuery {
  /// It stays the same for as long as the text and the step do.
  std::string name;
  std::string text;
  promql::Bindings parameters;
  /// `span` and `step` are 0 for an instant query.
  int64_t every, span, step;

  bool operator==(const LearnedQuery &) const = default;
};

/// Any thread may call `observe`, and one the others.
class Learning {
public:
  /// Starts from the saved workload, if there is one.
  explicit Learning(Link &link);

  void observe(const QueryRequest &request);
  /// The queries that were asked most, of those asked more than once.
  std::vector<LearnedQuery> workload();
  void save(const std::vector<LearnedQuery> &queries);

private:
  void load();
  /// Observes requests that would have taught it `query`.
  void recall(const LearnedQuery &query);
  std::string filePath() const;

  Link &link;
  std::mutex mutex;
  traffic::Traffic traffic;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_LEARNING_H
