// Label sets, and the table that gives each distinct one a small number, so
// that evaluation compares integers instead of strings.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_LABELS_H
#define ASAP_TOOLS_RUNTIME_STORAGE_LABELS_H

#include "tools/runtime/data/SampleSource.h"

#include <functional>
#include <llvm/ADT/DenseMap.h>
#include <optional>
#include <unordered_map>

namespace asap::runtime {

/// Empty if there is no such label.
std::string_view labelValue(const LabelSet &labels, std::string_view name);
/// An empty value removes the label.
void setLabel(LabelSet &labels, std::string_view name, std::string_view value);
/// Removes the metric name, and the type and unit that go with it.
LabelSet withoutName(LabelSet labels);

/// PromQL's `by` and `on`, or `without` and `ignoring`.
struct Grouping {
  bool without = false;
  std::vector<std::string> keys;

  /// Whether `label` is kept. The metric name is special only in `groupOf`.
  bool keeps(std::string_view label) const;
  LabelSet select(LabelSet labels) const;
  /// As `select`, but `without` also leaves out the metric name.
  LabelSet groupOf(LabelSet labels) const;
};

/// Hashes and compares label sets by their contents.
struct ByLabels {
  size_t operator()(const LabelSet *labels) const;
  bool operator()(const LabelSet *a, const LabelSet *b) const {
    return *a == *b;
  }
};

/// The number by which a family knows a label set. It is a 62-bit hash, so it
/// is the same in every state, thread and process.
int64_t itemNumber(const LabelSet &labels);

using LabelId = uint32_t;
using LabelColumn = std::vector<LabelId>;

/// A map from label sets to row numbers that is emptied in constant time.
class LabelIndex {
public:
  static constexpr uint32_t none = UINT32_MAX;

  /// Empties the index, and makes room for the ids below `limit`.
  void reset(size_t limit);
  uint32_t find(LabelId id) const {
    return entries[id].round == round ? entries[id].row : none;
  }
  /// Maps `id` to `row` unless it has a row already. Returns the row it has.
  uint32_t insert(LabelId id, uint32_t row) {
    if (entries[id].round != round)
      entries[id] = {round, row};
    return entries[id].row;
  }

private:
  struct Entry {
    uint32_t round = 0, row = 0;
  };
  std::vector<Entry> entries;
  uint32_t round = 0;
};

class LabelTable {
public:
  /// The set with no labels.
  static constexpr LabelId empty = 0;

  LabelTable() { intern({}); }

  LabelId intern(const LabelSet &labels);
  LabelId internShared(const std::shared_ptr<const LabelSet> &labels);
  const LabelSet &operator[](LabelId id) const { return *sets[id]; }
  const std::shared_ptr<const LabelSet> &share(LabelId id) const {
    return sets[id];
  }
  /// A set's `itemNumber`, and the set whose number was asked for.
  int64_t itemOf(LabelId id);
  std::optional<LabelId> findItem(int64_t item) const;
  size_t size() const { return ids.size(); }

  /// Garbage collection: frees every set that is not in `live`, and starts a
  /// new generation, in which the freed ids may be reused.
  void keepOnly(const LabelColumn &live);
  uint64_t generation() const { return collections; }

  /// An empty index for the sets interned so far, valid until the next call.
  LabelIndex &scratchIndex();

  /// Fails the evaluation if a label set occurs twice.
  void requireDistinct(const LabelColumn &column);

private:
  LabelId add(std::shared_ptr<const LabelSet> labels);

  std::vector<std::shared_ptr<const LabelSet>> sets;
  std::unordered_map<const LabelSet *, LabelId, ByLabels, ByLabels> ids;
  llvm::DenseMap<LabelId, int64_t> items;
  llvm::DenseMap<int64_t, LabelId> idsOfItems;
  LabelColumn unused;
  uint64_t collections = 0;
  LabelIndex scratch;
};

/// A cache keyed by label ids. It is cleared after each garbage collection of
/// the table, since ids may then be reused.
template <typename T>
class PerGeneration {
public:
  T &get(const LabelTable &table) {
    if (std::exchange(generation, table.generation()) != table.generation())
      content = T();
    return content;
  }

private:
  T content;
  uint64_t generation = 0;
};

/// Memoizes a function of a label set, and applies it to whole columns. A
/// repeat of the previous column costs one comparison.
template <typename T>
class LabelMemo {
public:
  LabelMemo(const LabelTable &table, std::function<T(const LabelSet &)> compute)
      : table(&table), compute(std::move(compute)) {}

  /// The result is valid until the next call.
  const std::vector<T> &operator()(const LabelColumn &column) {
    Cache &known = cache.get(*table);
    if (column == known.column)
      return known.results;
    known.column = column;
    known.results.clear();
    for (LabelId id : column) {
      auto [entry, isNew] = known.each.try_emplace(id);
      if (isNew)
        entry->second = compute((*table)[id]);
      known.results.push_back(entry->second);
    }
    return known.results;
  }

private:
  struct Cache {
    llvm::DenseMap<LabelId, T> each;
    LabelColumn column;
    std::vector<T> results;
  };
  const LabelTable *table;
  std::function<T(const LabelSet &)> compute;
  PerGeneration<Cache> cache;
};

using LabelMap = LabelMemo<LabelId>;
LabelMap mapLabels(LabelTable &table,
                   std::function<LabelSet(const LabelSet &)> change);

/// The distinct entries of a column, in order of first appearance.
struct Groups {
  Groups(LabelTable &table, const LabelColumn &column);

  LabelColumn labels;
  /// For each row, its place in `labels`.
  std::vector<uint32_t> ofRow;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_LABELS_H
