// A map whose keys are hashes already, which is how small states stay exact.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_HASHTABLE_H
#define ASAP_PLUGINS_FAMILIES_COMMON_HASHTABLE_H

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace asap::common {

struct Nothing {};

/// Linear probing. No key is 0.
template <typename Value = Nothing>
class HashTable {
public:
  struct Entry {
    uint64_t key = 0;
    [[no_unique_address]] Value value{};
  };

  /// The average size of a table that holds `keys` keys.
  static double bytesFor(double keys) { return 2 * keys * sizeof(Entry); }

  /// The time for each row, if the rows have that many keys.
  static double updateNs(double keys, double rows) {
    return 12 + 30 * keys / std::max(rows, 1.0);
  }

  HashTable() = default;
  explicit HashTable(size_t keys)
      : entries(std::bit_ceil(keys + keys / 3 + 4)) {}

  size_t size() const { return count; }
  size_t heapBytes() const { return entries.capacity() * sizeof(Entry); }

  const Value *find(uint64_t key) const {
    if (entries.empty())
      return nullptr;
    const Entry &entry = entries[place(key)];
    return entry.key ? &entry.value : nullptr;
  }

  Value &operator[](uint64_t key) {
    if (4 * (count + 1) > 3 * entries.size() && !find(key))
      grow();
    Entry &entry = entries[place(key)];
    count += entry.key == 0;
    entry.key = key;
    return entry.value;
  }

  /// The key must be present.
  void erase(uint64_t key) {
    size_t mask = entries.size() - 1, hole = place(key);
    for (size_t i = (hole + 1) & mask; entries[i].key; i = (i + 1) & mask)
      if (((i - home(entries[i].key)) & mask) >= ((i - hole) & mask))
        entries[std::exchange(hole, i)] = entries[i];
    entries[hole] = {};
    --count;
  }

  /// Visits entries in golden-ratio strides. In slot order, copying into a
  /// table of the same size would cluster the keys, and take quadratic time.
  template <typename Visit>
  void forEach(Visit visit) const {
    size_t block = std::min<size_t>(16, entries.size());
    size_t stride = (entries.size() / 16 * 40503 >> 16 | 1) * block;
    for (size_t done = 0, at = 0; done < entries.size(); done += block) {
      for (const Entry &entry : std::span(entries).subspan(at, block))
        if (entry.key)
          visit(entry.key, entry.value);
      at = (at + stride) & (entries.size() - 1);
    }
  }

  /// In an order that does not depend on the table's history.
  std::vector<Entry> sorted() const {
    std::vector<Entry> list;
    list.reserve(count);
    forEach([&](uint64_t key, Value value) { list.push_back({key, value}); });
    std::ranges::sort(list, {}, &Entry::key);
    return list;
  }

private:
  /// Each size has its own order, or filling one table from a larger one would
  /// pile the keys up.
  size_t home(uint64_t key) const {
    uint64_t multiplier = (entries.size() * 0x9e3779b97f4a7c15) | 1;
    return (key * multiplier >> 32) & (entries.size() - 1);
  }

  size_t place(uint64_t key) const {
    size_t i = home(key);
    while (entries[i].key && entries[i].key != key)
      i = (i + 1) & (entries.size() - 1);
    return i;
  }

  void grow() {
    std::vector<Entry> old(std::max<size_t>(4, 2 * entries.size()));
    old.swap(entries);
    for (const Entry &entry : old)
      if (entry.key)
        entries[place(entry.key)] = entry;
  }

  std::vector<Entry> entries;
  size_t count = 0;
};

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_HASHTABLE_H
