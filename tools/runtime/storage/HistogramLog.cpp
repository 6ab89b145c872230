#include "tools/runtime/storage/HistogramLog.h"

#include "tools/runtime/histogram/Arithmetic.h"
#include "tools/runtime/histogram/Encoding.h"
#include "tools/runtime/storage/SampleSearch.h"

namespace asap::runtime {

/// Packing leaves `leastRecent` as they are, for short windows to read.
static constexpr size_t packSize = 32, leastRecent = 24;

using Histograms = std::span<const TimedHistogram>;

static size_t heapBytesOf(Histograms some) {
  size_t total = 0;
  for (const TimedHistogram &one : some)
    total += one.histogram->bytes();
  return total;
}

static std::string encodeAll(Histograms some) {
  std::vector<HistogramPtr> histograms;
  histograms.reserve(some.size());
  for (const TimedHistogram &one : some)
    histograms.push_back(one.histogram);
  std::string bytes = encodeHistograms(histograms);
  bytes.shrink_to_fit();
  return bytes;
}

size_t HistogramLog::bytesOf(std::span<const Pack> some) {
  size_t total = 0;
  for (const Pack &pack : some)
    total += sizeof(Packed) + packSize * sizeof(int64_t) +
             pack.contents->histograms.size();
  return total;
}

std::span<const HistogramLog::Pack>
HistogramLog::packsAfter(int64_t time) const {
  return packs.view().subspan(countUpTo(packs.view(), time, &Pack::lastTime));
}

bool HistogramLog::hasAnyIn(Span span) const {
  std::span<const Pack> later = packsAfter(span.start);
  return later.empty()
             ? !within(recent.view(), span, &TimedHistogram::time).empty()
             : !within<int64_t>(later[0].contents->times, span).empty();
}

std::vector<TimedHistogram> HistogramLog::in(Span span) const {
  std::vector<TimedHistogram> found;
  for (const Pack &pack : packsAfter(span.start)) {
    const std::vector<int64_t> &times = pack.contents->times;
    std::span<const int64_t> inside = within<int64_t>(times, span);
    if (inside.empty())
      break;
    std::vector<HistogramPtr> all = decodeHistograms(pack.contents->histograms);
    for (const int64_t &time : inside)
      found.push_back({time, std::move(all[&time - times.data()])});
  }
  Histograms newest = within(recent.view(), span, &TimedHistogram::time);
  found.insert(found.end(), newest.begin(), newest.end());
  return found;
}

size_t HistogramLog::countIn(Span span) const {
  auto upTo = [&](int64_t time) {
    std::span<const Pack> later = packsAfter(time);
    return (packs.size() - later.size()) * packSize +
           (later.empty()
                ? countUpTo(recent.view(), time, &TimedHistogram::time)
                : countUpTo<int64_t>(later[0].contents->times, time));
  };
  return upTo(span.end) - upTo(span.start);
}

std::span<const HistogramLog::Break> HistogramLog::breaksIn(Span span) const {
  return within(breaks.view(), span, &Break::after);
}

static bool carriesOn(const Histogram &before, const Histogram &after) {
  return after.hasLayoutOf(before) && after.count >= before.count &&
         !isReset(before, after);
}

void HistogramLog::append(const TimedHistogram &one) {
  if (recent.empty() ? !packs.empty()
                     : !carriesOn(*recent.back().histogram, *one.histogram))
    breaks.append({recent.empty() ? packs.back().lastTime : recent.back().time,
                   one.time});
  heapBytes += one.histogram->bytes();
  recent.append(one);
  if (recent.size() < packSize + leastRecent)
    return;
  Histograms oldest = recent.view().first(packSize);
  Packed packed{std::vector<int64_t>(packSize), encodeAll(oldest)};
  std::ranges::transform(oldest, packed.times.begin(), &TimedHistogram::time);
  packs.append(
      {oldest.back().time, std::make_shared<const Packed>(std::move(packed))});
  heapBytes += bytesOf(packs.view().last(1));
  heapBytes -= heapBytesOf(oldest);
  // A fresh log, since one that is merely shortened would keep them alive.
  SharedLog<TimedHistogram> rest;
  rest.append(recent.view().subspan(packSize));
  recent = std::move(rest);
}

void HistogramLog::dropUpTo(int64_t time) {
  size_t count = packs.size() - packsAfter(time).size();
  heapBytes -= bytesOf(packs.view().first(count));
  packs.dropFront(count);
  count = countUpTo(recent.view(), time, &TimedHistogram::time);
  heapBytes -= heapBytesOf(recent.view().first(count));
  recent.dropFront(count);
  breaks.dropFront(countUpTo(breaks.view(), time, &Break::after));
}

void HistogramLog::dropAfter(int64_t time) {
  std::span<const Pack> later = packsAfter(time);
  std::vector<TimedHistogram> unpacked;
  if (!later.empty())
    unpacked = in({later[0].contents->times[0] - 1, time});
  heapBytes -= bytesOf(later);
  packs.keepFront(packs.size() - later.size());
  size_t count = countUpTo(recent.view(), time, &TimedHistogram::time);
  heapBytes -= heapBytesOf(recent.view().subspan(count));
  recent.keepFront(count);
  breaks.keepFront(countUpTo(breaks.view(),
                             unpacked.empty() ? time : unpacked[0].time - 1,
                             &Break::after));
  for (const TimedHistogram &one : unpacked)
    append(one);
}

std::vector<std::string> HistogramLog::encode() const {
  std::vector<std::string> pieces;
  for (const Pack &pack : packs.view())
    pieces.push_back(pack.contents->histograms);
  if (!recent.empty())
    pieces.push_back(encodeAll(recent.view()));
  return pieces;
}

} // namespace asap::runtime
