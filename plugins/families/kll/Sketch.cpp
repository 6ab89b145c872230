#include "plugins/families/kll/Sketch.h"

#include "plugins/families/common/Overflow.h"
#include "plugins/families/kll/Sort.h"

namespace asap::kll {
namespace {

std::vector<double> &scratch() {
  static thread_local std::vector<double> buffer;
  return buffer;
}

} // namespace

Capacities::Capacities(uint32_t k) {
  // The published bound was fitted with a floor of 8. A higher one only adds
  // accuracy, and spreads the fixed cost of a compaction over more rows.
  double floor = std::min(k, 32U), width = k;
  uint32_t sum = 0;
  for (size_t depth = 0; depth < maxLevels; ++depth, width *= 2.0 / 3) {
    level[depth] = static_cast<uint32_t>(std::max(floor, std::round(width)));
    total[depth] = sum += level[depth];
  }
}

/// SplitMix64.
uint64_t Sketch::nextRandom() {
  uint64_t bits = random += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

void Sketch::stir(uint64_t entropy) {
  random += entropy;
  random = nextRandom();
}

void Sketch::add(std::span<const double> added, const Capacities &capacities) {
  common::requireCountable(numbers(), nanCount, added.size());
  while (!added.empty()) {
    size_t limit = capacities.total[bottom()] + 1, size = values.size();
    size_t taken = std::min(added.size(), limit - size);
    if (size + taken > values.capacity())
      values.reserve(std::min(limit, std::max(size + taken, size + size / 2)));
    values.insert(values.end(), added.begin(), added.begin() + taken);
    values.erase(std::remove_if(values.begin() + size, values.end(),
                                [](double value) { return std::isnan(value); }),
                 values.end());
    nanCount += size + taken - values.size();
    added = added.subspan(taken);
    compress(capacities);
  }
}

void Sketch::compress(const Capacities &capacities) {
  while (values.size() > capacities.total[bottom()]) {
    size_t depth = bottom();
    while (level(depth).size() < capacities.level[depth])
      --depth;
    if (depth == 0) {
      if (bottom() + 1 == Capacities::maxLevels)
        throw std::overflow_error(common::tooManyRows);
      ends.insert(ends.begin(), 0);
      depth = 1;
    }
    compact(depth);
  }
}

void Sketch::compact(size_t depth) {
  std::vector<double> &promoted = scratch();
  size_t begin = beginOf(depth), count = level(depth).size(), half = count / 2;
  double *first = values.data() + begin;
  if (depth == bottom()) {
    sortValues(first, count, promoted);
    least = std::min(least, first[0]);
    greatest = std::max(greatest, first[count - 1]);
  }
  promoted.resize(std::max(promoted.size(), half));
  size_t coin = nextRandom() & 1;
  for (size_t i = 0; i < half; ++i)
    promoted[i] = first[2 * i + coin];

  // The level above grows into this one's place. An odd last value stays.
  size_t above = beginOf(depth - 1);
  mergeInto(values.data() + above, begin - above, promoted.data(), half);
  values.erase(values.begin() + begin + half,
               values.begin() + begin + 2 * half);
  ends[depth - 1] += half;
  for (size_t below = depth; below < bottom(); ++below)
    ends[below] -= half;
}

void Sketch::merge(const Sketch &other, const Capacities &capacities) {
  common::requireCountable(numbers(), nanCount, other.numbers(),
                           other.nanCount);
  nanCount += other.nanCount;
  if (other.values.empty())
    return;
  stir(other.random);
  if (other.bottom() == 0)
    return add(other.values, capacities);

  least = std::min(least, other.least);
  greatest = std::max(greatest, other.greatest);
  if (other.bottom() > bottom())
    ends.insert(ends.begin(), other.bottom() - bottom(), 0);
  size_t offset = bottom() - other.bottom();
  std::vector<double> merged(values.size() + other.values.size());
  std::vector<uint32_t> mergedEnds(bottom());
  double *out = merged.data();
  for (size_t depth = 0; depth <= bottom(); ++depth) {
    std::span<const double> own = level(depth), extra;
    if (depth >= offset)
      extra = other.level(depth - offset);
    std::ranges::copy(own, out);
    if (depth == bottom()) {
      std::ranges::copy(extra, out + own.size());
      break;
    }
    mergeInto(out, own.size(), extra.data(), extra.size());
    out += own.size() + extra.size();
    mergedEnds[depth] = out - merged.data();
  }
  values = std::move(merged);
  ends = std::move(mergedEnds);
  compress(capacities);
  values.shrink_to_fit();
}

uint64_t Sketch::numbers() const {
  uint64_t count = 0;
  for (size_t depth = 0; depth <= bottom(); ++depth)
    count = 2 * count + level(depth).size();
  return count;
}

std::pair<double, double> Sketch::valuesAt(uint64_t lower,
                                           uint64_t upper) const {
  std::span<const double> unsorted = level(bottom());
  std::vector<double> newest(unsorted.begin(), unsorted.end());
  sortValues(newest.data(), newest.size(), scratch());
  if (bottom() == 0)
    return {newest[lower], newest[upper]};

  auto sortedLevel = [&](size_t depth) {
    return depth == bottom() ? std::span<const double>(newest) : level(depth);
  };
  auto rowsUpTo = [&](double value) {
    uint64_t rows = 0;
    for (size_t depth = 0; depth <= bottom(); ++depth) {
      std::span<const double> run = sortedLevel(depth);
      rows = 2 * rows + (std::ranges::upper_bound(run, value) - run.begin());
    }
    return rows;
  };
  uint64_t last = numbers() - 1;
  // The least value with more than `rank` rows up to it. Each level's search is
  // confined to what the levels above left open, which is soon very little.
  auto valueAt = [&](uint64_t rank) {
    if (rank == last)
      return newest.empty() ? greatest : std::max(greatest, newest.back());
    if (rank == 0)
      return newest.empty() ? least : std::min(least, newest.front());
    double low = -INFINITY, high = INFINITY;
    for (size_t depth = 0; depth <= bottom(); ++depth) {
      std::span<const double> run = sortedLevel(depth);
      auto begin = std::ranges::lower_bound(run, low);
      auto end = std::lower_bound(begin, run.end(), high);
      auto found = std::partition_point(
          begin, end, [&](double value) { return rowsUpTo(value) <= rank; });
      if (found != begin)
        low = found[-1];
      if (found != end)
        high = *found;
    }
    return high;
  };
  return {valueAt(lower), valueAt(upper)};
}

void Sketch::write(sdk::Writer &out) const {
  out.varint(nanCount);
  out.word(random);
  out.varint(bottom());
  if (bottom() != 0) {
    out.real(least);
    out.real(greatest);
  }
  for (size_t depth = 0; depth <= bottom(); ++depth) {
    out.varint(level(depth).size());
    for (double value : level(depth))
      out.real(value);
  }
}

Sketch Sketch::read(sdk::Reader &in, const Capacities &capacities) {
  Sketch sketch;
  sketch.nanCount = in.varint();
  sketch.random = in.word();
  uint64_t bottom = in.varint(), rows = 0;
  sdk::Reader::require(bottom < Capacities::maxLevels);
  if (bottom != 0) {
    sketch.least = in.real();
    sketch.greatest = in.real();
    sdk::Reader::require(sketch.least <= sketch.greatest);
  }
  for (size_t depth = 0; depth <= bottom; ++depth) {
    size_t count = in.length(sizeof(double));
    sdk::Reader::require(sketch.values.size() + count <=
                             capacities.total[bottom] &&
                         rows <= (UINT64_MAX - count) / 2);
    rows = 2 * rows + count;
    for (size_t i = 0; i < count; ++i) {
      double value = in.real();
      bool mayFall = i == 0 || depth == bottom;
      sdk::Reader::require(mayFall ? !std::isnan(value)
                                   : value >= sketch.values.back());
      sketch.values.push_back(value);
    }
    if (depth < bottom)
      sketch.ends.push_back(sketch.values.size());
  }
  sdk::Reader::require(rows <= UINT64_MAX - sketch.nanCount);
  sketch.values.shrink_to_fit();
  return sketch;
}

} // namespace asap::kll
