#include "tools/server/state/Feed.h"

#include "tools/runtime/math/EvaluationError.h"
#include "llvm/ADT/STLExtras.h"

namespace asap::server {

using upstream::Failure;

/// How long a read serves other requests.
constexpr int64_t sharedFor = msPerSecond;
/// With no requests, a feed reads this often.
constexpr int64_t idleEvery = 5 * msPerMinute;
constexpr int64_t maxLateness = msPerHour, maxSilence = 3 * msPerHour;
constexpr std::chrono::seconds maxWaitForRead(10);

Feed::Feed(Link &link, Setup upstream, FeedSpec wanted)
    : spec(std::move(wanted)), setup(std::move(upstream)), link(link),
      retention(spec.span +
                std::clamp(spec.span / 8, 15 * msPerMinute, 6 * msPerHour)),
      reader(link, setup, spec.selector, spec.size), lateness(setup.lateness) {
  published.status = {.selector = spec.selector.spell(), .span = spec.span};
  reset();
}

bool Feed::serves(const FeedSpec &other) const {
  return spec.scan->key == other.scan->key && spec.span <= 2 * other.span &&
         other.span <= (spec.span + retention) / 2;
}

void Feed::require(runtime::Needs stores) {
  for (auto &[key, scan] : stores.scans)
    scan.rawReads = scan.allReads =
        runtime::TimeSet::present(1, 0).extendedBack(retention);
  std::lock_guard lock(mutex);
  needs = std::move(stores);
  storage->require(needs);
  if (covered)
    for (const auto &[key, scan] : needs.scans)
      storage->setCovered(key, *covered);
}

void Feed::reset() {
  storage = std::make_unique<runtime::Storage>(
      runtime::Storage::Mode::Following, link.options.stateFolder);
  storage->require(needs);
  covered.reset();
  lastRead.reset();
  revision = filling = runtime::uniqueNumber();
  isReady = false;
  isFirstFill = true;
  newest = -runtime::never;
  nextAdvance = nextSave = nextReport = 0;
}

void Feed::startAgain(const std::string &why) {
  link.warn("reading " + spec.selector.spell() + " again: " + why);
  // Replicas behind one address never agree, and must not be read without end.
  constexpr unsigned freeRestarts = 5;
  int64_t now = link.steadyNow();
  restarts = now - restingUntil < msPerHour ? restarts + 1 : 1;
  restingUntil = now;
  if (restarts > freeRestarts)
    restingUntil += 10 * msPerSecond << std::min(restarts - freeRestarts, 10U);
  isLoadDue = false;
  removeFile();
  reset();
  publish(restingUntil > now ? why : "");
}

void Feed::stop(Obstacle found) {
  link.warn("not following " + spec.selector.spell() + ": " + found.sentence);
  obstacle = std::move(found);
  removeFile();
  reset();
  publish(obstacle->sentence);
}

void Feed::rebuild(const std::string &why) {
  std::lock_guard lock(mutex);
  if (isReady)
    startAgain(why);
}

void Feed::giveUp(Obstacle found) {
  std::lock_guard lock(mutex);
  stop(std::move(found));
}

void Feed::allowMoreLateness() {
  std::lock_guard lock(mutex);
  lateness = std::max(lateness,
                      std::clamp(4 * lateness, 4 * msPerMinute, maxLateness));
}

FeedView Feed::view() {
  return {storage->snapshot(), *covered, settled, revision, filling};
}

void Feed::publish(const std::string &problem) {
  std::optional<runtime::Storage::Usage> usage;
  // Counting takes a pass over the series.
  if (int64_t now = link.steadyNow(); now >= nextReport) {
    usage = storage->usage();
    nextReport = isReady ? now + 30 * msPerSecond : 0;
  }
  std::lock_guard lock(reportMutex);
  published.isReady = isReady;
  published.obstacle = obstacle;
  published.status.problem = problem;
  published.status.filled =
      isReady   ? 1
      : covered ? std::min(0.99, double(covered->end - covered->start) /
                                     double(retention))
                : 0;
  if (!usage)
    return;
  published.status.series = usage->series;
  published.status.memoryBytes =
      usage->sampleBytes + usage->stateBytes + usage->indexBytes;
  published.diskBytes = usage->diskBytes;
}

Feed::Report Feed::report() const {
  std::lock_guard lock(reportMutex);
  return published;
}

void Feed::declareCovered(int64_t now) {
  covered->start = std::max(covered->start, now - retention);
  storage->setPresent(now);
  for (const auto &[key, scan] : needs.scans)
    storage->setCovered(key, *covered);
  storage->settle(settled);
}

Fetched<void> Feed::readUpTo(int64_t end, const Link::Present &present) {
  Read read{link.steadyNow(), present.estimated};
  ++readsBegun;
  lastRead.reset();
  // It goes back far enough to see each live series' last sample again.
  int64_t start = std::min(settled, covered->end - reader.interval() * 3 / 2);
  Fetched<void> done;
  try {
    done = readSpan({std::max(start, covered->start), end}, present);
    if (done && covered) {
      covered->end = end;
      // If every series has stopped, their sender may only be behind.
      int64_t heard =
          std::clamp(newest, present.measured - maxSilence, present.measured);
      settled = std::clamp(heard - lateness, covered->start, end);
      declareCovered(std::min(end, present.measured));
      lastRead = read;
    }
  } catch (const runtime::ReplayError &error) {
    stop({{"failed"}, error.what()});
  }
  if (!done && reader.isStuck())
    stop({{"failed"}, "even a small read is too large for the upstream"});
  if (obstacle)
    return {};
  failedReads += !done;
  failuresInRow = done ? 0 : failuresInRow + 1;
  if (failuresInRow == 1 && done.error().kind != Failure::Kind::TooLarge &&
      done.error().kind != Failure::Kind::Interrupted)
    link.warn("cannot read " + spec.selector.spell() + ": " +
              done.error().message);
  publish(done ? "" : done.error().message);
  return done;
}

std::optional<Forward> Feed::whyNotReady() const {
  std::lock_guard lock(reportMutex);
  if (published.isReady)
    return std::nullopt;
  return published.obstacle ? published.obstacle->forward : Forward{"filling"};
}

tl::expected<FeedView, Forward> Feed::viewAt(int64_t time, bool mustRead) {
  auto notReady = [&] { return tl::unexpected(*whyNotReady()); };
  const tl::unexpected unreachable(Forward{"upstream"});
  // A page of history takes long, and no request should wait for one.
  if (std::optional<Forward> why = whyNotReady())
    return tl::unexpected(*why);
  uint64_t readsBefore = readsBegun, failuresBefore = failedReads;
  std::unique_lock lock(mutex, maxWaitForRead);
  // Those who waited behind a read that failed do not each try again.
  if (!lock || failedReads > failuresBefore)
    return unreachable;
  if (!isReady)
    return notReady();
  if (lastRead && time <= covered->end &&
      (readsBegun > readsBefore ||
       (!mustRead && time <= lastRead->upstreamTime &&
        link.steadyNow() - lastRead->steadyTime < sharedFor)))
    return view();

  auto present = link.present();
  if (!present) {
    ++failedReads;
    return unreachable;
  }
  if (!setup.fits(*present))
    return tl::unexpected(Forward{"starting"});
  int64_t end = std::max({time, present->estimated, covered->end});
  if (end - covered->end > std::max(reader.pageLength(), 2 * idleEvery)) {
    isReady = false;
    nextAdvance = 0;
    publish();
    return notReady();
  }
  if (!readUpTo(end, *present))
    return unreachable;
  nextAdvance = isReady ? link.steadyNow() + idleEvery : 0;
  if (!isReady)
    return notReady();
  return view();
}

std::optional<FeedView> Feed::heldView() {
  std::lock_guard lock(mutex);
  return isReady && lastRead ? std::optional(view()) : std::nullopt;
}

bool Feed::advance() {
  std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock || obstacle ||
      link.steadyNow() < std::max(nextAdvance, restingUntil))
    return false;
  nextAdvance = link.steadyNow() + (msPerSecond << std::min(failuresInRow, 3U));
  auto present = link.present();
  if (!present || !setup.fits(*present))
    return false;
  int64_t now = present->estimated;
  if (std::exchange(isLoadDue, false))
    load(now);
  if (covered && covered->end < now - retention)
    reset();
  if (!covered) {
    settled = now - retention;
    covered = {settled, settled};
  }
  int64_t end = std::max(covered->end + 1,
                         std::min(now, covered->end + reader.pageLength()));
  if (auto done = readUpTo(end, *present); !done) {
    if (done.error().kind == Failure::Kind::TooLarge)
      nextAdvance = 0;
    return nextAdvance == 0;
  }
  bool wasReady = std::exchange(isReady, lastRead && end >= now);
  nextAdvance = isReady ? link.steadyNow() + idleEvery : 0;
  isFirstFill &= !isReady;
  if (isReady != wasReady)
    publish();
  if (isReady && !wasReady)
    link.inform("following " + spec.selector.spell() + ": " +
                std::to_string(report().status.series) + " series, for " +
                formatDuration(spec.span));
  return !isReady && !obstacle;
}

} // namespace asap::server
