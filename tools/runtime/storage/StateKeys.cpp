#include "tools/runtime/storage/StateKeys.h"

#include "tools/runtime/math/EvaluationError.h"

#include <array>

namespace asap::runtime {

void check(const StateArray::Status &status) {
  if (!status)
    throw ReplayError(status.error());
}

void StateKeys::add(const Series &series) {
  if (items ? members.contains(series.serial) : isLive(series.serial))
    return;
  if (items) {
    SeriesItem item{series.serial,
                    itemNumber(items->group.groupOf(*series.labels)),
                    itemNumber(items->item.groupOf(*series.labels))};
    StateKey key =
        keysOfGroups.try_emplace(stateOf(item), uniqueNumber()).first->second;
    members[series.serial] = {key, item};
  }
  ++seriesOfKey[keyOf(series.serial)];
}

void StateKeys::remove(uint64_t serial) {
  if (StateKey key = keyOf(serial); --seriesOfKey[key] == 0) {
    seriesOfKey.erase(key);
    if (items)
      keysOfGroups.erase(stateOf(itemOf(serial)));
  }
  members.erase(serial);
}

/// The total of the samples that are not set aside.
static double weigh(const AsapRun &run, uint64_t serial, OddWeightTest isOdd,
                    OddSamples &odd) {
  double total = 0;
  for (size_t i = 0; i < run.count; ++i)
    if (isOdd(run.values[i]))
      odd[{run.times[i], serial}] = run.values[i];
    else
      total += run.values[i];
  return total;
}

void updateStates(const ChainSpec &chain, StateArray &states,
                  std::span<const AsapRun> runs,
                  std::span<const SeriesItem> series, OddSamples &odd) {
  if (runs.empty())
    return;
  const std::optional<ItemSpec> &items = chain.items;
  if (!items)
    return check(states.update(runs));
  // A series is one item throughout, so a run goes in as one weight.
  std::vector<double> weights(runs.size());
  std::vector<int64_t> groupIds(runs.size()), itemIds(runs.size());
  std::vector<AsapRun> totals;
  for (size_t i = 0; i < runs.size(); ++i) {
    const AsapRun &run = runs[i];
    weights[i] = items->counts
                     ? double(run.count)
                     : weigh(run, series[i].serial, items->isOdd, odd);
    groupIds[i] = series[i].group;
    itemIds[i] = series[i].item;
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

} // namespace asap::runtime
