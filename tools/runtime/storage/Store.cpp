#include "tools/runtime/storage/Store.h"

#include "dialects/support/Number.h"
#include "dialects/support/Time.h"
#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/math/EvaluationError.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace asap::runtime {

void Store::index() {
  for (Scan &scan : scans)
    if (!scan.allReads.empty())
      (scan.metric ? scansByMetric[*scan.metric] : namelessScans)
          .push_back(&scan);
  for (PaneChain &chain : chains)
    if (chain.neededFrom(0) != never)
      panesByScan[&chain.scan].push_back(&chain);
}

const Route *Store::routeOf(const LabelSet &series) {
  std::string_view metric = labelValue(series, metricNameLabel);
  std::vector<Scan *> selecting = namelessScans;
  if (auto named = scansByMetric.find(metric); named != scansByMetric.end())
    llvm::append_range(selecting, named->second);
  std::erase_if(selecting, [&](Scan *scan) { return !scan->test(series); });
  if (selecting.empty())
    return nullptr;
  auto promised = promises.find(metric);
  const ValueRange *promise =
      promised == promises.end() ? nullptr : &promised->second;
  auto [entry, isNew] = routes.try_emplace({selecting, promise});
  Route &route = entry->second;
  if (isNew) {
    route = {selecting, promise};
    for (Scan *scan : selecting)
      llvm::append_range(route.panes, panesByScan.lookup(scan));
    updateHorizons(route);
  }
  return &route;
}

int64_t Store::neededUpTo(int64_t now) const {
  int64_t time = now;
  for (const Scan &scan : scans)
    time = std::max(time, scan.allReads.latest(now));
  return time;
}

int64_t Store::neededAfter(const Scan &scan, int64_t now) const {
  int64_t time = scan.rawReads.earliest(now);
  if (auto panes = panesByScan.find(&scan); panes != panesByScan.end())
    for (const PaneChain *chain : panes->second)
      time = std::min(time, chain->neededFrom(now));
  return time;
}

void Store::updateHorizons(Route &route) const {
  route.rawAfter = route.neededAfter = never;
  for (const Scan *scan : route.scans) {
    route.rawAfter = std::min(route.rawAfter, scan->rawReads.earliest(present));
    route.neededAfter =
        std::min(route.neededAfter, neededAfter(*scan, present));
  }
  for (const PaneChain *chain : route.panes)
    route.rawAfter = std::min(route.rawAfter, chain->ingestedThrough(present));
}

void Store::setPresent(int64_t now, bool isWarmUp) {
  int64_t lastRun = std::exchange(present, now);
  for (PaneChain &chain : chains)
    chain.beginRun(isWarmUp);
  for (auto &[key, route] : routes)
    updateHorizons(route);
  setLoaded(loaded);
  freeSeriesThatAreGone(lastRun);
}

void Store::setLoaded(int64_t time) {
  loaded = time;
  for (Scan &scan : scans)
    scan.setPresent(present, loaded);
  for (PaneChain &chain : chains)
    chain.advance(present, loaded);
}

/// One that has not stopped stays, though the next run may need none of its
/// samples so far: adding it again would sort its scans again.
void Store::freeSeriesThatAreGone(int64_t lastRun) {
  llvm::SetVector<const Route *> changedRoutes;
  std::erase_if(live, [&](LabelId id) {
    Series &one = *series[id];
    if (one.lastTime > std::min(one.route->neededAfter, lastRun - lookback)) {
      one.samples.dropUpTo(one.route->rawAfter);
      return false;
    }
    changedRoutes.insert(one.route);
    series[id].reset();
    return true;
  });
  llvm::SetVector<Scan *> changedScans;
  for (const Route *route : changedRoutes)
    changedScans.insert_range(route->scans);
  auto isGone = [&](LabelId id) { return !series[id]; };
  for (Scan *scan : changedScans) {
    scan->removeIf(isGone);
    for (PaneChain *chain : panesByScan.lookup(scan))
      for (const std::unique_ptr<PaneLevel> &level : chain->levels)
        level->forget(isGone);
  }
}

Store::Series &Store::obtain(const Arrival &arrival) {
  if (arrival.labels >= series.size())
    series.resize(arrival.labels + 1);
  std::unique_ptr<Series> &one = series[arrival.labels];
  if (!one) {
    one = std::make_unique<Series>(Series{arrival.route});
    live.push_back(arrival.labels);
    for (Scan *scan : arrival.route->scans)
      scan->add({arrival.labels, &one->samples});
  }
  return *one;
}

void Store::checkPromise(const Arrival &arrival) const {
  auto [least, greatest] = *arrival.route->promise;
  for (size_t i = 0; i < arrival.run.values.size(); ++i) {
    double value = arrival.run.values[i];
    if ((value >= least && value <= greatest) || isStaleMarker(value))
      continue;
    throw ReplayError(
        formatSeries(labels[arrival.labels]) + " is " + formatNumber(value) +
        " at " + formatTime(arrival.run.times[i]) +
        ", but its source promises the range [" + formatNumber(least) + ", " +
        formatNumber(greatest) + "], which guarantees may rely on");
  }
}

void Store::ingest(std::span<const Arrival> arrivals) {
  for (const Arrival &arrival : arrivals) {
    const Route &route = *arrival.route;
    if (route.promise)
      checkPromise(arrival);
    Series &one = obtain(arrival);
    one.lastTime = arrival.run.times.back();
    Samples rest{arrival.run.times, arrival.run.values};
    while (!rest.empty()) {
      size_t count = std::ranges::find_if(rest.values, isStaleMarker) -
                     rest.values.begin();
      Samples fresh = rest.slice(0, count);
      one.samples.append(fresh.slice(countUpTo(fresh, route.rawAfter), count));
      for (PaneChain *chain : route.panes)
        chain->stage(arrival.labels, fresh);
      if (count == rest.size())
        break;
      if (rest.times[count] > route.rawAfter)
        one.samples.markStale(rest.times[count]);
      rest = rest.slice(count + 1, rest.size());
    }
  }
  for (PaneChain &chain : chains)
    chain.flush();
}

int64_t Store::lastTimeOf(LabelId id) const {
  return id < series.size() && series[id] ? series[id]->lastTime : -never;
}

size_t Store::sampleBytes() const {
  size_t total = 0;
  for (LabelId id : live)
    total += series[id]->samples.bytes();
  return total;
}

size_t Store::stateBytes() const {
  size_t total = 0;
  for (const PaneChain &chain : chains)
    for (const std::unique_ptr<PaneLevel> &level : chain.levels)
      total += level->bytes();
  return total;
}

size_t Store::diskBytes() const {
  size_t total = 0;
  for (const PaneChain &chain : chains)
    for (const std::unique_ptr<PaneLevel> &level : chain.levels)
      total += level->diskBytes();
  return total;
}

} // namespace asap::runtime
