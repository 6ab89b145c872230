#include "tools/runtime/storage/SampleBuffer.h"

#include <algorithm>

namespace asap::runtime {

size_t countUpTo(Samples samples, int64_t time) {
  std::span<const int64_t> times = samples.times;
  if (times.empty() || time >= times.back())
    return times.size();
  if (time < times.front())
    return 0;
  // Samples are nearly evenly spaced, so a search that widens from a guess
  // touches far fewer cache lines than a binary search does.
  size_t last = times.size() - 1;
  double share = (double(time) - double(times.front())) /
                 (double(times.back()) - double(times.front()) + 1);
  size_t low = std::min(size_t(share * double(last)), last - 1), high = low + 1;
  for (size_t stride = 1; times[low] > time; stride *= 2) {
    high = low;
    low -= std::min(low, stride);
  }
  for (size_t stride = 1; times[high] <= time; stride *= 2) {
    low = high;
    high = std::min(last, high + stride);
  }
  return std::upper_bound(&times[low + 1], &times[high], time) - times.data();
}

void SampleBuffer::repack(size_t capacity) {
  auto move = [&]<typename T>(std::vector<T> &column) {
    std::vector<T> packed;
    packed.reserve(capacity);
    packed.assign(column.begin() + head, column.end());
    column = std::move(packed);
  };
  move(times);
  move(values);
  head = 0;
}

void SampleBuffer::append(Samples samples) {
  if (times.size() + samples.size() > times.capacity()) {
    // A quarter spare keeps both the waste and the copying small.
    size_t needed = times.size() - head + samples.size();
    repack(needed + needed / 4 + 8);
  }
  times.insert(times.end(), samples.times.begin(), samples.times.end());
  values.insert(values.end(), samples.values.begin(), samples.values.end());
}

void SampleBuffer::dropUpTo(int64_t time) {
  head += countUpTo(all(), time);
  staleTimes.erase(staleTimes.begin(),
                   std::ranges::upper_bound(staleTimes, time));
  if (size_t left = times.size() - head; times.capacity() > 4 * left + 64)
    repack(left);
}

Samples SampleBuffer::window(int64_t start, int64_t end) const {
  Samples samples = all();
  samples = samples.slice(countUpTo(samples, start), samples.size());
  samples = samples.slice(0, countUpTo(samples, end));
  // Old values are seldom in the cache. They can arrive while the windows of
  // the next series are being found.
  constexpr size_t perLine = 8, mostFetched = 128;
  for (size_t i = 0; i < std::min(samples.size(), mostFetched); i += perLine)
    __builtin_prefetch(&samples.values[i], 0, 2);
  return samples;
}

Samples SampleBuffer::latest(int64_t start, int64_t end) const {
  Samples samples = all();
  size_t count = countUpTo(samples, end);
  if (count == 0 || samples.times[count - 1] <= start)
    return {};
  auto marker = std::ranges::upper_bound(staleTimes, samples.times[count - 1]);
  if (marker != staleTimes.end() && *marker <= end)
    return {};
  return samples.slice(count - 1, count);
}

} // namespace asap::runtime
