#include "tools/runtime/storage/PaneLevel.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/storage/PaneChain.h"

#include <numeric>

namespace asap::runtime {

PaneLevel::PaneLevel(PaneChain &chain, PaneLevel *finer, int64_t width)
    : chain(chain), finer(finer), width(width), length(width) {
  if (finer)
    finer->coarser.push_back(this);
}

void PaneLevel::store(std::optional<int64_t> keptFor, bool onDisk) {
  if (!std::exchange(stored, true) || !keptFor)
    retention = keptFor;
  else if (retention)
    retention = std::max(*retention, *keptFor);
  usesDisk |= onDisk;
  if (!onDisk)
    inMemoryFor = std::max(inMemoryFor, keptFor.value_or(never));
}

int64_t PaneLevel::keptFrom(int64_t now) const {
  if (!stored || reads.empty())
    return never;
  return floorToMultiple(retention ? now - *retention : reads.earliest(now),
                         width);
}

int64_t PaneLevel::neededFrom(int64_t now) const {
  int64_t from = keptFrom(now);
  for (const PaneLevel *level : coarser)
    from = std::min(from, level->neededFrom(now));
  return from;
}

PaneLevel::Span PaneLevel::wholeIn(Span span) const {
  int64_t start = -floorToMultiple(-span.start, width);
  return {stored ? std::max(start, droppedBefore) : start,
          floorToMultiple(span.end, width)};
}

PaneLevel::Span PaneLevel::paneAfter(int64_t time) const {
  int64_t start = floorToMultiple(time, width);
  return {start, start + width};
}

PaneLevel &PaneLevel::entry() {
  return !stored && coarser.size() == 1 ? coarser[0]->entry() : *this;
}

size_t PaneLevel::OpenPane::slotOf(LabelId key) {
  auto [entry, isNew] = slots.try_emplace(key, slots.size());
  if (isNew) {
    layout->labels.push_back(key);
    layout->version = 0;
  }
  return entry->second;
}

void PaneLevel::OpenPane::absorb(const Pane &later) {
  const LabelColumn &labels = later.layout->labels;
  if (labels == layout->labels && later.counts.empty())
    return check(states.merge(later.states));
  std::vector<size_t> to, from(labels.size());
  to.reserve(labels.size());
  for (LabelId key : labels)
    to.push_back(slotOf(key));
  std::iota(from.begin(), from.end(), 0);
  states.resize(slots.size());
  check(states.merge(later.states, to, from));
  if (later.counts.empty())
    return;
  counts.resize(slots.size());
  for (auto [slot, count] : llvm::zip(to, later.counts))
    counts[slot] += count;
}

PaneLevel::OpenPane &PaneLevel::openPane(int64_t start) {
  return open.try_emplace(start, chain.kernel).first->second;
}

void PaneLevel::stage(LabelId series, Samples samples) {
  samples = samples.slice(countUpTo(samples, unneededBefore), samples.size());
  if (samples.empty())
    return;
  LabelId key = chain.keys.keyOf(series);
  while (!samples.empty()) {
    int64_t newest = floorToMultiple(samples.times.front() - 1, width);
    size_t count = countUpTo(samples, newest + width);
    // Only sliding windows are longer than they are apart.
    for (int64_t start = newest + width - length; start <= newest;
         start += width) {
      if (start < unneededBefore)
        continue;
      OpenPane &pane = openPane(start);
      if (pane.staged.empty())
        toFlush.push_back(&pane);
      pane.staged.push_back({pane.slotOf(key), count, samples.times.data(),
                             samples.values.data()});
      if (!chain.keys.perSeries())
        pane.stagedSeries.push_back(series);
    }
    samples = samples.slice(count, samples.size());
  }
}

void PaneLevel::flush() {
  for (OpenPane *pane : toFlush) {
    pane->states.resize(pane->slots.size());
    if (chain.countsSamples) {
      pane->counts.resize(pane->slots.size());
      for (const AsapRun &run : pane->staged)
        pane->counts[run.slot] += run.count;
    }
    chain.keys.update(pane->states, pane->staged, pane->stagedSeries);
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
      std::prev(next)->second.layout->labels == pane.layout->labels)
    pane.layout = std::prev(next)->second.layout;
  else
    pane.layoutBytes += pane.states.size() * (sizeof(LabelId) + sizeof(size_t));
  closedBytes += pane.stateBytes + pane.layoutBytes;
  closed.emplace_hint(next, start, std::move(pane));
  if (usesDisk)
    inMemory.insert(start);
}

void PaneLevel::drop(Panes::iterator at) {
  const Pane &pane = at->second;
  closedBytes -= pane.stateBytes + pane.layoutBytes;
  if (pane.extent)
    disk.release(*pane.extent);
  inMemory.erase(at->first);
  closed.erase(at);
}

PaneLevel::Pane PaneLevel::take(Panes::iterator at) {
  Pane &held = at->second;
  Pane pane{held.extent ? disk.read(*held.extent, chain.kernel)
                        : std::move(held.states),
            held.layout, std::move(held.counts)};
  drop(at);
  return pane;
}

void PaneLevel::clear() {
  open.clear();
  while (!closed.empty())
    drop(closed.begin());
}

void PaneLevel::age() {
  while (!closed.empty() &&
         paneAfter(closed.begin()->first).end <= droppedBefore)
    drop(closed.begin());
}

void PaneLevel::moveToDisk() {
  while (!inMemory.empty() &&
         *inMemory.begin() + width <= present - inMemoryFor) {
    Pane &pane = closed.at(inMemory.extract(inMemory.begin()).value());
    pane.extent = disk.write(pane.states);
    pane.states = StateArray(chain.kernel);
    closedBytes -= std::exchange(pane.stateBytes, 0);
  }
}

void PaneLevel::advance(int64_t now, int64_t loaded) {
  present = now;
  droppedBefore = keptFrom(now);
  unneededBefore = neededFrom(now);
  age();
  while (!open.empty() &&
         open.begin()->first + length <= std::min(now - 1, loaded)) {
    auto entry = open.extract(open.begin());
    for (PaneLevel *level : coarser)
      if (entry.key() >= level->neededFrom(now))
        level->openPane(floorToMultiple(entry.key(), level->width))
            .absorb(entry.mapped());
    if (entry.key() >= droppedBefore)
      close(entry.key(), std::move(static_cast<Pane &>(entry.mapped())));
  }
  moveToDisk();
  for (PaneLevel *level : coarser)
    level->advance(now, loaded);
}

void PaneLevel::findRows(Layout &layout, const LabelIndex *&rows) {
  layout.slots.clear();
  layout.rows.clear();
  layout.isInOrder = layout.labels == chain.keys.labels();
  if (layout.isInOrder)
    return;
  rows = rows ? rows : &chain.keys.indexRows();
  for (size_t slot = 0; slot < layout.labels.size(); ++slot)
    if (layout.labels[slot] != Layout::gone) {
      layout.slots.push_back(slot);
      // A series that was freed too early has no row, which fails the merge.
      layout.rows.push_back(rows->find(layout.labels[slot]));
    }
}

size_t PaneLevel::apply(StateArray &states, const Pane &pane,
                        const LabelIndex *&rows, bool subtracts) {
  Layout &layout = *pane.layout;
  uint64_t version = chain.scan.version();
  if (std::exchange(layout.version, version) != version)
    findRows(layout, rows);
  std::optional<StateArray> loaded;
  const StateArray &source =
      pane.extent ? loaded.emplace(disk.read(*pane.extent, chain.kernel))
                  : pane.states;

  if (chain.kernel->family().mergeRule() == MergeRule::None) {
    // It is a whole window, which is copied.
    for (size_t slot = 0; slot < source.size(); ++slot)
      check(source.serialize(slot).and_then([&](const std::string &bytes) {
        return states.deserialize(layout.isInOrder ? slot : layout.rows[slot],
                                  bytes);
      }));
  } else if (layout.isInOrder) {
    check(subtracts ? states.subtract(source) : states.merge(source));
  } else {
    check(subtracts ? states.subtract(source, layout.rows, layout.slots)
                    : states.merge(source, layout.rows, layout.slots));
  }
  return source.size();
}

size_t PaneLevel::mergeOpen(StateArray &states, Span span,
                            const LabelIndex *&rows) {
  size_t merged = 0;
  for (PaneLevel *level = this; level; level = level->finer)
    for (auto at = level->open.lower_bound(span.start);
         at != level->open.end() && at->first < span.end; ++at)
      merged += apply(states, at->second, rows);
  return merged;
}

size_t PaneLevel::mergeInto(StateArray &states, Span span) {
  size_t merged = 0;
  const LabelIndex *rows = nullptr;
  for (auto at = closed.lower_bound(span.start);
       at != closed.end() && at->first < span.end; ++at)
    merged += apply(states, at->second, rows);
  return merged + mergeOpen(states, span, rows);
}

void PaneLevel::countIn(Span span,
                        llvm::DenseMap<LabelId, uint64_t> &samples) const {
  auto add = [&](const auto &panes) {
    for (auto at = panes.lower_bound(span.start);
         at != panes.end() && at->first < span.end; ++at)
      for (auto [key, count] :
           llvm::zip(at->second.layout->labels, at->second.counts))
        samples[key] += count;
  };
  add(closed);
  for (const PaneLevel *level = this; level; level = level->finer)
    add(level->open);
}

size_t PaneLevel::bytes() const {
  size_t total = closedBytes;
  for (const auto &[start, pane] : open)
    total += pane.states.bytes() + pane.slots.getMemorySize();
  return total;
}

} // namespace asap::runtime
