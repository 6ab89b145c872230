// What a storage held at one moment. It never changes, copies are cheap, and it
// may outlive the storage.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_SNAPSHOT_H
#define ASAP_TOOLS_RUNTIME_STORAGE_SNAPSHOT_H

#include "tools/runtime/storage/Series.h"
#include "tools/runtime/storage/Stores.h"

namespace asap::runtime {

class PaneChain;

/// A series' place in `Snapshot::series`, which another may take once it ends.
using SeriesSlot = uint32_t;

/// The live series that one selector matches.
struct Scan {
  ScanPtr spec;
  /// Sorted by labels, so that no answer depends on when a series arrived.
  Cow<std::vector<SeriesSlot>> members = Cow<std::vector<SeriesSlot>>::make();
  /// A `uniqueNumber` that changes whenever the members do.
  uint64_t version = uniqueNumber();
  /// Every sample in `covered` is held: raw if it is after `rawAfter`, and
  /// otherwise in panes.
  Span covered{never, -never};
  int64_t rawAfter = -never;

  bool covers(Span span) const {
    return covered.start <= span.start && span.end <= covered.end;
  }
};

struct Snapshot {
  /// A free slot has no labels.
  Cow<std::vector<Series>> series;
  Cow<BlockTable> blocks;
  /// Both are sorted by key.
  Cow<std::vector<Scan>> scans;
  Cow<std::vector<Cow<PaneChain>>> chains;
  /// A `uniqueNumber` that changes whenever the list of scans or chains does.
  uint64_t storesVersion = 0;

  SeriesView operator[](SeriesSlot slot) const {
    return {(*series)[slot], *blocks};
  }
  std::optional<size_t> findScan(std::string_view key) const;
  std::optional<size_t> findChain(std::string_view key) const;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_SNAPSHOT_H
