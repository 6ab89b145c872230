// Maps each series of a scan to its key, which names the state that it updates:
// the series itself, or its group if the family takes series as items.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_STATEKEYS_H
#define ASAP_TOOLS_RUNTIME_STORAGE_STATEKEYS_H

#include "plugins/host/StateArray.h"
#include "tools/runtime/storage/OddWeights.h"
#include "tools/runtime/storage/Scan.h"

#include <map>

namespace asap::runtime {

/// Stops the replay if a kernel has failed.
void check(const StateArray::Status &status);

/// Stops the replay if a group has more than `most` distinct items.
void checkItemCounts(const LabelTable &table, const Groups &groups,
                     const LabelColumn &items, double most);

class StateKeys {
public:
  struct Items {
    Grouping group, item;
    /// Whether each sample has weight 1. Otherwise its value is its weight.
    bool counts;
    /// If set, all series update a single state, whose key has no labels.
    bool holdsAllGroups;
    double maxItems;
    OddWeightTest isOdd;
  };

  StateKeys(LabelTable &table, Scan &scan, std::optional<Items> items)
      : table(table), scan(scan), items(std::move(items)) {}

  bool perSeries() const { return !items; }
  LabelId keyOf(LabelId series);

  /// The keys of the scan's members, each once. These are a window's rows.
  const LabelColumn &labels();
  /// The row of each key, in the table's scratch index.
  const LabelIndex &indexRows();
  /// The result row of the scan's `member`. Call `labels` first.
  size_t rowOf(size_t member) const {
    return items ? rows->ofRow[member] : member;
  }

  /// Adds `runs` to `states`, where `runs[i]` belongs to `series[i]`. Samples
  /// with odd weights (OddWeights.h) are set aside.
  void update(StateArray &states, std::span<const AsapRun> runs,
              const LabelColumn &series);
  /// The odd weights that `update` set aside in (start, end].
  std::vector<OddWeight> oddWeightsIn(int64_t start, int64_t end);
  void dropOddWeightsUpTo(int64_t time);

  /// Appends the label ids that states refer to, so that they are not freed.
  void listLabels(LabelColumn &live);

private:
  struct Names {
    LabelId group, item;
  };
  Names namesOf(LabelId series);
  /// The total of the samples that are not set aside.
  double weigh(const AsapRun &run, LabelId series);

  LabelTable &table;
  Scan &scan;
  std::optional<Items> items;
  PerGeneration<llvm::DenseMap<LabelId, Names>> names;
  /// By time and series, since a sample may go into several states.
  std::map<int64_t, std::map<LabelId, double>> oddWeights;
  /// The members' groups, cached for this `version` of the scan.
  std::optional<Groups> rows;
  uint64_t version = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_STATEKEYS_H
