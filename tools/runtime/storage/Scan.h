// The live series that one selector matches, and the raw samples it may read.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_SCAN_H
#define ASAP_TOOLS_RUNTIME_STORAGE_SCAN_H

#include "tools/runtime/storage/Labels.h"
#include "tools/runtime/storage/SampleBuffer.h"
#include "tools/runtime/storage/TimeSet.h"

#include <optional>

namespace asap::runtime {

using LabelTest = std::function<bool(const LabelSet &)>;

class Scan {
public:
  struct Member {
    LabelId labels;
    const SampleBuffer *samples;
  };

  /// Without a metric it reads them all.
  Scan(LabelTable &table, std::optional<std::string> metric, LabelTest test)
      : metric(std::move(metric)), test(std::move(test)), table(table) {}

  const std::optional<std::string> metric;
  const LabelTest test;
  /// The ends of the windows that are read as raw samples.
  TimeSet rawReads;
  /// The same for the windows that are read in any way, panes included.
  TimeSet allReads;

  void add(Member series);
  void removeIf(const std::function<bool(LabelId)> &isGone);

  /// Sorted by labels, so that no answer depends on when a series arrived.
  const std::vector<Member> &members();
  const LabelColumn &labels();
  /// The place of each series in `members`, in the table's scratch index.
  const LabelIndex &indexRows();
  /// Changes whenever the members do.
  uint64_t version() const { return changes; }

  /// Samples are complete up to `loaded`, and the run at `now` is next.
  void setPresent(int64_t now, int64_t loaded);
  /// These stop the replay if what is asked for is not held.
  void requireLoaded(int64_t end) const;
  void requireRaw(int64_t start, int64_t end) const;

private:
  LabelTable &table;
  std::vector<Member> series;
  /// Of the sorted members, which come before any that were added since.
  LabelColumn column;

  uint64_t changes = 1;
  int64_t keptAfter = never, loadedUpTo = -never;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_SCAN_H
