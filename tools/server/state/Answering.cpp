#include "tools/server/state/Answering.h"

#include "llvm/Support/FormatVariadic.h"

namespace asap::server {
namespace {

using upstream::ResultType;

/// A client's clock may be this far ahead of the upstream's.
constexpr int64_t maxLead = msPerMinute;
/// How long a query is forwarded once its answer has been of no use to us.
constexpr int64_t uselessFor = 10 * msPerMinute;
constexpr size_t maxChecksKept = 64;

tl::unexpected<Forward> forward(std::string_view reason) {
  return tl::unexpected(Forward{reason});
}

const std::string &nameOf(const ServedPlan &plan, const Route &route) {
  return plan.queries[*route.query].name;
}

Steps stepsOf(const QueryRequest &request) {
  if (!request.step)
    return Steps::single(*request.start);
  return {*request.start, request.step,
          size_t((request.end - *request.start) / request.step + 1)};
}

ResultType typeOf(const Route &route, const QueryRequest &request) {
  return request.step     ? ResultType::Matrix
         : route.isScalar ? ResultType::Scalar
                          : ResultType::Vector;
}

bool onlyKeepsAskedSteps(const Piece &piece) {
  const auto *kept = std::get_if<Kept>(&piece.kind);
  return kept ? onlyKeepsAskedSteps(*kept->source)
              : std::holds_alternative<Asked>(piece.kind);
}

} // namespace

bool Answering::Record::vouchesFor(const Attempt &attempt,
                                   const std::string &text) const {
  auto hadSeries = checked.find(attempt.fillings);
  return hadSeries != checked.end() &&
         (hadSeries->second || attempt.reply.series.empty()) &&
         (infos.empty() || infos.contains(text));
}

void Answering::suspend(const std::string &query, Forward forward,
                        std::string why, int64_t ms) {
  std::lock_guard lock(mutex);
  Record &record = records[query];
  record.suspendedUntil = link.steadyNow() + ms;
  record.forward = forward;
  record.why = std::move(why);
}

Answered<Answering::Attempt> Answering::compute(ServedPlan &plan,
                                                const Route &route,
                                                const QueryRequest &request,
                                                bool mustRead) {
  for (auto [feed, reach] : route.reaches)
    if (std::optional<Forward> why = plan.feeds[feed]->whyNotReady())
      return tl::unexpected(*why);
  Steps steps = stepsOf(request);
  auto present = link.present();
  if (present && steps.last() > present->estimated + maxLead)
    present = link.present(/*maxAge=*/msPerSecond);
  if (!present)
    return forward("upstream");
  if (!plan.setup.fits(*present))
    return forward("starting");
  if (!route.reaches.empty() && steps.last() > present->estimated + maxLead)
    return forward("uncovered");

  Attempt attempt;
  std::map<size_t, FeedView> views;
  for (auto [feed, reach] : route.reaches) {
    auto view = plan.feeds[feed]->viewAt(steps.last(), mustRead);
    if (!view)
      return tl::unexpected(view.error());
    if (steps.start - reach <= view->covered.start)
      return forward("uncovered");
    attempt.fillings.push_back(view->filling);
    views.emplace(feed, std::move(*view));
  }
  auto frames = Evaluation(link, plan.setup, *plan.leftovers, std::move(views),
                           *present, request)
                    .evaluate(*route.root, steps);
  if (!frames) {
    if (std::string_view reason = frames.error().reason;
        reason == "histograms" || reason == "warnings")
      suspend(nameOf(plan, route), frames.error(),
              "The upstream's answer to a part of it has " +
                  std::string(reason) + ".",
              uselessFor);
    return tl::unexpected(frames.error());
  }
  size_t points = 0;
  for (const auto &frame : frames->frames)
    points += frame->values.size();
  if (points > link.options.maxPoints)
    return forward("failed");
  attempt.reply = frames->toReply(steps, typeOf(route, request));
  return attempt;
}

Answered<Answering::Attempt> Answering::check(ServedPlan &plan,
                                              const Route &route,
                                              const QueryRequest &request,
                                              Attempt ours) {
  const PlannedQuery &query = plan.queries[*route.query];
  std::optional<std::string> difference;
  // Samples may arrive between the two answers, so both are tried again.
  for (int round = 0; round < 3; ++round) {
    Timer timer;
    auto theirs = request.step ? link.queryRange(request.text, *request.start,
                                                 request.end, request.step)
                               : link.query(request.text, request.start,
                                            typeOf(route, request));
    double seconds = timer.seconds();
    if (!theirs) {
      if (theirs.error().kind == upstream::Failure::Kind::TooLarge)
        suspend(nameOf(plan, route), {"upstream"},
                "It is too large for the upstream, so it cannot be checked.",
                uselessFor);
      return forward("upstream");
    }
    if (remarksOnValues(*theirs)) {
      suspend(nameOf(plan, route), {"warnings"},
              "The upstream's answer has warnings.", uselessFor);
      return forward("warnings");
    }
    if (findDifference(ours.reply, *theirs, query.tolerance)) {
      Answered<Attempt> again =
          compute(plan, route, request, /*mustRead=*/true);
      if (!again)
        return again;
      ours = std::move(*again);
    }
    difference = findDifference(ours.reply, *theirs, query.tolerance);
    if (difference)
      continue;
    std::lock_guard lock(mutex);
    ++answersChecked;
    Record &record = records[nameOf(plan, route)];
    if (record.checked.size() >= maxChecksKept)
      record.checked.erase(record.checked.begin());
    record.checked[ours.fillings] |= !ours.reply.series.empty();
    record.asWrittenSeconds = seconds;
    if (record.infos.size() >= maxChecksKept)
      record.infos.erase(record.infos.begin());
    if (!record.infos.empty() || !theirs->infos.empty())
      record.infos[request.text] = std::move(theirs->infos);
    return ours;
  }

  std::unique_lock lock(mutex);
  ++answersChecked;
  unsigned earlier = records[nameOf(plan, route)].mismatches++;
  lock.unlock();
  link.noteMismatch("in the answer to '" + query.name + "', " + *difference);
  suspend(nameOf(plan, route), {"audit"},
          "Its answer differed from the upstream's: " + *difference + ".",
          10 * msPerSecond << std::min(2 * earlier, 13U));
  // If it differs from new state too, the state is not at fault.
  if (earlier < 2) {
    plan.leftovers->keptRuns.clear();
    for (auto [feed, reach] : route.reaches)
      plan.feeds[feed]->rebuild(
          "an answer from it differs from the upstream's");
  }
  return forward("audit");
}

Answered<QueryAnswer> Answering::answer(ServedPlan &plan, const Route &route,
                                        QueryRequest request) {
  if (!route.root)
    return tl::unexpected(route.forward);
  if (!request.step && onlyKeepsAskedSteps(*route.root))
    return forward("cheaper");
  if (std::lock_guard lock(mutex);
      link.steadyNow() < records[nameOf(plan, route)].suspendedUntil)
    return tl::unexpected(records[nameOf(plan, route)].forward);
  if (!request.start) {
    auto present = link.present(/*maxAge=*/0);
    if (!present)
      return forward("upstream");
    request.start = present->measured;
  }
  auto isTime = [](int64_t time) { return time > 0 && time < maxDuration; };
  if (!isTime(*request.start) || request.step < 0 ||
      request.step > maxDuration ||
      (request.step && (!isTime(request.end) || request.end < *request.start)))
    return forward("uncovered");

  Answered<Attempt> ours = compute(plan, route, request, /*mustRead=*/false);
  std::unique_lock lock(mutex);
  if (ours && !records[nameOf(plan, route)].vouchesFor(*ours, request.text)) {
    lock.unlock();
    ours = check(plan, route, request, std::move(*ours));
    lock.lock();
  }
  if (!ours)
    return tl::unexpected(ours.error());
  const auto &infos = records[nameOf(plan, route)].infos;
  if (auto known = infos.find(request.text); known != infos.end())
    ours->reply.infos = known->second;
  return QueryAnswer{std::move(ours->reply), route.root->asksUpstream};
}

Answered<QueryAnswer> Answering::answer(ServedPlan &plan,
                                        const QueryRequest &request) {
  Timer timer;
  std::shared_ptr<const Route> route = plan.routeOf(request.text);
  Answered<QueryAnswer> result = answer(plan, *route, request);
  std::lock_guard lock(mutex);
  spentSeconds += timer.seconds();
  if (!route->query)
    return result;
  Record &record = records[nameOf(plan, *route)];
  ++(result ? record.answered : record.forwarded);
  if (result) {
    record.answeringSeconds += timer.seconds();
    savedSeconds += record.asWrittenSeconds;
  }
  return result;
}

void Answering::forgetChecks() {
  std::lock_guard lock(mutex);
  for (auto &[query, record] : records)
    record.checked.clear();
}

void Answering::forgetQueriesNotIn(const ServedPlan &plan) {
  std::lock_guard lock(mutex);
  std::map<std::string, Record> kept;
  for (const PlannedQuery &query : plan.queries)
    kept.insert(records.extract(query.name));
  records = std::move(kept);
}

double Answering::asWrittenSeconds() {
  std::lock_guard lock(mutex);
  return savedSeconds;
}

void Answering::describe(const ServedPlan &plan, Status &status) {
  std::lock_guard lock(mutex);
  status.asWrittenSeconds = savedSeconds;
  status.spentSeconds += spentSeconds;
  status.audit.answersChecked = answersChecked;
  for (const PlannedQuery &query : plan.queries) {
    const Record &record = records[query.name];
    std::optional<std::string> whyForwarded;
    for (size_t place : query.feeds)
      if (const FeedStatus &feed = status.feeds[place]; !feed.problem.empty())
        whyForwarded =
            feed.selector + " is not followed: " + feed.problem + ".";
      else if (feed.filled < 1)
        whyForwarded =
            "The history of " + feed.selector + " is still being read.";
    if (link.steadyNow() < record.suspendedUntil)
      whyForwarded = record.why;
    status.queries.push_back({query.name, query.text,
                              query.forward || whyForwarded ? "upstream"
                              : query.asksUpstream          ? "mixed"
                                                            : "plan",
                              whyForwarded.value_or(query.why), record.answered,
                              record.forwarded, record.asWrittenSeconds,
                              record.answeringSeconds});
  }
}

} // namespace asap::server
