// Evaluates the pieces of one request. Evaluation.cpp runs programs and asks
// the upstream, and KeptSteps.cpp reuses the steps of earlier requests.

#ifndef ASAP_TOOLS_SERVER_STATE_EVALUATION_H
#define ASAP_TOOLS_SERVER_STATE_EVALUATION_H

#include "tools/runtime/exec/Evaluator.h"
#include "tools/server/state/Feed.h"
#include "tools/server/state/Frames.h"
#include "tools/server/state/LruCache.h"
#include "tools/server/state/Piece.h"

namespace asap::server {

/// Consecutive steps of one piece. They do not change once they are shared.
struct KeptRun {
  PiecePtr source;
  Steps steps;
  std::shared_ptr<const SeriesList> series;
  std::vector<std::shared_ptr<const Frame>> frames;
  /// Of the source's feeds, when the steps were computed.
  std::vector<uint64_t> revisions;
  /// The most steps that one request has asked for.
  size_t mostAsked = 0;
  /// How many series it had when those in no frame were last dropped.
  size_t seriesWhenTidied = 0;

  Frames slice(size_t from, size_t to) const;
};

/// What requests leave for later ones.
struct Leftovers {
  explicit Leftovers(uint64_t memoryBytes)
      : keptRuns(memoryBytes / 8), evaluators(memoryBytes / 16) {}

  /// By `Kept::key`, the step, and the remainder of the times by the step.
  using RunKey = std::tuple<std::string, int64_t, int64_t>;
  LruCache<RunKey, std::shared_ptr<const KeptRun>> keptRuns;
  /// An evaluator remembers how its program maps label sets. A program has a
  /// few, for requests that overlap.
  LruCache<std::pair<const runtime::Program *, int>,
           std::shared_ptr<runtime::Evaluator>>
      evaluators;
};

template <typename T>
using Answered = tl::expected<T, Forward>;

class Evaluation {
public:
  /// `views` has one of each feed that the pieces read, by its place.
  Evaluation(Link &link, const Setup &setup, Leftovers &leftovers,
             std::map<size_t, FeedView> views, const Link::Present &present,
             const QueryRequest &request)
      : link(link), setup(setup), leftovers(leftovers), views(std::move(views)),
        present(present), request(request) {}

  Answered<Frames> evaluate(const Piece &piece, Steps steps);

private:
  Answered<Frames> evaluate(const Asked &asked, Steps steps);
  Answered<Frames> evaluate(const Computed &computed, Steps steps);
  Answered<Frames> evaluate(const Kept &kept, Steps steps);

  /// The steps of `source` up to this time will not change.
  int64_t settledFor(const Piece &source) const;
  /// Whether the oldest steps that `run` holds from `from` on are still so.
  Answered<bool> keepsOldest(const Piece &source, const KeptRun &run,
                             size_t from);

  Link &link;
  const Setup &setup;
  Leftovers &leftovers;
  const std::map<size_t, FeedView> views;
  const Link::Present present;
  const QueryRequest &request;
};

/// Whether it has an annotation that may come and go with the samples, which an
/// answer from state could not repeat.
bool remarksOnValues(const upstream::Reply &reply);

/// How the steps of `run` from `from` on differ from the first `count` of
/// `again`.
std::optional<std::string> findChange(const KeptRun &run, size_t from,
                                      const Frames &again, size_t count);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_EVALUATION_H
