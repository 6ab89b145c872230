#include "tools/runtime/storage/WindowForms.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/storage/PaneChain.h"

namespace asap::runtime {

PaneLevel::Span SlidingWindows::wholeIn(Span span) const {
  return stored && span.start >= droppedBefore && span.start % width == 0
             ? span
             : Span{};
}

size_t SlidingWindows::mergeInto(StateArray &states, Span span) {
  size_t merged = 0;
  // Going by the next window that is held passes over empty ones, however many.
  auto firstHeldFrom = [&](int64_t time) {
    auto firstIn = [&](const auto &panes) {
      auto found = panes.lower_bound(time);
      return found == panes.end() ? never : found->first;
    };
    int64_t held = std::min(firstIn(closed), firstIn(open));
    return time - floorToMultiple(time - held, length);
  };
  for (int64_t start = firstHeldFrom(span.start); start < span.end;
       start = firstHeldFrom(start + length))
    merged += PaneLevel::mergeInto(states, {start, start + width});
  return merged;
}

const PaneLevel::Pane *RunningTotals::totalAt(int64_t time) const {
  auto after = closed.lower_bound(time);
  return after == closed.begin() ? nullptr : &std::prev(after)->second;
}

void RunningTotals::close(int64_t start, Pane pane) {
  const LabelColumn &labels = chain.keys.labels();
  Pane total{StateArray(chain.kernel, labels.size())};
  total.layout->labels = labels;
  const LabelIndex *rows = nullptr;
  if (const Pane *before = totalAt(start))
    apply(total.states, *before, rows);
  apply(total.states, pane, rows);
  keep(start, std::move(total));
}

void RunningTotals::age() {
  // The last total before the oldest window is what that window starts from.
  while (closed.size() > 1 && std::next(closed.begin())->first < droppedBefore)
    drop(closed.begin());
}

/// Such a series is the same in every total that is kept. If it comes back, or
/// another takes its number, that one starts from nothing.
void RunningTotals::forget(const std::function<bool(LabelId)> &isGone) {
  const Layout *previous = nullptr;
  for (auto &[start, total] : closed)
    if (std::exchange(previous, total.layout.get()) != total.layout.get())
      for (LabelId &key : total.layout->labels)
        if (key != Layout::gone && isGone(key))
          key = Layout::gone;
}

size_t RunningTotals::mergeInto(StateArray &states, Span span) {
  size_t merged = 0;
  const LabelIndex *rows = nullptr;
  const Pane *last = totalAt(span.end), *first = totalAt(span.start);
  if (last != first) {
    merged += apply(states, *last, rows);
    if (first)
      merged += apply(states, *first, rows, /*subtracts=*/true);
  }
  return merged + mergeOpen(states, span, rows);
}

PaneLevel::Span ExponentialHistogram::paneAfter(int64_t time) const {
  int64_t size = width;
  while (floorToMultiple(time, 2 * size) + (2 + perSize) * size <= present)
    size *= 2;
  int64_t start = floorToMultiple(time, size);
  return {start, start + size};
}

PaneLevel::Span ExponentialHistogram::wholeIn(Span span) const {
  span = PaneLevel::wholeIn(span);
  if (span.empty())
    return span;
  Span oldest = paneAfter(span.start);
  return {oldest.start < span.start ? oldest.end : span.start,
          paneAfter(span.end).start};
}

void ExponentialHistogram::join(Panes::iterator earlier, const Pane &later) {
  int64_t start = earlier->first;
  Pane old = take(earlier);
  if (old.layout->labels == later.layout->labels && !chain.countsSamples) {
    check(old.states.merge(later.states));
    return keep(start, std::move(old));
  }
  OpenPane both(chain.kernel);
  both.absorb(old);
  both.absorb(later);
  keep(start, std::move(static_cast<Pane &>(both)));
}

void ExponentialHistogram::close(int64_t start, Pane pane) {
  if (!closed.empty() && closed.rbegin()->first >= paneAfter(start).start)
    join(std::prev(closed.end()), pane);
  else
    keep(start, std::move(pane));
}

void ExponentialHistogram::age() {
  PaneLevel::age();
  int64_t tick = floorToMultiple(present, width);
  if (std::exchange(joinedAt, tick) == tick)
    return;
  for (auto at = closed.begin(); at != closed.end();) {
    int64_t start = at->first;
    auto next = std::next(at);
    if (next == closed.end() || next->first >= paneAfter(start).end) {
      at = next;
      continue;
    }
    join(at, take(next));
    at = closed.find(start);
  }
}

} // namespace asap::runtime
