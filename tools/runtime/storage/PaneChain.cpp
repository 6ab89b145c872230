#include "tools/runtime/storage/PaneChain.h"

namespace asap::runtime {

int64_t PaneChain::ingestedThrough(int64_t now) const {
  return filling == Filling::Kept ? std::max(filledUpTo, neededFrom(now))
                                  : never;
}

void PaneChain::beginRun(bool isWarmUp) {
  if (filling == Filling::EachRun) {
    filledUpTo = -never;
    for (const std::unique_ptr<PaneLevel> &level : levels)
      level->clear();
  } else if (filling == Filling::Kept && runs == 1) {
    filledUpTo = loadedUpTo;
  }
  runs += !isWarmUp;
}

void PaneChain::stage(LabelId series, Samples samples) {
  // A rule may record a sample at a time that a reader has caught up with.
  if (filledUpTo != never)
    samples = samples.slice(0, countUpTo(samples, filledUpTo));
  levels[0]->entry().stage(series, samples);
}

void PaneChain::advance(int64_t now, int64_t loaded) {
  present = now;
  loadedUpTo = loaded;
  keys.dropOddWeightsUpTo(neededFrom(now));
  levels[0]->advance(now, std::min(loaded, filledUpTo));
}

size_t PaneChain::catchUp() {
  if (filledUpTo >= loadedUpTo)
    return 0;
  PaneLevel &entry = levels[0]->entry();
  int64_t from = std::max(filledUpTo, neededFrom(present));
  // Panes close between batches, so that few are open at once.
  int64_t batch = std::max(16 * entry.width, (loadedUpTo - from) / 256);
  size_t count = 0;
  do {
    int64_t to = std::min(loadedUpTo, from + batch);
    if (from < to)
      for (Scan::Member series : scan.members()) {
        Samples samples = series.samples->window(from, to);
        entry.stage(series.labels, samples);
        count += samples.size();
      }
    entry.flush();
    filledUpTo = from = to;
    advance(present, loadedUpTo);
  } while (from < loadedUpTo);
  return count;
}

} // namespace asap::runtime
