#include "tools/runtime/exec/WindowRows.h"

#include "dialects/support/Number.h"
#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/math/EvaluationError.h"

#include <llvm/ADT/DenseSet.h>

namespace asap::runtime {

void checkItemCounts(const LabelTable &table, const Groups &groups,
                     const LabelColumn &items, double most) {
  if (double(items.size()) <= most)
    return;
  llvm::DenseSet<std::pair<uint32_t, LabelId>> seen;
  std::vector<double> counts(groups.labels.size());
  for (size_t row = 0; row < items.size(); ++row) {
    uint32_t group = groups.ofRow[row];
    if (seen.insert({group, items[row]}).second && ++counts[group] > most)
      throw ReplayError("the group " +
                        formatSeries(table[groups.labels[group]]) +
                        " has more than the " + formatNumber(most) +
                        " items that its source's max_distinct allows, which "
                        "a guarantee relies on");
  }
}

WindowRows::WindowRows(Context &context, ChainPtr chain)
    : context(context), spec(std::move(chain)), reader(context, spec->scan) {
  if (!spec->items)
    return;
  toGroups.emplace(mapToGroups(context, spec->items->group));
  toItems.emplace(mapToGroups(context, spec->items->item));
}

void WindowRows::listItems() {
  LabelTable &table = context.labels;
  const LabelColumn &groupOf = (*toGroups)(reader.labels());
  const LabelColumn &itemOf = (*toItems)(reader.labels());
  checkItemCounts(table, groups.emplace(table, groupOf), itemOf,
                  spec->items->maxItems);
  if (spec->items->holdsAllGroups)
    groups.emplace(table, LabelColumn(reader.size(), LabelTable::empty));
  items.clear();
  for (size_t member = 0; member < reader.size(); ++member)
    items.push_back({reader[member].series.serial,
                     table.itemOf(groupOf[member]),
                     table.itemOf(itemOf[member])});
}

void WindowRows::open(Span span) {
  reader.open(span);
  oddSamples.clear();
  if (version == reader.version())
    return;
  keys.clear();
  rowOfKey.clear();
  placements.clear();
  if (spec->items)
    listItems();
  version = reader.version();
}

const std::vector<StateKey> &WindowRows::keysIn(const PaneChain &chain) {
  // Each chain has its own keys for groups.
  if (keys.empty() || (spec->items && chainOfKeys != chain.spec.get())) {
    chainOfKeys = chain.spec.get();
    rowOfKey.clear();
    keys.resize(labels().size());
    for (size_t member = 0; member < reader.size(); ++member)
      keys[rowOf(member)] = chain.keys.keyOf(reader[member].series.serial);
  }
  return keys;
}

const WindowRows::Placement &WindowRows::place(const PaneChain &chain,
                                               const Cow<Layout> &layout) {
  if (placements.size() > 2 * placementsInUse + 8) {
    for (auto at = placements.begin(); at != placements.end(); ++at)
      if (at->second.layout.expired())
        placements.erase(at);
    placementsInUse = placements.size();
  }
  Placement &known = placements[layout->id];
  if (known.keyCount == layout->keys.size())
    return known;
  known = {layout.watch(), layout->keys.size(), layout->keys == keysIn(chain)};
  if (known.isInOrder)
    return known;
  if (rowOfKey.empty())
    for (uint32_t row = 0; row < keys.size(); ++row)
      rowOfKey[keys[row]] = row;
  for (size_t slot = 0; slot < known.keyCount; ++slot)
    if (auto row = rowOfKey.find(layout->keys[slot]); row != rowOfKey.end()) {
      known.slots.push_back(slot);
      known.rows.push_back(row->second);
    }
  return known;
}

void WindowRows::addPane(StateArray &states, const PaneChain &chain,
                         PanePart part) {
  const Placement &where = place(chain, part.pane->layout);
  std::optional<StateArray> loaded;
  const StateArray &source = part.pane->load(loaded);
  size_t count = where.isInOrder ? source.size() : where.slots.size();
  context.statistics.panesMerged += count;
  if (count == 0)
    return;
  if (spec->kernel->family().mergeRule() == MergeRule::None) {
    // It is a whole window, which is copied.
    for (size_t i = 0; i < count; ++i)
      copyState(states, where.isInOrder ? i : where.rows[i], source,
                where.isInOrder ? i : where.slots[i]);
  } else if (where.isInOrder) {
    check(part.subtracts ? states.subtract(source) : states.merge(source));
  } else {
    check(part.subtracts ? states.subtract(source, where.rows, where.slots)
                         : states.merge(source, where.rows, where.slots));
  }
}

void WindowRows::addRaw(StateArray &states, Span span) {
  reader.requireRaw(span);
  runs.clear();
  itemsOfRuns.clear();
  auto flush = [&] {
    updateStates(*spec, states, runs, itemsOfRuns, oddSamples);
    runs.clear();
    itemsOfRuns.clear();
  };
  for (size_t member = 0; member < reader.size(); ++member) {
    SeriesView view = reader[member];
    Samples samples = view.read(view.find(span), room);
    if (samples.empty())
      continue;
    runs.push_back({rowOf(member), samples.size(), samples.times.data(),
                    samples.values.data()});
    if (spec->items)
      itemsOfRuns.push_back(items[member]);
    context.statistics.samplesRead += samples.size();
    if (room.backs(samples))
      flush();
  }
  flush();
}

void WindowRows::addOddSamples(const PaneChain &chain, Span span) {
  oddSamples.insert(chain.oddSamples.lower_bound({span.start + 1, 0}),
                    chain.oddSamples.lower_bound({span.end + 1, 0}));
}

std::vector<OddWeight> WindowRows::oddWeights() const {
  std::vector<OddWeight> found;
  if (oddSamples.empty())
    return found;
  llvm::DenseMap<uint64_t, const SeriesItem *> bySerial;
  for (const SeriesItem &item : items)
    bySerial[item.serial] = &item;
  for (auto [sample, weight] : oddSamples)
    if (const SeriesItem *item = bySerial.lookup(sample.second))
      found.push_back({*context.labels.findItem(item->group),
                       *context.labels.findItem(item->item), weight});
  return found;
}

} // namespace asap::runtime
