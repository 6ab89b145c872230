// What was measured of sources, and its text as a workload file.

#ifndef ASAP_TOOLS_FACTS_FACTS_H
#define ASAP_TOOLS_FACTS_FACTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace asap::facts {

/// What is empty is left out. Nothing here is a promise, which no measurement
/// of the past could make.
struct Source {
  std::string name;

  std::optional<int64_t> series, interval;
  std::string type;

  std::string columns;
  std::optional<int64_t> rows;
  std::optional<double> rowsPerSecond;

  std::map<std::string, int64_t> distinct;
  /// Printed as comments, one line each.
  std::vector<std::string> remarks;
};

/// The metrics to measure, each with the labels to count, or null for all.
using Wanted = std::map<std::string, std::optional<std::set<std::string>>>;

/// The `sources:` section.
std::string print(llvm::ArrayRef<Source> sources);

} // namespace asap::facts

#endif // ASAP_TOOLS_FACTS_FACTS_H
