#include "tools/families/Timing.h"

#include "tools/runtime/replay/Stopwatch.h"
#include <cmath>
#include <numeric>

namespace asap::trials {
namespace {

template <typename Work>
double cpuNanoseconds(Work work) {
  double seconds = 0;
  runtime::Stopwatch watch;
  watch.charge(&seconds);
  work();
  watch.charge(nullptr);
  return 1e9 * seconds;
}

/// `timed(n)` does the operation n times, and says how long that took.
template <typename Timed>
double leastTime(size_t maxRepeats, Timed timed) {
  size_t repeats = 1;
  double least = timed(repeats);
  while (least < 5e5 && 2 * repeats <= maxRepeats)
    least = timed(repeats *= 2);
  for (int i = 0; i < 4; ++i)
    least = std::min(least, timed(repeats));
  return least / double(repeats);
}

} // namespace

double timeUpdate(const Subject &subject, const Dataset &data) {
  return leastTime(1 << 16,
                   [&](size_t repeats) {
                     return cpuNanoseconds([&] {
                       for (size_t i = 0; i < repeats; ++i)
                         subject.build(data);
                     });
                   }) /
         double(data.size());
}

double timeMerge(const Subject &subject, const Dataset &data) {
  StateArray earlier = subject.build(data.slice(0, data.size() / 2));
  StateArray later = subject.build(data.slice(data.size() / 2, data.size()));
  std::string bytes = must(earlier.serialize(0));
  size_t fitInCache = (size_t(1) << 20) / earlier.bytes();
  return leastTime(std::min<size_t>(fitInCache, 4096), [&](size_t repeats) {
    StateArray targets = subject.empty(repeats);
    std::vector<size_t> to(repeats), from(repeats);
    std::iota(to.begin(), to.end(), 0);
    for (size_t slot : to)
      must(targets.deserialize(slot, bytes));
    return cpuNanoseconds([&] { must(targets.merge(later, to, from)); });
  });
}

double timeEstimate(const StateArray &state, const Oracle &oracle,
                    const Probe &probe) {
  AsapColumn item;
  EstimateRequest request = oracle.request(probe, item);
  Estimates answer;
  return leastTime(4096, [&](size_t repeats) {
    std::vector<size_t> slots(repeats);
    return cpuNanoseconds(
        [&] { must(state.estimate(request, slots, answer)); });
  });
}

} // namespace asap::trials
