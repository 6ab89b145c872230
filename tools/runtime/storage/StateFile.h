// Saves what a storage holds to one checksummed file, and loads it again. The
// file names series by their labels and scans by their keys. It has no panes,
// since `Storage::settle` rebuilds them from the samples.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_STATEFILE_H
#define ASAP_TOOLS_RUNTIME_STORAGE_STATEFILE_H

#include "tools/runtime/storage/Storage.h"

#include <tl/expected.hpp>

namespace asap::runtime {

/// Any thread may call this. On failure, an earlier file at `path` stays.
/// `note` is the caller's own, and `loadState` returns it.
tl::expected<void, std::string> saveState(const Snapshot &snapshot,
                                          const std::string &path,
                                          std::string_view note);

/// Fills a storage that is `Following`, has its needs, and holds no series yet.
/// Scans that were not saved cover nothing. So do all scans after a failure,
/// and a file that is damaged or of another version adds no samples.
tl::expected<std::string, std::string> loadState(Storage &storage,
                                                 const std::string &path);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_STATEFILE_H
