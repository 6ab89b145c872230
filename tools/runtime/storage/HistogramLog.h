// The native histograms of one series. All but the newest are packed, a few
// dozen at a time. A copy is a snapshot, as that of a `SharedLog` is.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_HISTOGRAMLOG_H
#define ASAP_TOOLS_RUNTIME_STORAGE_HISTOGRAMLOG_H

#include "tools/runtime/histogram/Histogram.h"
#include "tools/runtime/storage/Sharing.h"
#include "tools/runtime/storage/TimeSet.h"

#include <string>

namespace asap::runtime {

struct TimedHistogram {
  int64_t time;
  HistogramPtr histogram;
};

class HistogramLog {
public:
  bool empty() const { return packs.empty() && recent.empty(); }
  bool hasAnyIn(Span span) const;
  std::vector<TimedHistogram> in(Span span) const;
  size_t countIn(Span span) const;

  /// Two consecutive histograms between which a count fell or the layout
  /// changed. Every reset is one.
  struct Break {
    int64_t before, after;
  };
  /// Those whose later histogram is in `span`.
  std::span<const Break> breaksIn(Span span) const;

  /// It must be later than any in the log.
  void append(const TimedHistogram &one);
  /// Frees whole packs, so some older histograms may stay.
  void dropUpTo(int64_t time);
  void dropAfter(int64_t time);

  size_t bytes() const {
    return packs.bytes() + recent.bytes() + breaks.bytes() + heapBytes;
  }

  /// All the histograms, in pieces that `decodeHistograms` reads.
  std::vector<std::string> encode() const;

private:
  struct Packed {
    std::vector<int64_t> times;
    std::string histograms;
  };
  struct Pack {
    int64_t lastTime;
    std::shared_ptr<const Packed> contents;
  };

  /// The packs from the first that has a time after `time`.
  std::span<const Pack> packsAfter(int64_t time) const;
  static size_t bytesOf(std::span<const Pack> some);

  SharedLog<Pack> packs;
  SharedLog<TimedHistogram> recent;
  SharedLog<Break> breaks;
  size_t heapBytes = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_HISTOGRAMLOG_H
