// One plan of the workload, with the feeds that it reads. It never changes, so
// a new one can be made beside it, and take over its feeds. Planning.cpp makes
// one, and Routing.cpp finds the pieces that answer a request.

#ifndef ASAP_TOOLS_SERVER_STATE_SERVEDPLAN_H
#define ASAP_TOOLS_SERVER_STATE_SERVEDPLAN_H

#include "tools/server/state/Evaluation.h"
#include "tools/server/state/Learning.h"

namespace asap::server {

/// What is known of the upstream's series. It outlasts a plan.
struct Measurements {
  /// By selector.
  std::map<std::string, SelectorSize> sizes;
  std::map<std::string, Feed::Obstacle> obstacles;
  /// How many values a label has, by selector and label.
  std::map<std::pair<std::string, std::string>, int64_t> distinct;
};

struct PlannedQuery {
  std::string name, text;
  /// Set if the plan leaves it to the upstream.
  std::optional<Forward> forward;
  /// A sentence on how it is answered.
  std::string why;
  std::vector<size_t> feeds;
  bool asksUpstream = false;
  Tolerance tolerance;
};

/// How a request's text is answered.
struct Route {
  /// The planned query that it matches, if any.
  std::optional<size_t> query;
  /// Null if it is forwarded.
  PiecePtr root;
  Forward forward{"unplanned"};
  bool isScalar = false;
  /// For each feed that it reads, how far before the evaluation time.
  std::map<size_t, int64_t> reaches;
};

class ServedPlan {
public:
  /// `workload` is `.mlir` text that is not lowered yet. `earlier` is null, or
  /// a plan for the same setup, whose state is kept wherever it is needed.
  static tl::expected<std::shared_ptr<ServedPlan>, std::string>
  make(const Planner &planner, const std::string &workload,
       const std::vector<LearnedQuery> &learned, Link &link, const Setup &setup,
       Measurements &measured, const ServedPlan *earlier);
  ~ServedPlan();

  /// Any thread may call it.
  std::shared_ptr<const Route> routeOf(const std::string &text);
  /// MLIR frees nothing of the requests that it has read, so after very many
  /// different ones the plan should be made again.
  bool isWorn() const { return loweredBytes > wornAfter; }

  const Setup setup;
  /// In the workload's order.
  std::vector<PlannedQuery> queries;
  std::vector<std::shared_ptr<Feed>> feeds;
  std::shared_ptr<Leftovers> leftovers;
  /// Predicted: of all queries, and as written of those that are not forwarded.
  double cores = 0, asWrittenCores = 0, acceleratedCores = 0;

private:
  ServedPlan(Link &link, Setup setup);

  /// What needs MLIR. `mutex` guards it.
  struct Modules;
  void addFeeds(const Measurements &measured, const ServedPlan *earlier);
  void addQueries(const Measurements &measured);
  Route match(const std::string &text);

  Link &link;
  std::mutex mutex;
  std::unique_ptr<Modules> modules;
  LruCache<std::string, std::shared_ptr<const Route>> routes;
  const size_t wornAfter;
  std::atomic<size_t> loweredBytes = 0;
};

/// None if there is no plan.
inline std::span<const std::shared_ptr<Feed>> feedsOf(const ServedPlan *plan) {
  return plan ? std::span(plan->feeds)
              : std::span<const std::shared_ptr<Feed>>();
}

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_SERVEDPLAN_H
