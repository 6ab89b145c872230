#include "tools/runtime/storage/PaneChain.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/storage/WindowForms.h"

namespace asap::runtime {

using Filling = ChainSpec::Filling;

PaneChain::PaneChain(ChainPtr described, bool takesArrivals,
                     std::string directory)
    : spec(std::move(described)), directory(std::move(directory)), keys(*spec),
      filled(takesArrivals ? never : -never) {
  for (const LevelSpec &level : spec->levels)
    levels.push_back(makeLevel(*this, level));
  link();
}

PaneChain::PaneChain(const PaneChain &other)
    : spec(other.spec), directory(other.directory), keys(other.keys),
      oddSamples(other.oddSamples), filled(other.filled),
      present(other.present), loadedUpTo(other.loadedUpTo), runs(other.runs) {
  for (const std::unique_ptr<PaneLevel> &level : other.levels)
    levels.push_back(level->clone());
  link();
}

void PaneChain::link() {
  for (const std::unique_ptr<PaneLevel> &level : levels) {
    level->chain = this;
    level->coarser.clear();
    if (level->spec.finer)
      levels[*level->spec.finer]->coarser.push_back(level.get());
  }
}

void PaneChain::setReads(const std::vector<TimeSet> &reads) {
  bool reachesFurther = false;
  for (size_t i = 0; i < levels.size(); ++i) {
    levels[i]->reads = reads[i];
    reachesFurther |= levels[i]->keptFrom(present) < levels[i]->droppedBefore;
  }
  if (reachesFurther)
    rewind(-never);
}

int64_t PaneChain::ingestedThrough(int64_t now) const {
  return spec->filling == Filling::Kept ? std::max(filled, neededFrom(now))
                                        : never;
}

void PaneChain::beginRun(bool isWarmUp) {
  if (spec->filling == Filling::EachRun)
    rewind(-never);
  else if (spec->filling == Filling::Kept && runs == 1)
    filled = loadedUpTo;
  runs += !isWarmUp;
}

void PaneChain::rewind(int64_t time) {
  // It goes back to a time at which a pane of every level starts. Panes of the
  // other forms depend on those before them, so all of them go.
  int64_t widest = std::ranges::max(spec->levels, {}, &LevelSpec::width).width;
  bool isAligned = std::ranges::all_of(spec->levels, [&](const auto &level) {
    return level.form == LevelSpec::Form::Tumbling && widest % level.width == 0;
  });
  time =
      isAligned && time > -never ? floorToMultiple(time - 1, widest) : -never;
  for (const std::unique_ptr<PaneLevel> &level : levels)
    level->dropFrom(time);
  oddSamples.erase(oddSamples.lower_bound({time + 1, 0}), oddSamples.end());
  filled = std::min(filled, time);
}

void PaneChain::stage(uint64_t serial, Samples samples) {
  // A rule may record a sample at a time that a reader has caught up with.
  if (filled != never)
    samples = samples.slice(0, countUpTo(samples, filled));
  stageFloats(serial, samples);
}

void PaneChain::stageFloats(uint64_t serial, Samples samples) {
  PaneLevel &entry = levels[0]->entry();
  size_t from = 0;
  for (size_t i = 0; i < samples.histograms.size(); ++i)
    if (samples.histograms[i])
      entry.stage(serial, samples.slice(std::exchange(from, i + 1), i));
  entry.stage(serial, samples.slice(from, samples.size()));
}

void PaneChain::advance(int64_t now, int64_t loaded) {
  present = now;
  loadedUpTo = loaded;
  oddSamples.erase(oddSamples.begin(),
                   oddSamples.lower_bound({neededFrom(now) + 1, 0}));
  levels[0]->advance(now, std::min(loaded, filled));
}

size_t PaneChain::catchUp(const Snapshot &held, const Scan &scan,
                          int64_t time) {
  if (filled >= time)
    return 0;
  int64_t from = std::max(filled, neededFrom(present));
  // Panes close between batches, so that few are open at once.
  int64_t batch = std::max(16 * levels[0]->entry().width, (time - from) / 256);
  size_t count = 0;
  SampleBuffer room;
  do {
    int64_t to = std::min(time, from + batch);
    if (from < to)
      for (SeriesSlot slot : *scan.members) {
        SeriesView view = held[slot];
        Samples samples = view.read(view.find({from, to}), room);
        stageFloats(view.series.serial, samples);
        count += samples.size();
        if (room.backs(samples))
          flush();
      }
    flush();
    filled = from = to;
    advance(present, time);
  } while (from < time);
  return count;
}

size_t PaneChain::bytes() const {
  size_t total = 0;
  for (const std::unique_ptr<PaneLevel> &level : levels)
    total += level->bytes();
  return total;
}

size_t PaneChain::diskBytes() const {
  size_t total = 0;
  for (const std::unique_ptr<PaneLevel> &level : levels)
    total += level->diskBytes();
  return total;
}

} // namespace asap::runtime
