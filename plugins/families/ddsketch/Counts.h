// A count for each key. A state with many keys keeps the middle ones in a dense
// array, the core, where a count takes 4 bytes and adding needs no search. The
// rest are sparse, and so are all once a count could outgrow the core's.

#ifndef ASAP_PLUGINS_FAMILIES_DDSKETCH_COUNTS_H
#define ASAP_PLUGINS_FAMILIES_DDSKETCH_COUNTS_H

#include "plugins/families/ddsketch/Bins.h"

#include <numeric>
#include <utility>

namespace asap::ddsketch {

class Counts {
public:
  Counts() = default;
  Counts(std::vector<Bin> bins, uint64_t total) : sparse(std::move(bins)) {
    allowTotal(total);
  }

  /// Call before adding, with what all the counts will then sum to.
  void allowTotal(uint64_t total) {
    isLarge = total > UINT32_MAX;
    if (!isLarge || core.empty())
      return;
    std::span<const Bin> bins = all();
    sparse = Bins({bins.begin(), bins.end()});
    core = std::vector<uint32_t>();
  }

  /// An upper bound on the number of keys in use.
  size_t size() const { return core.size() + sparse.all().size(); }
  size_t heapBytes() const {
    return core.capacity() * sizeof(uint32_t) + sparse.heapBytes();
  }

  /// The keys in use, in order. Valid until the next call on any `Counts`.
  std::span<const Bin> all() const {
    if (core.empty())
      return sparse.all();
    static thread_local std::vector<Bin> buffer;
    buffer.resize(std::max(buffer.size(), size()));
    auto [below, inside, above] = split(sparse.all());
    Bin *out = std::ranges::copy(below, buffer.data()).out;
    out = listCore(0, core.size(), out);
    return {buffer.data(), std::ranges::copy(above, out).out};
  }

  /// Adds one to `key`, unless that would take a new bin.
  bool increment(int32_t key) {
    if (size_t index = int64_t{key} - first; index < core.size()) {
      ++core[index];
      return true;
    }
    Bin *bin = sparse.find(key);
    if (bin)
      ++bin->count;
    return bin;
  }

  /// Adds bins whose keys increase.
  void add(std::span<const Bin> added) {
    place(added);
    if (core.empty() || hasOutgrownCore())
      makeCore();
  }

  void add(const Counts &other) {
    if (other.size() == 0)
      return;
    if (size() == 0) {
      *this = other;
      return;
    }
    if (core.empty() || other.core.empty())
      return add(other.all());

    auto [from, to, shift] = overlapWith(other);
    for (int64_t i = from; i < to; ++i)
      core[i + shift] += other.core[i];
    sparse.add(other.coreOutside(from, to));
    add(other.sparse.all());
  }

  void subtract(const Counts &other) {
    auto [from, to, shift] = overlapWith(other);
    bool lacks = false;
    for (int64_t i = from; i < to; ++i) {
      lacks |= core[i + shift] < other.core[i];
      core[i + shift] -= other.core[i];
    }
    if (lacks)
      throw std::runtime_error("cannot take out rows that were not put in");
    subtract(other.coreOutside(from, to));
    subtract(other.sparse.all());
  }

  /// The key of the row at `rank`, counting from 0. There must be one.
  int32_t keyAt(uint64_t rank) const {
    auto [below, inside, above] = split(sparse.all());
    auto passes = [&](uint64_t count) {
      return std::exchange(rank, rank - count) < count;
    };
    for (Bin bin : below)
      if (passes(bin.count))
        return bin.key;
    // Whole blocks are passed over by a sum, which vectorizes.
    constexpr size_t block = 32;
    size_t i = 0;
    for (; i + block <= core.size(); i += block) {
      uint32_t sum = std::reduce(&core[i], &core[i] + block);
      if (rank < sum)
        break;
      rank -= sum;
    }
    for (; i < core.size(); ++i)
      if (passes(core[i]))
        return static_cast<int32_t>(first + i);
    while (!passes(above.front().count))
      above = above.subspan(1);
    return above.front().key;
  }

private:
  void place(std::span<const Bin> added) {
    if (core.empty())
      return sparse.add(added);
    auto [below, inside, above] = split(added);
    uint32_t *counts = core.data();
    for (Bin bin : inside)
      counts[bin.key - first] += bin.count;
    sparse.add(below);
    sparse.add(above);
  }

