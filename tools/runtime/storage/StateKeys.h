// Which state of a pane each series of a scan goes into: one of its own, or as
// an item, that of its group.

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
    /// Whether a sample weighs 1, and not its value.
    bool counts;
    /// One state, with no labels, then takes every series.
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
  /// The row of one of the scan's members. It follows a call of `labels`.
  size_t rowOf(size_t member) const {
    return items ? rows->ofRow[member] : member;
  }

  /// Adds runs of samples, each of the series at its place in `series`.
  /// Samples that are odd weights are set aside.
  void update(StateArray &states, std::span<const AsapRun> runs,
              const LabelColumn &series);
  /// Those that were set aside in (start, end].
  std::vector<OddWeight> oddWeightsIn(int64_t start, int64_t end);
  void dropOddWeightsUpTo(int64_t time);

  /// Adds the label sets that states know by their numbers.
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
  /// As of this version of the scan.
  std::optional<Groups> rows;
  uint64_t version = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_STATEKEYS_H
