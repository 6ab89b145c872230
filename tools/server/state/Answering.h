// Answers requests from a plan, checks each query's first answer against the
// upstream's, and keeps count.

#ifndef ASAP_TOOLS_SERVER_STATE_ANSWERING_H
#define ASAP_TOOLS_SERVER_STATE_ANSWERING_H

#include "tools/server/state/ServedPlan.h"

namespace asap::server {

/// Any thread may use it.
class Answering {
public:
  explicit Answering(Link &link) : link(link) {}

  Answered<QueryAnswer> answer(ServedPlan &plan, const QueryRequest &request);

  /// Makes every query's next answer a first one.
  void forgetChecks();
  void forgetQueriesNotIn(const ServedPlan &plan);
  /// What all the answers so far would have taken upstream.
  double asWrittenSeconds();
  /// Fills in `status.queries`, and adds to the totals.
  void describe(const ServedPlan &plan, Status &status);

private:
  /// One try at a request.
  struct Attempt {
    upstream::Reply reply;
    /// `FeedView::filling` of each feed that it read.
    std::vector<uint64_t> fillings;
  };
  Answered<Attempt> compute(ServedPlan &plan, const Route &route,
                            const QueryRequest &request, bool mustRead);
  Answered<Attempt> check(ServedPlan &plan, const Route &route,
                          const QueryRequest &request, Attempt ours);
  Answered<QueryAnswer> answer(ServedPlan &plan, const Route &route,
                               QueryRequest request);
  void suspend(const std::string &query, Forward forward, std::string why,
               int64_t ms);

  /// Of one planned query.
  struct Record {
    uint64_t answered = 0, forwarded = 0;
    double asWrittenSeconds = 0, answeringSeconds = 0;
    /// The `Attempt::fillings` with which its answer was found right, and
    /// whether that had any series. An empty one proves little.
    std::map<std::vector<uint64_t>, bool> checked;
    /// The upstream's remarks, which we cannot make ourselves. They name places
    /// in the text, so once there are any, each text is checked.
    std::map<std::string, std::vector<std::string>> infos;
    unsigned mismatches = 0;
    /// It is forwarded until this time on the steady clock.
    int64_t suspendedUntil = INT64_MIN;
    Forward forward;
    std::string why;

    bool vouchesFor(const Attempt &attempt, const std::string &text) const;
  };

  Link &link;
  std::mutex mutex;
  /// By the query's name, which outlasts a plan.
  std::map<std::string, Record> records;
  uint64_t answersChecked = 0;
  double savedSeconds = 0, spentSeconds = 0;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_ANSWERING_H
