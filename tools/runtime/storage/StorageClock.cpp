// Moves a storage through time: what it covers, builds panes of, and drops.

#include "tools/runtime/storage/Storage.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/storage/PaneChain.h"

#include <llvm/ADT/SetVector.h>

namespace asap::runtime {

int64_t Storage::neededUpTo(int64_t now) const {
  int64_t time = now;
  for (const Needs::OfScan *need : scanNeeds)
    time = std::max(time, need->allReads.latest(now));
  return time;
}

void Storage::updateHorizons(Route &route) const {
  route.rawAfter = route.readAfter = never;
  for (size_t scan : route.scans) {
    const Needs::OfScan &need = *scanNeeds[scan];
    route.rawAfter = std::min(route.rawAfter, need.rawReads.earliest(present));
    route.readAfter =
        std::min(route.readAfter, need.allReads.earliest(present));
  }
  route.neededAfter = route.rawAfter;
  if (mode == Mode::Following)
    return;
  for (size_t index : route.chains) {
    const PaneChain &chain = *(*held.chains)[index];
    route.rawAfter = std::min(route.rawAfter, chain.ingestedThrough(present));
    route.neededAfter = std::min(route.neededAfter, chain.neededFrom(present));
  }
}

void Storage::setPresent(int64_t now, bool isWarmUp) {
  int64_t lastRun = std::exchange(present, std::max(present, now));
  for (size_t index = 0; index < held.chains->size(); ++index) {
    PaneChain &chain = editChain(index);
    if (mode == Mode::Replaying)
      chain.beginRun(isWarmUp);
    chain.advance(present,
                  mode == Mode::Replaying ? loaded : chain.filledUpTo());
  }
  for (auto &[key, route] : routes)
    updateHorizons(route);
  std::vector<Scan> &scans = held.scans.edit();
  for (size_t index = 0; index < scans.size(); ++index) {
    Scan &scan = scans[index];
    scan.rawAfter = scanNeeds[index]->rawReads.earliest(present);
    if (mode == Mode::Following)
      scan.covered.start = std::max(scan.covered.start, scan.rawAfter);
  }
  freeSeriesThatAreGone(lastRun);
}

void Storage::setLoaded(int64_t time) {
  loaded = time;
  for (Scan &scan : held.scans.edit())
    scan.covered = {-never, loaded};
  for (size_t index = 0; index < held.chains->size(); ++index)
    editChain(index).advance(present, loaded);
}

void Storage::setCovered(std::string_view key, Span span) {
  if (std::optional<size_t> index = held.findScan(key)) {
    Scan &scan = held.scans.edit()[*index];
    scan.covered = {std::max(span.start, scan.rawAfter), span.end};
  }
}

size_t Storage::catchUp(const ChainSpec &spec) {
  std::optional<size_t> index = held.findChain(spec.key);
  if (!index || (*held.chains)[*index]->filledUpTo() >= loaded)
    return 0;
  sortMembers();
  return editChain(*index).catchUp(
      held, (*held.scans)[*held.findScan(spec.scan->key)], loaded);
}

void Storage::settle(int64_t time) {
  // Until there is a present, it is not known how far back panes go.
  if (present == -maxTime)
    setPresent(time);
  sortMembers();
  for (size_t place = 0; place < chainsOfScan.size(); ++place)
    for (size_t index : chainsOfScan[place]) {
      const Scan &scan = (*held.scans)[place];
      const PaneChain &chain = *(*held.chains)[index];
      // Whole panes alone, so that none is copied for a few more samples.
      int64_t end = floorToMultiple(std::min(time, scan.covered.end),
                                    chain.level(0).width);
      if (!scan.covered.empty() && chain.filledUpTo() < end)
        editChain(index).catchUp(held, scan, end);
    }
}

/// One that has not stopped stays, though the next run may need none of its
/// samples so far: adding it again would sort its scans again.
void Storage::freeSeriesThatAreGone(int64_t lastRun) {
  sortMembers();
  llvm::SetVector<size_t> changedScans;
  std::vector<Series> &all = held.series.edit();
  for (SeriesSlot slot = 0; slot < all.size(); ++slot) {
    const Route *route = routeOfSlot[slot];
    if (!route)
      continue;
    Series &series = all[slot];
    if (series.lastTime >
        std::min(route->neededAfter, lastRun - required.lookback)) {
      series.dropUpTo(route->rawAfterFor(series), blocks);
      continue;
    }
    changedScans.insert_range(route->scans);
    for (size_t index : route->chains)
      editChain(index).keys.remove(series.serial);
    release(slot);
  }
  for (size_t index : changedScans) {
    Scan &scan = held.scans.edit()[index];
    std::erase_if(scan.members.edit(),
                  [&](SeriesSlot slot) { return !routeOfSlot[slot]; });
    scan.version = uniqueNumber();
  }
}

} // namespace asap::runtime
