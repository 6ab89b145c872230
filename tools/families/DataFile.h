// Reads the data that `--compare` is given: lines, a CSV column or a metric.

#ifndef ASAP_TOOLS_FAMILIES_DATAFILE_H
#define ASAP_TOOLS_FAMILIES_DATAFILE_H

#include "tools/families/Dataset.h"

namespace asap::trials {

struct DataRequest {
  std::string path;
  /// At most one is set. With neither, each line is an entry.
  std::string column, metric;
  /// Whether every entry must be a finite number, and whether items are read.
  bool needsValues = false, needsItems = false;
};

struct DataFile {
  /// Each entry is a value, and an item of weight 1. It has at least one.
  Dataset data;
  std::vector<std::string> warnings;
};

/// The error is `file:line: error: cause`.
tl::expected<DataFile, std::string> readDataFile(const DataRequest &request);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_DATAFILE_H
