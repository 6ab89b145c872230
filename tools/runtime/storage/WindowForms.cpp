#include "tools/runtime/storage/WindowForms.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/storage/PaneChain.h"

namespace asap::runtime {

namespace {

template <typename Derived>
class Form : public PaneLevel {
public:
  using PaneLevel::PaneLevel;
  std::unique_ptr<PaneLevel> clone() const override {
    return std::make_unique<Derived>(static_cast<const Derived &>(*this));
  }
};

/// Overlapping panes of `length`, one starting every `width`.
class SlidingWindows final : public Form<SlidingWindows> {
public:
  using Form::Form;

  /// All of `span` or none, since a family that needs them may not merge.
  Span wholeIn(Span span) const override {
    return holdsFrom(span.start) && span.start % width == 0 &&
                   (span.end - span.start) % spec.length == 0
               ? span
               : Span{};
  }

  void list(Span span, std::vector<PanePart> &parts) const override {
    // Going by the next window that is held passes over empty ones.
    auto firstHeldFrom = [&](int64_t time) {
      auto firstIn = [&](const auto &panes) {
        auto found = panes.lower_bound(time);
        return found == panes.end() ? never : found->first;
      };
      int64_t held = std::min(firstIn(closed), firstIn(open));
      return time - floorToMultiple(time - held, spec.length);
    };
    for (int64_t start = firstHeldFrom(span.start); start < span.end;
         start = firstHeldFrom(start + spec.length))
      PaneLevel::list({start, start + width}, parts);
  }
};

/// Prefix sums: each closed pane holds every sample up to its end, so a window
/// is the total at its end minus the total at its start.
class RunningTotals final : public Form<RunningTotals> {
public:
  using Form::Form;

  void list(Span span, std::vector<PanePart> &parts) const override {
    const Pane *last = totalAt(span.end), *first = totalAt(span.start);
    if (last != first) {
      parts.push_back({last});
      if (first)
        parts.push_back({first, /*subtracts=*/true});
    }
    listOpen(span, parts);
  }

private:
  /// Null if there are no samples up to `time`.
  const Pane *totalAt(int64_t time) const {
    auto after = closed.lower_bound(time);
    return after == closed.begin() ? nullptr : &*std::prev(after)->second;
  }

  void close(int64_t start, Pane pane) override {
    const Pane *before = totalAt(start);
    if (before && before->layout->keys == pane.layout->keys &&
        pane.counts.empty()) {
      std::optional<StateArray> room;
      check(pane.states.merge(before->load(room)));
      return keep(start, std::move(pane));
    }
    OpenPane total(pane.kernel);
    if (before)
      total.absorb(*before, &chain->keys);
    total.absorb(pane);
    keep(start, std::move(static_cast<Pane &>(total)));
  }

  /// The last total before the oldest window is what that window starts from.
  void age() override {
    while (closed.size() > 1 &&
           std::next(closed.begin())->first < droppedBefore)
      take(closed.begin());
  }
};

/// Closed panes merge into buckets that double in width as they age. The bounds
/// depend only on the present, so every series has the same ones.
class ExponentialHistogram final : public Form<ExponentialHistogram> {
public:
  using Form::Form;

  Span paneAfter(int64_t time) const override {
    int64_t size = width;
    while (floorToMultiple(time, 2 * size) + (2 + spec.perSize) * size <=
           present)
      size *= 2;
    int64_t start = floorToMultiple(time, size);
    return {start, start + size};
  }

  Span wholeIn(Span span) const override {
    span = PaneLevel::wholeIn(span);
    if (span.empty())
      return span;
    Span oldest = paneAfter(span.start);
    return {oldest.start < span.start ? oldest.end : span.start,
            paneAfter(span.end).start};
  }

private:
  /// Merges `later` into the closed pane `earlier`.
  void join(Panes::iterator earlier, const Pane &later) {
    int64_t start = earlier->first;
    Cow<Pane> old = take(earlier);
    if (old->layout->keys == later.layout->keys && !old->extent &&
        later.counts.empty()) {
      std::optional<StateArray> room;
      check(old.edit().states.merge(later.load(room)));
      return keep(start, std::move(old.edit()));
    }
    OpenPane both(later.kernel);
    both.absorb(*old);
    both.absorb(later);
    keep(start, std::move(static_cast<Pane &>(both)));
  }

  void close(int64_t start, Pane pane) override {
    if (!closed.empty() && closed.rbegin()->first >= paneAfter(start).start)
      join(std::prev(closed.end()), pane);
    else
      keep(start, std::move(pane));
  }

  void age() override {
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
      join(at, *take(next));
      at = closed.find(start);
    }
  }

  /// Buckets change only when the present passes a multiple of `width`.
  int64_t joinedAt = -never;
};

} // namespace

std::unique_ptr<PaneLevel> makeLevel(PaneChain &chain, const LevelSpec &spec) {
  switch (spec.form) {
  case LevelSpec::Form::Sliding:
    return std::make_unique<SlidingWindows>(chain, spec);
  case LevelSpec::Form::RunningTotals:
    return std::make_unique<RunningTotals>(chain, spec);
  case LevelSpec::Form::ExponentialHistogram:
    return std::make_unique<ExponentialHistogram>(chain, spec);
  case LevelSpec::Form::Tumbling:
    break;
  }
  return std::make_unique<PaneLevel>(chain, spec);
}

} // namespace asap::runtime
