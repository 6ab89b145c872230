// Decides which NaNs of a file are stale markers, since promtool writes the two
// alike.

#ifndef ASAP_TOOLS_RUN_STALEMARKERS_H
#define ASAP_TOOLS_RUN_STALEMARKERS_H

#include "tools/runtime/Runtime.h"
#include "tools/runtime/data/OpenMetrics.h"

#include "llvm/ADT/StringRef.h"

namespace asap::run {

/// The `--nan` flags: whether NaN is a stale marker or a value, by metric.
class NaNChoices {
public:
  enum class Meaning { Stale, Value };

  /// Takes `stale` or `value`, with `METRIC=` before it or not.
  tl::expected<void, std::string> add(llvm::StringRef text);
  bool empty() const { return byMetric.empty(); }
  /// A counter's NaN is a stale marker, unless a flag names that metric.
  std::optional<Meaning> find(const std::string &metric, bool isCounter) const;

private:
  /// The choice that names no metric is under the empty name.
  std::map<std::string, Meaning> byMetric;
};

/// Replaces the NaNs that mean staleness with stale markers. Fails, with the
/// file and the line, if the replay would read an ambiguous NaN.
tl::expected<void, std::string> markStale(LoadedData &data,
                                          const NaNChoices &choices,
                                          mlir::ModuleOp module,
                                          const runtime::Schedule &schedule);

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_STALEMARKERS_H
