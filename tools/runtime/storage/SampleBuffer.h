// The raw samples that are held of one series.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_SAMPLEBUFFER_H
#define ASAP_TOOLS_RUNTIME_STORAGE_SAMPLEBUFFER_H

#include "tools/runtime/math/RangeFunctions.h"

#include <vector>

namespace asap::runtime {

/// How many of the samples are at or before `time`.
size_t countUpTo(Samples samples, int64_t time);

/// Stale markers are held apart, so that any window is one contiguous view.
/// Views are valid until the next change.
class SampleBuffer {
public:
  /// For both, times must be later than any already in the buffer.
  void append(Samples samples);
  void markStale(int64_t time) { staleTimes.push_back(time); }

  void dropUpTo(int64_t time);

  /// The samples in (start, end].
  Samples window(int64_t start, int64_t end) const;
  /// The last sample in (start, end], or none if a stale marker follows it.
  Samples latest(int64_t start, int64_t end) const;

  size_t bytes() const {
    return (2 * times.capacity() + staleTimes.capacity()) * sizeof(int64_t);
  }

private:
  Samples all() const {
    return Samples{times, values}.slice(head, times.size());
  }
  /// Moves the samples to the front of arrays that hold `capacity`.
  void repack(size_t capacity);

  std::vector<int64_t> times, staleTimes;
  std::vector<double> values;
  /// Samples before this one are dropped.
  size_t head = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_SAMPLEBUFFER_H
