// Reads samples from OpenMetrics text with timestamps, which is what
// `promtool tsdb dump-openmetrics` writes. Native histograms are only in what
// `promtool tsdb dump` writes, and it reads that too.

#ifndef ASAP_TOOLS_RUNTIME_DATA_OPENMETRICS_H
#define ASAP_TOOLS_RUNTIME_DATA_OPENMETRICS_H

#include "tools/runtime/data/MemorySource.h"

#include <tl/expected.hpp>

namespace asap {

/// All samples are held in memory, a float in 16 bytes.
struct DataLimits {
  size_t lineBytes = size_t(1) << 20;
  size_t series = 5'000'000;
  size_t samples = 1'000'000'000;
};

struct LoadedData {
  std::unique_ptr<MemorySource> source;
  /// What `# TYPE` lines call each family. Empty where they disagree.
  std::map<std::string, std::string> types;

  /// A sample that is written `NaN`. It is read as a value, but promtool also
  /// writes stale markers so.
  struct NaN {
    size_t series;
    int64_t time;
    size_t file, line;
  };
  std::vector<NaN> nans;
  std::vector<std::string> files;
};

/// Reads a file, or all files under a folder but hidden ones. Within a file
/// each series must be in time order; the files may come in any order and
/// overlap. The error is `file:line: error: cause`.
tl::expected<LoadedData, std::string>
readOpenMetrics(const std::string &path, const DataLimits &limits = {});

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_DATA_OPENMETRICS_H
