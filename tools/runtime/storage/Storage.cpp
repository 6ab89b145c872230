// Keeps the stores and their series. StorageWrites.cpp adds the samples.

#include "tools/runtime/storage/Storage.h"

#include "tools/runtime/storage/PaneChain.h"

#include <llvm/ADT/STLExtras.h>

namespace asap::runtime {

static size_t bytesOf(const LabelSet &labels) {
  // The set, its entry in `slots`, and its places in a few scans.
  size_t total = 128 + labels.capacity() * sizeof(Label);
  for (const auto &[name, value] : labels)
    total += name.size() + value.size();
  return total;
}

Storage::Storage(Mode mode, std::string directory)
    : mode(mode), directory(std::move(directory)),
      held{Cow<std::vector<Series>>::make(), Cow<BlockTable>::make(),
           Cow<std::vector<Scan>>::make(),
           Cow<std::vector<Cow<PaneChain>>>::make(), uniqueNumber()},
      blocks(held.blocks, this->directory) {}

void Storage::require(Needs needs) {
  required = std::move(needs);
  std::vector<Scan> scans;
  scanNeeds.clear();
  scansByMetric.clear();
  for (auto &[key, need] : required.scans) {
    if (mode == Mode::Following)
      need.rawReads = need.allReads;
    if (!need.allReads.empty())
      scansByMetric[need.spec->metric.value_or("")].push_back(scans.size());
    Scan &scan = scans.emplace_back(Scan{need.spec});
    if (std::optional<size_t> old = held.findScan(key);
        old && !need.allReads.empty())
      scan.covered = (*held.scans)[*old].covered;
    scanNeeds.push_back(&need);
  }

  std::vector<Cow<PaneChain>> chains;
  for (const auto &[key, need] : required.chains) {
    std::optional<size_t> old = held.findChain(key);
    chains.push_back(old ? (*held.chains)[*old]
                         : Cow<PaneChain>::make(
                               need.spec, mode == Mode::Replaying, directory));
    chains.back().edit().setReads(need.reads);
  }
  held.scans = decltype(held.scans)::make(std::move(scans));
  held.chains = decltype(held.chains)::make(std::move(chains));
  held.storesVersion = uniqueNumber();
  chainsOfScan.assign(scanNeeds.size(), {});
  for (auto [index, chain] : llvm::enumerate(*held.chains))
    if (chain->neededFrom(0) != never)
      chainsOfScan[*held.findScan(chain->spec->scan->key)].push_back(index);
  reroute();
  setPresent(present, /*isWarmUp=*/true);
}

PaneChain &Storage::editChain(size_t index) {
  return held.chains.edit()[index].edit();
}

void Storage::reroute() {
  routes.clear();
  sortedMembers.clear();
  for (SeriesSlot slot = 0; slot < routeOfSlot.size(); ++slot) {
    if (!routeOfSlot[slot])
      continue;
    if (const Route *route = routeOf(*(*held.series)[slot].labels))
      enlist(slot, *route);
    else
      release(slot);
  }
}

const Route *Storage::routeOf(const LabelSet &series) {
  std::string_view metric = labelValue(series, metricNameLabel);
  std::vector<size_t> selecting;
  for (std::string_view name : std::set{std::string_view(), metric})
    if (auto named = scansByMetric.find(name); named != scansByMetric.end())
      llvm::append_range(selecting, named->second);
  std::erase_if(selecting, [&](size_t scan) {
    return !scanNeeds[scan]->spec->test(series);
  });
  if (selecting.empty())
    return nullptr;
  auto promised = required.promises.find(metric);
  const ValueRange *promise =
      promised == required.promises.end() ? nullptr : &promised->second;
  auto [entry, isNew] = routes.try_emplace({selecting, promise});
  Route &route = entry->second;
  if (isNew) {
    route = {selecting, {}, promise};
    int64_t reach = never;
    for (size_t scan : selecting) {
      llvm::append_range(route.chains, chainsOfScan[scan]);
      route.listsResets |= scanNeeds[scan]->listsResets;
      reach = std::min(reach, scanNeeds[scan]->rawReads.earliest(maxTime));
    }
    route.lane = &blocks.lane(reach);
    updateHorizons(route);
  }
  return &route;
}

std::optional<SeriesSlot> Storage::find(const LabelSet &series,
                                        SeriesRef *ref) const {
  if (ref && ref->serial && ref->slot < routeOfSlot.size() &&
      (*held.series)[ref->slot].serial == ref->serial)
    return ref->slot;
  auto found = slots.find(&series);
  if (found == slots.end())
    return std::nullopt;
  if (ref)
    *ref = {found->second, (*held.series)[found->second].serial};
  return found->second;
}

std::optional<SeriesSlot> Storage::obtain(const Arrival &arrival) {
  if (std::optional<SeriesSlot> slot = find(*arrival.labels, arrival.ref))
    return slot;
  const Route *route =
      arrival.run.times.empty() ? nullptr : routeOf(*arrival.labels);
  if (!route)
    return std::nullopt;
  std::vector<Series> &all = held.series.edit();
  if (freeSlots.empty()) {
    freeSlots.push_back(all.size());
    all.emplace_back();
    routeOfSlot.emplace_back();
  }
  SeriesSlot slot = freeSlots.back();
  freeSlots.pop_back();
  Series &series = all[slot];
  series.labels = std::make_shared<const LabelSet>(*arrival.labels);
  series.serial = uniqueNumber();
  slots.emplace(series.labels.get(), slot);
  labelBytes += bytesOf(*series.labels);
  enlist(slot, *route);
  return slot;
}

void Storage::enlist(SeriesSlot slot, const Route &route) {
  routeOfSlot[slot] = &route;
  Series &series = held.series.edit()[slot];
  series.setListsResets(route.listsResets, *held.blocks);
  for (size_t index : route.scans) {
    Scan &scan = held.scans.edit()[index];
    sortedMembers.try_emplace(index, scan.members->size());
    scan.members.edit().push_back(slot);
  }
  for (size_t index : route.chains)
    editChain(index).keys.add(series);
}

void Storage::release(SeriesSlot slot) {
  Series &series = held.series.edit()[slot];
  for (ChunkRef chunk : series.chunks.view())
    blocks.release(chunk);
  slots.erase(series.labels.get());
  labelBytes -= bytesOf(*series.labels);
  series = {};
  routeOfSlot[slot] = nullptr;
  freeSlots.push_back(slot);
}

void Storage::sortMembers() {
  auto before = [&all = *held.series](SeriesSlot a, SeriesSlot b) {
    return *all[a].labels < *all[b].labels;
  };
  for (auto [index, sorted] : sortedMembers) {
    Scan &scan = held.scans.edit()[index];
    std::vector<SeriesSlot> &members = scan.members.edit();
    auto next = members.begin(), added = next + sorted;
    // Placing each newcomer by binary search keeps churn from comparing the
    // labels of every series.
    std::sort(added, members.end(), before);
    std::vector<SeriesSlot> merged;
    merged.reserve(members.size());
    for (SeriesSlot member : std::span(added, members.end())) {
      auto place = std::upper_bound(next, added, member, before);
      merged.insert(merged.end(), next, place);
      merged.push_back(member);
      next = place;
    }
    merged.insert(merged.end(), next, added);
    members = std::move(merged);
    scan.version = uniqueNumber();
  }
  sortedMembers.clear();
}

Snapshot Storage::snapshot() {
  sortMembers();
  return held;
}

int64_t Storage::lastTimeOf(const LabelSet &series, SeriesRef *ref) const {
  std::optional<SeriesSlot> slot = find(series, ref);
  return slot ? (*held.series)[*slot].lastTime : -never;
}

Storage::Usage Storage::usage() const {
  Usage usage{blocks.memoryBytes(), 0,
              labelBytes + held.series->capacity() * sizeof(Series),
              blocks.diskBytes(), slots.size()};
  for (const Series &series : *held.series)
    usage.sampleBytes += series.bytes();
  for (const Cow<PaneChain> &chain : *held.chains) {
    usage.stateBytes += chain->bytes();
    usage.diskBytes += chain->diskBytes();
  }
  return usage;
}

} // namespace asap::runtime