  /// The places in the other's core that are in this one too, and what turns
  /// them into places here.
  std::array<int64_t, 3> overlapWith(const Counts &other) const {
    int64_t shift = int64_t{other.first} - first, end = std::ssize(other.core);
    int64_t from = std::clamp<int64_t>(-shift, 0, end);
    return {from, std::clamp(std::ssize(core) - shift, from, end), shift};
  }

  /// The core's bins before place `from` and from `to` on. Valid until the next
  /// call on any `Counts`.
  std::span<const Bin> coreOutside(size_t from, size_t to) const {
    static thread_local std::vector<Bin> rest;
    rest.resize(std::max(rest.size(), core.size()));
    return {rest.data(),
            listCore(to, core.size(), listCore(0, from, rest.data()))};
  }

  void subtract(std::span<const Bin> taken) {
    auto [below, inside, above] = split(taken);
    for (Bin bin : inside) {
      if (core[bin.key - first] < bin.count)
        throw std::runtime_error("cannot take out rows that were not put in");
      core[bin.key - first] -= bin.count;
    }
    sparse.subtract(below);
    sparse.subtract(above);
  }

  /// Splits `bins` into those below the core, in it, and above it.
  std::array<std::span<const Bin>, 3> split(std::span<const Bin> bins) const {
    // Few lie outside, so it is quickest to look from the ends.
    size_t from = 0, to = bins.size();
    while (from < to && bins[from].key < first)
      ++from;
    while (from < to && bins[to - 1].key >= first + std::ssize(core))
      --to;
    return {bins.first(from), bins.subspan(from, to - from), bins.subspan(to)};
  }

  /// Writes the core's keys in use from place `from` to before `to`.
  Bin *listCore(size_t from, size_t to, Bin *out) const {
    for (size_t i = from; i < to; ++i) {
      *out = {static_cast<int32_t>(first + i), core[i]};
      out += core[i] != 0;
    }
    return out;
  }

  /// Whether many new bins lie outside the core, and near enough for a wider
  /// one.
  bool hasOutgrownCore() const {
    std::span<const Bin> bins = sparse.all();
    return bins.size() >= leftOut + leastBins / 2 &&
           std::max<int64_t>(bins.back().key, first + std::ssize(core)) -
                   std::min(bins.front().key, first) <
               2 * int64_t(size());
  }

  /// Takes the keys near the middle one, at about two places a bin at most.
  void makeCore() {
    if (size() < leastBins || isLarge)
      return;
    std::span<const Bin> listed = all();
    std::vector<Bin> bins(listed.begin(), listed.end());
    if (bins.empty())
      return;
    int64_t middle = bins[bins.size() / 2].key, reach = std::ssize(bins);
    int64_t least = std::max<int64_t>(bins.front().key, middle - reach);
    int64_t greatest = std::min<int64_t>(bins.back().key, middle + reach);
    core = std::vector<uint32_t>(greatest - least + 1);
    first = static_cast<int32_t>(least);
    sparse = {};
    place(bins);
    leftOut = sparse.all().size();
  }

  static constexpr size_t leastBins = 32;

  /// The counts from the key `first` on. No key of `sparse` is among them.
  std::vector<uint32_t> core;
  int32_t first = 0;
  /// How many bins were too far out for the core when it was made.
  uint32_t leftOut : 31 = 0;
  bool isLarge : 1 = false;
  Bins sparse;
};

} // namespace asap::ddsketch

#endif // ASAP_PLUGINS_FAMILIES_DDSKETCH_COUNTS_H
