// Adds samples to a storage, and replaces them.

#include "tools/runtime/storage/Storage.h"

#include "dialects/support/Number.h"
#include "dialects/support/Time.h"
#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/storage/PaneChain.h"

namespace asap::runtime {

static Samples samplesOf(SampleRun run) {
  return {run.times, run.values, run.histograms};
}

static Samples within(Samples samples, Span span) {
  samples = samples.slice(0, countUpTo(samples, span.end));
  return samples.slice(countUpTo(samples, span.start), samples.size());
}

static void checkPromise(const Arrival &arrival, ValueRange promise) {
  auto [least, greatest] = promise;
  for (size_t i = 0; i < arrival.run.values.size(); ++i) {
    double value = arrival.run.values[i];
    if ((value >= least && value <= greatest) || isStaleMarker(value))
      continue;
    throw ReplayError(formatSeries(*arrival.labels) + " is " +
                      (isHistogramMarker(value) ? "a native histogram"
                                                : formatNumber(value)) +
                      " at " + formatTime(arrival.run.times[i]) +
                      ", but its source promises the range [" +
                      formatNumber(least) + ", " + formatNumber(greatest) +
                      "], which guarantees may rely on");
  }
}

std::vector<std::optional<SeriesSlot>>
Storage::admit(std::span<const Arrival> arrivals) {
  std::vector<std::optional<SeriesSlot>> admitted;
  admitted.reserve(arrivals.size());
  for (const Arrival &arrival : arrivals) {
    std::optional<SeriesSlot> slot = admitted.emplace_back(obtain(arrival));
    if (!slot)
      continue;
    if (std::ranges::adjacent_find(arrival.run.times, std::greater_equal()) !=
        arrival.run.times.end())
      throw ReplayError("the samples of " + formatSeries(*arrival.labels) +
                        " are not in time order");
    if (const ValueRange *promise = routeOfSlot[*slot]->promise)
      checkPromise(arrival, *promise);
  }
  return admitted;
}

void Storage::rewindPanes(const Route &route, int64_t time) {
  for (size_t index : route.chains)
    if (time <= (*held.chains)[index]->filledUpTo())
      editChain(index).rewind(time);
}

void Storage::store(const Route &route, Series &series, Samples rest) {
  if (!series.hadHistogram && !rest.histograms.empty())
    series.lastBeforeHistograms = series.lastTime;
  series.lastTime = rest.times.back();
  series.hadHistogram |= !rest.histograms.empty();
  int64_t rawAfter = route.rawAfterFor(series);
  if (mode == Mode::Following)
    rewindPanes(route, rest.times.front());
  while (!rest.empty()) {
    size_t count =
        std::ranges::find_if(rest.values, isStaleMarker) - rest.values.begin();
    Samples fresh = rest.slice(0, count);
    series.append(fresh.slice(countUpTo(fresh, rawAfter), count), blocks,
                  *route.lane);
    if (mode == Mode::Replaying)
      for (size_t index : route.chains)
        staging[index]->stage(series.serial, fresh);
    if (count == rest.size())
      break;
    if (rest.times[count] > rawAfter)
      series.staleTimes.append(rest.times[count]);
    rest = rest.slice(count + 1, rest.size());
  }
}

void Storage::append(std::span<const Arrival> arrivals) {
  std::vector<std::optional<SeriesSlot>> admitted = admit(arrivals);
  std::vector<Series> &all = held.series.edit();
  staging.assign(held.chains->size(), nullptr);
  for (size_t i = 0; i < arrivals.size(); ++i) {
    // The ends of the heads are seldom in the cache.
    if (size_t ahead = i + 8; ahead < arrivals.size() && admitted[ahead])
      if (const Series &next = all[*admitted[ahead]]; !next.headTimes.empty()) {
        __builtin_prefetch(&next.headTimes.back() + 1, 1);
        __builtin_prefetch(&next.headValues.back() + 1, 1);
      }
    Samples samples = samplesOf(arrivals[i].run);
    if (!admitted[i] || samples.empty())
      continue;
    Series &series = all[*admitted[i]];
    if (samples.times.front() <= series.lastTime)
      throw ReplayError("a sample of " + formatSeries(*series.labels) +
                        " is not later than the one before");
    const Route &route = *routeOfSlot[*admitted[i]];
    if (mode == Mode::Replaying)
      for (size_t index : route.chains)
        if (!staging[index])
          staging[index] = &editChain(index);
    store(route, series, samples);
  }
  for (PaneChain *chain : staging)
    if (chain)
      chain->flush();
  blocks.moveOldToFiles();
}

/// How many samples the two start with in common.
static size_t countEqual(Samples a, Samples b) {
  size_t i = 0;
  while (
      i < a.size() && i < b.size() && a.times[i] == b.times[i] &&
      std::bit_cast<uint64_t>(a.values[i]) ==
          std::bit_cast<uint64_t>(b.values[i]) &&
      (!isHistogramMarker(a.values[i]) || *a.histograms[i] == *b.histograms[i]))
    ++i;
  return i;
}

int64_t Storage::rewrite(SeriesSlot slot, Span span, Samples given) {
  const Route &route = *routeOfSlot[slot];
  span.start = std::max(span.start, route.rawAfter);
  given = within(given, span);
  held[slot].copy(span, before);
  size_t equal = countEqual(before.view(), given);
  given = given.slice(equal, given.size());
  int64_t changed =
      std::min(equal < before.times.size() ? before.times[equal] : never,
               given.empty() ? never : given.times.front());
  if (changed == never)
    return never;

  Series &series = held.series.edit()[slot];
  SampleBuffer later;
  if (changed <= series.lastTime) {
    held[slot].copy({span.end, never}, later);
    series.dropAfter(changed - 1, blocks);
  }
  rewindPanes(route, changed);
  for (Samples samples : {given, later.view()})
    if (!samples.empty())
      store(route, series, samples);
  return changed;
}

int64_t Storage::replace(Span span, std::span<const Arrival> arrivals) {
  if (mode != Mode::Following)
    throw ReplayError("internal error: a replay's samples are final");
  std::vector<std::optional<SeriesSlot>> admitted = admit(arrivals);
  int64_t changed = never;
  for (size_t i = 0; i < arrivals.size(); ++i)
    if (admitted[i])
      changed = std::min(
          changed, rewrite(*admitted[i], span, samplesOf(arrivals[i].run)));
  blocks.moveOldToFiles();
  return changed;
}

int64_t Storage::replaceAll(std::string_view key, Span span,
                            std::span<const Arrival> arrivals) {
  std::vector<Arrival> listed(arrivals.begin(), arrivals.end());
  std::vector<SeriesRef> refs(listed.size());
  for (size_t i = 0; i < listed.size(); ++i)
    if (!listed[i].ref)
      listed[i].ref = &refs[i];
  int64_t changed = replace(span, listed);
  std::optional<size_t> scan = held.findScan(key);
  if (!scan)
    return changed;
  std::vector<bool> isListed(routeOfSlot.size());
  for (const Arrival &arrival : listed)
    if (std::optional<SeriesSlot> slot = find(*arrival.labels, arrival.ref))
      isListed[*slot] = true;
  for (SeriesSlot slot : *(*held.scans)[*scan].members)
    if (!isListed[slot] && (*held.series)[slot].lastTime > span.start)
      changed = std::min(changed, rewrite(slot, span, {}));
  return changed;
}

} // namespace asap::runtime
