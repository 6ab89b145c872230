#include "tools/runtime/storage/StateKeys.h"

#include "dialects/support/Number.h"
#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/math/EvaluationError.h"

#include <llvm/ADT/DenseSet.h>

namespace asap::runtime {

void check(const StateArray::Status &status) {
  if (!status)
    throw ReplayError(status.error());
}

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

StateKeys::Names StateKeys::namesOf(LabelId series) {
  auto [entry, isNew] = names.get(table).try_emplace(series);
  if (isNew)
    entry->second = {table.intern(items->group.groupOf(table[series])),
                     table.intern(items->item.groupOf(table[series]))};
  return entry->second;
}

LabelId StateKeys::keyOf(LabelId series) {
  if (!items)
    return series;
  return items->holdsAllGroups ? LabelTable::empty : namesOf(series).group;
}

const LabelColumn &StateKeys::labels() {
  if (!items)
    return scan.labels();
  if (std::exchange(version, scan.version()) == scan.version())
    return rows->labels;
  LabelColumn keys, groups, all;
  for (LabelId series : scan.labels()) {
    keys.push_back(keyOf(series));
    groups.push_back(namesOf(series).group);
    all.push_back(namesOf(series).item);
  }
  checkItemCounts(table, Groups(table, groups), all, items->maxItems);
  return rows.emplace(table, keys).labels;
}

const LabelIndex &StateKeys::indexRows() {
  const LabelColumn &keys = labels();
  LabelIndex &index = table.scratchIndex();
  for (uint32_t row = 0; row < keys.size(); ++row)
    index.insert(keys[row], row);
  return index;
}

double StateKeys::weigh(const AsapRun &run, LabelId series) {
  double total = 0;
  for (size_t i = 0; i < run.count; ++i)
    if (items->isOdd(run.values[i]))
      oddWeights[run.times[i]][series] = run.values[i];
    else
      total += run.values[i];
  return total;
}

std::vector<OddWeight> StateKeys::oddWeightsIn(int64_t start, int64_t end) {
  std::vector<OddWeight> found;
  for (auto at = oddWeights.upper_bound(start);
       at != oddWeights.end() && at->first <= end; ++at)
    for (auto [series, weight] : at->second)
      found.push_back({namesOf(series).group, namesOf(series).item, weight});
  return found;
}

void StateKeys::dropOddWeightsUpTo(int64_t time) {
  oddWeights.erase(oddWeights.begin(), oddWeights.upper_bound(time));
}

void StateKeys::update(StateArray &states, std::span<const AsapRun> runs,
                       const LabelColumn &series) {
  if (runs.empty())
    return;
  if (!items)
    return check(states.update(runs));
  // A series is one item throughout, so a run goes in as one weight.
  std::vector<double> weights(runs.size());
  std::vector<int64_t> groupIds(runs.size()), itemIds(runs.size());
  std::vector<AsapRun> totals;
  for (size_t i = 0; i < runs.size(); ++i) {
    const AsapRun &run = runs[i];
    weights[i] = items->counts ? double(run.count) : weigh(run, series[i]);
    Names named = namesOf(series[i]);
    groupIds[i] = named.group;
    itemIds[i] = named.item;
    if (totals.empty() || totals.back().slot != run.slot)
      totals.push_back({run.slot, 0, nullptr, &weights[i], i});
    ++totals.back().count;
  }
  std::array<AsapColumn, 2> columns = {
      {{AsapTypeInt64, groupIds.data(), nullptr},
       {AsapTypeInt64, itemIds.data(), nullptr}}};
  bool withGroup = items->holdsAllGroups;
  check(states.update(totals, nullptr,
                      std::span(columns).last(withGroup ? 2 : 1), withGroup));
}

void StateKeys::listLabels(LabelColumn &live) {
  // A series lives for as long as any pane that it went into.
  if (items)
    for (LabelId series : scan.labels()) {
      Names named = namesOf(series);
      live.insert(live.end(), {named.group, named.item});
    }
}

} // namespace asap::runtime
