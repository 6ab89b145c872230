// Maps each series of a scan to its key, which names the state that it updates:
// the series itself, or its group if the family takes series as items.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_STATEKEYS_H
#define ASAP_TOOLS_RUNTIME_STORAGE_STATEKEYS_H

#include "tools/runtime/storage/Series.h"
#include "tools/runtime/storage/Stores.h"

namespace asap::runtime {

/// Stops the replay if a kernel has failed.
void check(const StateArray::Status &status);

/// The serial of a series, or a `uniqueNumber` that a group has for as long as
/// it has series. So what is gone leaves no key for another to take.
using StateKey = uint64_t;

/// A series as a family that takes items sees it.
struct SeriesItem {
  uint64_t serial;
  /// Each is an `itemNumber`.
  int64_t group, item;
};

/// Samples whose weights are odd (OddWeights.h), by time and by the serial of
/// their series. A sample may go into several states, and is listed once.
using OddSamples = std::map<std::pair<int64_t, uint64_t>, double>;

/// Adds `runs` to `states`. For a family that takes items, `runs[i]` belongs to
/// `series[i]`, and samples with odd weights go to `odd`.
void updateStates(const ChainSpec &chain, StateArray &states,
                  std::span<const AsapRun> runs,
                  std::span<const SeriesItem> series, OddSamples &odd);

class StateKeys {
public:
  explicit StateKeys(const ChainSpec &chain) : items(chain.items) {}

  /// Does nothing if it has the series.
  void add(const Series &series);
  void remove(uint64_t serial);

  /// The series must have been added.
  StateKey keyOf(uint64_t serial) const {
    return items ? members.at(serial).key : serial;
  }
  const SeriesItem &itemOf(uint64_t serial) const {
    return members.at(serial).item;
  }
  bool isLive(StateKey key) const { return seriesOfKey.contains(key); }

private:
  struct Member {
    StateKey key;
    SeriesItem item;
  };
  int64_t stateOf(const SeriesItem &item) const {
    return items->holdsAllGroups ? 0 : item.group;
  }

  const std::optional<ItemSpec> &items;
  llvm::DenseMap<StateKey, size_t> seriesOfKey;
  /// These two are empty unless the family takes items.
  llvm::DenseMap<uint64_t, Member> members;
  llvm::DenseMap<int64_t, StateKey> keysOfGroups;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_STATEKEYS_H
