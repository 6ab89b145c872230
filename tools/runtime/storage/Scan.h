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

  /// With no `metric`, the scan tests the series of every metric.
  Scan(LabelTable &table, std::optional<std::string> metric, LabelTest test)
      : metric(std::move(metric)), test(std::move(test)), table(table) {}

  const std::optional<std::string> metric;
  const LabelTest test;
  /// The times that windows read as raw samples.
  TimeSet rawReads;
  /// The times that windows read, whether as raw samples or from panes.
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
  /// These throw `ReplayError` if the samples are not loaded, or were dropped.
  void requireLoaded(int64_t end) const;
  void requireRaw(int64_t start, int64_t end) const;

private:
  LabelTable &table;
  std::vector<Member> series;
  /// The labels of the sorted prefix of `series`. Later entries are new.
  LabelColumn column;

  uint64_t changes = 1;
  int64_t keptAfter = never, loadedUpTo = -never;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_SCAN_H
