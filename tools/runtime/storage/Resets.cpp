#include "tools/runtime/storage/Resets.h"

#include "tools/runtime/storage/SampleSearch.h"

namespace asap::runtime {

/// What `reset` and all before it took away.
static Sum totalThrough(const Reset &reset, ResetRule rule) {
  Sum total = reset.earlier[size_t(rule)];
  total.add(lostInReset(reset.before, reset.after, rule));
  return total;
}

void ResetList::noteEnds() {
  if (resets.empty())
    return;
  firstTime = resets[0].time;
  lastTime = resets.back().time;
}

void ResetList::append(double previous, Samples samples) {
  for (size_t i = 0; i < samples.size(); previous = samples.values[i++]) {
    if (!(samples.values[i] < previous)) [[likely]]
      continue;
    Reset reset{samples.times[i], previous, samples.values[i]};
    if (!resets.empty())
      for (ResetRule rule : {ResetRule::PromQL, ResetRule::MetricsQL})
        reset.earlier[size_t(rule)] = totalThrough(resets.back(), rule);
    resets.append(reset);
    noteEnds();
  }
}

void ResetList::dropUpTo(int64_t time) {
  if (time < firstTime)
    return;
  resets.dropFront(countUpTo(resets.view(), time, &Reset::time));
  noteEnds();
}

void ResetList::dropAfter(int64_t time) {
  resets.keepFront(countUpTo(resets.view(), time, &Reset::time));
  noteEnds();
}

std::span<const Reset> ResetList::in(int64_t start, int64_t end) const {
  auto upTo = [&](int64_t time) {
    return countBetween(resets.view(), firstTime, lastTime, time, &Reset::time);
  };
  return resets.view().first(upTo(end)).subspan(upTo(std::min(start, end)));
}

void ResetList::prefetch(int64_t start) const {
  if (resets.empty() || start >= lastTime)
    return;
  const Reset &near =
      resets[guessPlace(resets.size(), firstTime, lastTime, start)];
  for (const Reset *reset : {&near, &resets.back()}) {
    __builtin_prefetch(reset);
    __builtin_prefetch(reset + 1);
  }
}

double ResetList::lostIn(int64_t start, int64_t end, ResetRule rule) const {
  std::span<const Reset> inside = in(start, end);
  if (inside.size() > 1) {
    Sum from = inside.front().earlier[size_t(rule)];
    Sum to = totalThrough(inside.back(), rule);
    double lost = (to.high - from.high) + (to.low - from.low);
    // The totals have twice a double's digits. An infinite or enormous reset
    // before the window may still have used them up.
    if (std::abs(lost) * 0x1p40 > std::abs(to.high) + std::abs(to.low) * 0x1p40)
      return lost;
  }
  double lost = 0;
  for (const Reset &reset : inside)
    lost += lostInReset(reset.before, reset.after, rule);
  return lost;
}

} // namespace asap::runtime
