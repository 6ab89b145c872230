// Finds a time among times that are nearly evenly spaced.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_SAMPLESEARCH_H
#define ASAP_TOOLS_RUNTIME_STORAGE_SAMPLESEARCH_H

#include "tools/runtime/math/RangeFunctions.h"
#include "tools/runtime/storage/TimeSet.h"

#include <algorithm>
#include <functional>

namespace asap::runtime {

/// Where `time` would be among `count` times evenly spaced from `first` to
/// `last`. It is always below `count`.
inline size_t guessPlace(size_t count, int64_t first, int64_t last,
                         int64_t time) {
  double share = (double(std::clamp(time, first, last)) - double(first)) /
                 (double(last) - double(first) + 1);
  return int64_t(share * double(int64_t(count - 1)));
}

/// How many of the ascending `items` are at or before `time`. A search that
/// widens from a guess touches far fewer cache lines than a binary search does.
/// `first` and `last` are the times of the outermost items.
template <typename T, typename TimeOf = std::identity>
size_t countBetween(std::span<const T> items, int64_t first, int64_t last,
                    int64_t time, TimeOf timeOf = {}) {
  auto at = [&](size_t i) -> int64_t { return std::invoke(timeOf, items[i]); };
  if (items.empty() || time >= last)
    return items.size();
  if (time < first)
    return 0;
  size_t low =
      std::min(guessPlace(items.size(), first, last, time), items.size() - 2);
  size_t high = low + 1;
  for (size_t stride = 1; at(low) > time; stride *= 2) {
    high = low;
    low -= std::min(low, stride);
  }
  for (size_t stride = 1; at(high) <= time; stride *= 2) {
    low = high;
    high = std::min(items.size() - 1, high + stride);
  }
  if (high == low + 1)
    return high;
  return std::ranges::upper_bound(&items[low + 1], &items[high], time, {},
                                  timeOf) -
         items.data();
}

template <typename T, typename TimeOf = std::identity>
size_t countUpTo(std::span<const T> items, int64_t time, TimeOf timeOf = {}) {
  return items.empty()
             ? 0
             : countBetween(items, std::invoke(timeOf, items.front()),
                            std::invoke(timeOf, items.back()), time, timeOf);
}

template <typename T, typename TimeOf = std::identity>
std::span<const T> within(std::span<const T> items, Span span,
                          TimeOf timeOf = {}) {
  items = items.first(countUpTo(items, span.end, timeOf));
  return items.subspan(countUpTo(items, span.start, timeOf));
}

inline size_t countUpTo(Samples samples, int64_t time) {
  return countUpTo(samples.times, time);
}

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_SAMPLESEARCH_H
