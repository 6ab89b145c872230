#include "tools/runtime/exec/ScanReader.h"

#include "tools/runtime/math/EvaluationError.h"

namespace asap::runtime {

[[noreturn]] static void failToCover(Span span) {
  throw NotCovered("the samples from " + std::to_string(span.start) + " to " +
                   std::to_string(span.end) + " ms are not all stored");
}

void ScanReader::findSources() {
  const std::vector<Scan> &scans = *context.snapshot.scans;
  sources.clear();
  for (size_t index = 0; index < scans.size(); ++index)
    if (scans[index].spec->includes(*spec))
      sources.push_back(index);
  std::ranges::sort(sources, std::greater(), [&](size_t index) {
    return scans[index].spec->terms.size();
  });
}

void ScanReader::listRows(const Scan &scan) {
  const std::vector<Series> &all = *context.snapshot.series;
  auto &known = context.seriesLabels.get(context.labels);
  known.resize(std::max(known.size(), all.size()));
  slots = *scan.members;
  column.clear();
  for (SeriesSlot slot : slots) {
    if (known[slot].first != all[slot].serial)
      known[slot] = {all[slot].serial,
                     context.labels.internShared(all[slot].labels)};
    column.push_back(known[slot].second);
  }
  ++changes;
  if (scan.spec->key == spec->key)
    return;
  const std::vector<uint8_t> &isKept = passes(column);
  size_t kept = 0;
  for (size_t row = 0; row < slots.size(); ++row)
    if (isKept[row]) {
      slots[kept] = slots[row];
      column[kept++] = column[row];
    }
  slots.resize(kept);
  column.resize(kept);
}

void ScanReader::open(Span span) {
  const Snapshot &snapshot = context.snapshot;
  if (std::exchange(storesVersion, snapshot.storesVersion) !=
      snapshot.storesVersion)
    findSources();
  for (size_t index : sources) {
    const Scan &scan = (*snapshot.scans)[index];
    if (!scan.covers(span))
      continue;
    if (scanVersion != scan.version ||
        generation != context.labels.generation())
      listRows(scan);
    scanVersion = scan.version;
    generation = context.labels.generation();
    rawAfter = scan.rawAfter;
    return;
  }
  failToCover(span);
}

void ScanReader::lookAhead(size_t row, int64_t start) const {
  // The steps are this many rows apart, and a few rows stay in the cache.
  constexpr size_t lead = 3, fewRows = 64;
  if (size() < fewRows || row + 3 * lead >= size())
    return;
  (*this)[row + 3 * lead].prefetchRecord();
  (*this)[row + 2 * lead].prefetchIndex(start);
  (*this)[row + lead].prefetchChunk(start);
}

void ScanReader::requireRaw(Span span) const {
  if (span.start < rawAfter)
    failToCover(span);
}

} // namespace asap::runtime
