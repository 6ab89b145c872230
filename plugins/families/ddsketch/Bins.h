// A count for each key in use, in a sorted array. Its size follows the bins
// that hold something, however far apart they are.

#ifndef ASAP_PLUGINS_FAMILIES_DDSKETCH_BINS_H
#define ASAP_PLUGINS_FAMILIES_DDSKETCH_BINS_H

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

namespace asap::ddsketch {

struct [[gnu::packed]] Bin {
  int32_t key;
  uint64_t count;
};

class Bins {
public:
  Bins() = default;
  /// Keys must increase, and counts be positive.
  explicit Bins(std::vector<Bin> bins) : bins(std::move(bins)) {}

  std::span<const Bin> all() const { return bins; }
  size_t heapBytes() const { return bins.capacity() * sizeof(Bin); }

  /// Null if `key` is not in use. Most rows fall where every key is, so their
  /// distance from the middle key says where to look.
  Bin *find(int32_t key) {
    if (bins.empty())
      return nullptr;
    size_t count = bins.size();
    size_t guess = count / 2 + (int64_t{key} - bins[count / 2].key);
    if (guess < count && bins[guess].key == key)
      return &bins[guess];
    Bin *base = bins.data();
    for (; count > 1; count -= count / 2)
      base += (base[count / 2].key <= key) * (count / 2);
    return base->key == key ? base : nullptr;
  }

  /// Adds bins whose keys increase.
  void add(std::span<const Bin> added) {
    constexpr size_t few = 6;
    if (bins.empty())
      return bins.assign(added.begin(), added.end());
    if (added.size() > few)
      added = addFamiliar(added);
    if (added.size() > few)
      return unite(added);
    for (const Bin &bin : added) {
      Bin *own = find(bin.key);
      if (own)
        own->count += bin.count;
      else
        insert(bin);
    }
  }

  void subtract(std::span<const Bin> taken) {
    for (const Bin &bin : taken) {
      Bin *own = find(bin.key);
      if (!own || own->count < bin.count)
        throw std::runtime_error("cannot take out rows that were not put in");
      own->count -= bin.count;
    }
    std::erase_if(bins, [](const Bin &bin) { return bin.count == 0; });
  }

private:
  /// Adds, without searching, most bins whose keys are in use: nearly all, once
  /// a few panes have been merged. Returns the rest, valid until the next call.
  std::span<const Bin> addFamiliar(std::span<const Bin> added) {
    struct Scratch {
      /// Only hints: an entry may be another key's, or left by an earlier call.
      std::array<uint32_t, 4096> positions{};
      std::vector<Bin> rest;
    };
    static thread_local Scratch scratch;
    auto &[positions, rest] = scratch;
    auto hint = [&](int32_t key) -> uint32_t & {
      return positions[static_cast<uint32_t>(key) % positions.size()];
    };
    std::span<Bin> own = bins;
    for (size_t i = 0; i < own.size(); ++i)
      hint(own[i].key) = i;
    rest.resize(std::max(rest.size(), added.size()));
    Bin *out = rest.data();
    for (Bin bin : added) {
      Bin &guess = own[std::min<size_t>(hint(bin.key), own.size() - 1)];
      bool found = guess.key == bin.key;
      guess.count += bin.count * found;
      *out = bin;
      out += !found;
    }
    return {rest.data(), out};
  }

  /// Merges the two arrays without branching on their keys.
  void unite(std::span<const Bin> added) {
    static thread_local std::vector<Bin> united;
    united.resize(std::max(united.size(), bins.size() + added.size()));
    const Bin *a = bins.data(), *aEnd = a + bins.size();
    const Bin *b = added.data(), *bEnd = b + added.size();
    Bin *out = united.data();
    while (a != aEnd && b != bEnd) {
      int32_t aKey = a->key, bKey = b->key;
      uint64_t takeA = aKey <= bKey, takeB = bKey <= aKey;
      *out++ = {std::min(aKey, bKey),
                (a->count & -takeA) + (b->count & -takeB)};
      a += takeA;
      b += takeB;
    }
    bins.assign(united.data(), std::copy(b, bEnd, std::copy(a, aEnd, out)));
  }

  void insert(const Bin &added) {
    if (bins.size() == bins.capacity())
      bins.reserve(bins.size() + bins.size() / 4 + 2);
    auto isBefore = [&](const Bin &bin) { return bin.key < added.key; };
    bins.insert(std::ranges::partition_point(bins, isBefore), added);
  }

  std::vector<Bin> bins;
};

} // namespace asap::ddsketch

#endif // ASAP_PLUGINS_FAMILIES_DDSKETCH_BINS_H
