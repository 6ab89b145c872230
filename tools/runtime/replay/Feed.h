// Pulls the samples that a program needs from a source into storage, in time
// order and in batches.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_FEED_H
#define ASAP_TOOLS_RUNTIME_REPLAY_FEED_H

#include "tools/runtime/replay/History.h"
#include "tools/runtime/replay/Stopwatch.h"
#include "tools/runtime/storage/Storage.h"

namespace asap::runtime {

class Feed {
public:
  Feed(Storage &storage, Statistics &statistics, const SampleSource &source,
       const History &history, Stopwatch &stopwatch);

  /// Loads up to `until`. Calls `onBatch` with the fraction loaded so far.
  void loadUpTo(int64_t until, const std::function<void(double)> &onBatch);

private:
  struct Selected {
    size_t index;
    const Route *route;
    /// The source's samples after this time are ignored (History.h).
    int64_t cutoff;
    SeriesRef ref;
  };

  void loadBatch(int64_t until);
  void deliver();

  Storage &storage;
  Statistics &statistics;
  const SampleSource &source;
  std::unique_ptr<SampleCursor> cursor;
  Stopwatch &stopwatch;
  TimeSpan span;
  std::vector<Selected> selected;
  int64_t loaded = -never;

  /// Copies of the pulled samples, since the cursor's views are short-lived.
  struct Pulled {
    size_t selected, count;
    /// Empty if all its samples are floats.
    std::vector<HistogramPtr> histograms;
  };
  std::vector<Pulled> pulled;
  std::vector<int64_t> times;
  std::vector<double> values;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_FEED_H
