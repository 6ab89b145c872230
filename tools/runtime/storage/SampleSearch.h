// Finds a time among times that are nearly evenly spaced.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_SAMPLESEARCH_H
#define ASAP_TOOLS_RUNTIME_STORAGE_SAMPLESEARCH_H

#include "tools/runtime/math/RangeFunctions.h"
#include "tools/runtime/storage/TimeSet.h"

#include <algorithm>
#include <functional>

namespace asap::runtime {

/// How many of the ascending `items` are at or before `time`. A search that
/// widens from a guess touches far fewer cache lines than a binary search does.
template <typename T, typename TimeOf = std::identity>
size_t countUpTo(std::span<const T> items, int64_t time, TimeOf timeOf = {}) {
  auto at = [&](size_t i) -> int64_t { return std::invoke(timeOf, items[i]); };
  size_t last = items.size() - 1;
  if (items.empty() || time >= at(last))
    return items.size();
  if (time < at(0))
    return 0;
  double share =
      (double(time) - double(at(0))) / (double(at(last)) - double(at(0)) + 1);
  size_t low =
             std::min<size_t>(int64_t(share * double(int64_t(last))), last - 1),
         high = low + 1;
  for (size_t stride = 1; at(low) > time; stride *= 2) {
    high = low;
    low -= std::min(low, stride);
  }
  for (size_t stride = 1; at(high) <= time; stride *= 2) {
    low = high;
    high = std::min(last, high + stride);
  }
  return std::ranges::upper_bound(&items[low + 1], &items[high], time, {},
                                  timeOf) -
         items.data();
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
