// Answers a range from the steps that earlier requests left, and computes only
// those at its two ends:
//
//   kept          |=============|
//   asked    |hhhh===============tttt|     h: head, t: tail

#include "tools/server/state/Evaluation.h"

#include "llvm/ADT/STLExtras.h"

namespace asap::server {
namespace {

/// Collects frames that name their series by places in one list.
class RunBuilder {
public:
  explicit RunBuilder(std::shared_ptr<const SeriesList> known)
      : series(known ? std::move(known) : std::make_shared<SeriesList>()) {}

  void add(const Frames &added, size_t from = 0) {
    std::vector<std::optional<uint32_t>> places(added.series.size());
    for (const auto &frame : llvm::drop_begin(added.frames, from)) {
      Frame placed = *frame;
      for (uint32_t &id : placed.series) {
        if (!places[id])
          places[id] = placeOf(added.series[id]);
        id = *places[id];
      }
      frames.push_back(std::make_shared<const Frame>(std::move(placed)));
    }
  }

  std::shared_ptr<const SeriesList> series;
  std::vector<std::shared_ptr<const Frame>> frames;

private:
  /// Other requests may be reading the list, so a new series goes in a copy.
  uint32_t placeOf(const SharedLabels &labels) {
    if (std::optional<uint32_t> place = series->find(*labels))
      return *place;
    if (!own)
      series = own = std::make_shared<SeriesList>(*series);
    return own->add(labels);
  }

  std::shared_ptr<SeriesList> own;
};

size_t bytesOf(const KeptRun &run) {
  constexpr size_t frameBytes = 128, pointBytes = 12;
  size_t bytes = run.series->bytes() + frameBytes * (run.frames.size() + 8);
  for (const auto &frame : run.frames)
    bytes += pointBytes * frame->values.size();
  return bytes;
}

/// Drops the steps after `settled`, those that no request reaches back to, and
/// the series that only they had.
void trim(KeptRun &run, int64_t settled) {
  size_t to =
      settled < run.steps.start
          ? 0
          : std::min<size_t>(run.steps.count,
                             (settled - run.steps.start) / run.steps.step + 1);
  size_t from = to - std::min(to, run.mostAsked + run.mostAsked / 8);
  run.steps = run.steps.slice(from, to);
  run.frames.resize(to);
  run.frames.erase(run.frames.begin(), run.frames.begin() + from);
  if (run.series->all().size() <= 2 * run.seriesWhenTidied)
    return;
  RunBuilder tidy(nullptr);
  tidy.add(run.slice(0, run.steps.count));
  run.series = std::move(tidy.series);
  run.frames = std::move(tidy.frames);
  run.seriesWhenTidied = run.series->all().size();
}

} // namespace

Frames KeptRun::slice(size_t from, size_t to) const {
  return {series->all(), {frames.begin() + from, frames.begin() + to}};
}

std::optional<std::string> findChange(const KeptRun &run, size_t from,
                                      const Frames &again, size_t count) {
  Steps steps = run.steps.slice(from, from + count);
  Frames compared{again.series,
                  {again.frames.begin(), again.frames.begin() + count}};
  constexpr auto matrix = upstream::ResultType::Matrix;
  return findDifference(run.slice(from, from + count).toReply(steps, matrix),
                        compared.toReply(steps, matrix));
}

int64_t Evaluation::settledFor(const Piece &source) const {
  int64_t settled = present.measured - setup.lateness;
  for (size_t feed : source.feeds)
    settled = std::min(settled, views.at(feed).settled);
  return settled;
}

Answered<bool> Evaluation::keepsOldest(const Piece &source, const KeptRun &run,
                                       size_t from) {
  while (from + 1 < run.steps.count && run.frames[from]->values.empty())
    ++from;
  if (run.steps[from] - source.reach >= present.estimated - setup.retention)
    return true;
  return evaluate(source, run.steps.slice(from, from + 1))
      .map([&](const Frames &again) {
        return !findChange(run, from, again, 1);
      });
}

Answered<Frames> Evaluation::evaluate(const Kept &kept, Steps steps) {
  const Piece &source = *kept.source;
  if (steps.count == 1)
    return evaluate(source, steps);
  KeptRun run{kept.source, steps, nullptr, {}, {}, steps.count};
  for (size_t feed : source.feeds)
    run.revisions.push_back(views.at(feed).revision);
  Leftovers::RunKey key{kept.key, steps.step,
                        steps.start - floorToMultiple(steps.start, steps.step)};
  std::shared_ptr<const KeptRun> old =
      leftovers.keptRuns.find(key).value_or(nullptr);
  if (old &&
      (old->revisions != run.revisions || old->steps.start > steps.last() ||
       old->steps.last() < steps.start))
    old = nullptr;

  // The request's steps from `head` up to `tail` are kept ones.
  size_t head = 0, tail = 0;
  if (old) {
    head = steps.find(old->steps.start).value_or(0);
    tail = steps.find(old->steps.last()).value_or(steps.count - 1) + 1;
  }
  // Nothing tells us when the upstream's earlier answers change, so the newest
  // kept step is asked again. That also fails if the upstream is down.
  size_t overlap = old && source.asksUpstream;
  Answered<Frames> newer =
      evaluate(source, steps.slice(tail - overlap, steps.count));
  if (!newer)
    return newer;
  if (overlap) {
    auto change =
        findChange(*old, *old->steps.find(steps[tail - 1]), *newer, 1);
    if (change)
      link.noteMismatch("a kept step has changed: " + *change);
    Answered<bool> isValid =
        change ? false
               : keepsOldest(source, *old, *old->steps.find(steps[head]));
    if (!isValid)
      return tl::unexpected(isValid.error());
    if (!*isValid) {
      leftovers.keptRuns.take(key);
      return evaluate(source, steps);
    }
  }
  Answered<Frames> older = evaluate(source, steps.slice(0, head));
  if (!older)
    return older;

  RunBuilder all(old ? old->series : nullptr);
  all.add(*older);
  if (old) {
    llvm::append_range(all.frames, old->frames);
    run.steps.start = std::min(steps.start, old->steps.start);
    run.mostAsked = std::max(run.mostAsked, old->mostAsked);
    run.seriesWhenTidied = old->seriesWhenTidied;
  }
  all.add(*newer, overlap);
  run.series = std::move(all.series);
  run.frames = std::move(all.frames);
  run.steps.count = run.frames.size();
  if (!old)
    run.seriesWhenTidied = run.series->all().size();
  size_t first = *run.steps.find(steps.start);
  Frames result = run.slice(first, first + steps.count);

  trim(run,
       std::max(settledFor(source), old ? old->steps.last() : -runtime::never));
  if (size_t bytes = bytesOf(run) + kept.key.size(); run.steps.count > 0)
    leftovers.keptRuns.put(key, std::make_shared<const KeptRun>(std::move(run)),
                           bytes);
  return result;
}

} // namespace asap::server
