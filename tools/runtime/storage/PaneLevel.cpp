#include "tools/runtime/storage/PaneLevel.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/storage/PaneChain.h"

namespace asap::runtime {

int64_t PaneLevel::keptFrom(int64_t now) const {
  if (!spec.stored || reads.empty())
    return never;
  return floorToMultiple(
      spec.retention ? now - *spec.retention : reads.earliest(now), width);
}

int64_t PaneLevel::neededFrom(int64_t now) const {
  int64_t from = keptFrom(now);
  for (const PaneLevel *level : coarser)
    from = std::min(from, level->neededFrom(now));
  return from;
}

Span PaneLevel::wholeIn(Span span) const {
  int64_t start = -floorToMultiple(-span.start, width);
  return {spec.stored ? std::max(start, droppedBefore) : start,
          floorToMultiple(span.end, width)};
}

Span PaneLevel::paneAfter(int64_t time) const {
  int64_t start = floorToMultiple(time, width);
  return {start, start + width};
}

PaneLevel &PaneLevel::entry() {
  return !spec.stored && coarser.size() == 1 ? coarser[0]->entry() : *this;
}

OpenPane &PaneLevel::openPane(int64_t start) {
  auto [entry, isNew] = open.try_emplace(start);
  if (isNew)
    entry->second = Cow<OpenPane>::make(chain->spec->kernel);
  return entry->second.edit();
}

void PaneLevel::stage(uint64_t serial, Samples samples) {
  samples = samples.slice(countUpTo(samples, unneededBefore), samples.size());
  if (samples.empty())
    return;
  StateKey key = chain->keys.keyOf(serial);
  while (!samples.empty()) {
    int64_t newest = floorToMultiple(samples.times.front() - 1, width);
    size_t count = countUpTo(samples, newest + width);
    // Only sliding windows are longer than they are apart.
    for (int64_t start = newest + width - spec.length; start <= newest;
         start += width) {
      if (start < unneededBefore)
        continue;
      OpenPane &pane = openPane(start);
      if (pane.staged.empty())
        toFlush.push_back(&pane);
      pane.staged.push_back({pane.slotOf(key), count, samples.times.data(),
                             samples.values.data()});
      if (chain->spec->items)
        pane.stagedSeries.push_back(chain->keys.itemOf(serial));
    }
    samples = samples.slice(count, samples.size());
  }
}

void PaneLevel::flush() {
  for (OpenPane *pane : toFlush) {
    pane->states.resize(pane->slots.size());
    if (chain->spec->countsSamples) {
      pane->counts.resize(pane->slots.size());
      for (const AsapRun &run : pane->staged)
        pane->counts[run.slot] += run.count;
    }
    updateStates(*chain->spec, pane->states, pane->staged, pane->stagedSeries,
                 chain->oddSamples);
    pane->staged.clear();
    pane->stagedSeries.clear();
  }
  toFlush.clear();
}

void PaneLevel::keep(int64_t start, Pane pane) {
  pane.stateBytes = pane.states.bytes();
  pane.layoutBytes = pane.counts.size() * sizeof(uint64_t);
  auto next = closed.lower_bound(start);
  if (next != closed.begin() &&
      std::prev(next)->second->layout->keys == pane.layout->keys)
    pane.layout = std::prev(next)->second->layout;
  else
    // A reader keeps a row number for each key.
    pane.layoutBytes +=
        pane.states.size() * (sizeof(StateKey) + sizeof(size_t));
  closedBytes += pane.stateBytes + pane.layoutBytes;
  closed.emplace_hint(next, start, Cow<Pane>::make(std::move(pane)));
  if (spec.usesDisk)
    inMemory.insert(start);
}

Cow<Pane> PaneLevel::take(Panes::iterator at) {
  closedBytes -= at->second->stateBytes + at->second->layoutBytes;
  inMemory.erase(at->first);
  return std::move(closed.extract(at).mapped());
}

void PaneLevel::dropFrom(int64_t time) {
  open.erase(open.lower_bound(time), open.end());
  while (!closed.empty() && closed.rbegin()->first >= time)
    take(std::prev(closed.end()));
}

void PaneLevel::age() {
  while (!closed.empty() &&
         paneAfter(closed.begin()->first).end <= droppedBefore)
    take(closed.begin());
}

void PaneLevel::moveToDisk() {
  while (!inMemory.empty() &&
         *inMemory.begin() + width <= present - spec.inMemoryFor) {
    Pane &pane = closed.at(inMemory.extract(inMemory.begin()).value()).edit();
    try {
      if (!disk)
        disk = std::make_shared<DiskFile>(chain->directory);
      pane.extent = disk->write(pane.states);
    } catch (const ReplayError &) {
      // On a full disk, say, it stays in memory as a block does.
      continue;
    }
    pane.states = StateArray(pane.kernel);
    closedBytes -= std::exchange(pane.stateBytes, 0);
  }
}

void PaneLevel::advance(int64_t now, int64_t loaded) {
  present = now;
  droppedBefore = keptFrom(now);
  unneededBefore = neededFrom(now);
  age();
  while (!open.empty() &&
         open.begin()->first + spec.length <= std::min(now - 1, loaded)) {
    auto entry = open.extract(open.begin());
    for (PaneLevel *level : coarser)
      if (entry.key() >= level->neededFrom(now))
        level->openPane(floorToMultiple(entry.key(), level->width))
            .absorb(*entry.mapped());
    if (entry.key() >= droppedBefore)
      close(entry.key(), std::move(static_cast<Pane &>(entry.mapped().edit())));
  }
  moveToDisk();
  for (PaneLevel *level : coarser)
    level->advance(now, loaded);
}

template <typename Map>
static void listIn(const Map &panes, Span span, std::vector<PanePart> &parts) {
  for (auto at = panes.lower_bound(span.start);
       at != panes.end() && at->first < span.end; ++at)
    parts.push_back({&*at->second});
}

void PaneLevel::listOpen(Span span, std::vector<PanePart> &parts) const {
  listIn(open, span, parts);
  if (spec.finer)
    chain->level(*spec.finer).listOpen(span, parts);
}

void PaneLevel::list(Span span, std::vector<PanePart> &parts) const {
  listIn(closed, span, parts);
  listOpen(span, parts);
}

size_t PaneLevel::bytes() const {
  size_t total = closedBytes;
  for (const auto &[start, pane] : open)
    total += pane->states.bytes() + pane->slots.getMemorySize();
  return total;
}

} // namespace asap::runtime
