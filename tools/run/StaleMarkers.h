// Decides which NaNs of a file are stale markers, since promtool writes the two
// alike.

#ifndef ASAP_TOOLS_RUN_STALEMARKERS_H
#define ASAP_TOOLS_RUN_STALEMARKERS_H

#include "tools/runtime/Runtime.h"
#include "tools/runtime/data/OpenMetrics.h"

#include "llvm/ADT/StringRef.h"

namespace asap::run {

/// What `--nan` says that NaN is.
class NaNChoices {
public:
  enum class Meaning { Stale, Value };

  /// Takes `stale` or `value`, with `METRIC=` before it or not.
  tl::expected<void, std::string> add(llvm::StringRef text);
  bool empty() const { return byMetric.empty(); }
  /// A counter's is a stale marker, unless a choice names that metric.
  std::optional<Meaning> find(const std::string &metric, bool isCounter) const;

private:
  /// The choice that names no metric is under the empty name.
  std::map<std::string, Meaning> byMetric;
};

/// Turns the NaNs that are stale markers into those. Fails, with the file and
/// the line, if the replay would read one that may be either.
tl::expected<void, std::string> markStale(LoadedData &data,
                                          const NaNChoices &choices,
                                          mlir::ModuleOp module,
                                          const runtime::Schedule &schedule);

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_STALEMARKERS_H
