// What a module says of its deployment and sources, with the defaults for what
// it leaves out.

#ifndef ASAP_DIALECTS_PRE_FACTS_H
#define ASAP_DIALECTS_PRE_FACTS_H

#include "dialects/pre/Duration.h"
#include "dialects/pre/Ops.h"
#include <cmath>

namespace asap::pre {

struct Deployment {
  Arrival arrival = Arrival::Ingesting;
  /// Null when everything is allowed.
  mlir::ArrayAttr families, windows;
  bool rawData = true;
  bool keepsQueryState = true;
  int64_t lookback = 5 * msPerMinute;
  int64_t subqueryStep = msPerMinute;
  /// Empty for the newest. `Semantics::of` says what it means.
  llvm::StringRef prometheusVersion;
  double cpuSecond = 1;
  double ingestCpuSecond = 1;
  double memoryGbSecond = 0.125;
  double diskGbSecond = 0.0025;
  double scannedGb = 0;
  CostModelKind model = CostModelKind::Usage;
  Objective objective = Objective::Latency;
  double maxCores = INFINITY, maxMemoryGb = INFINITY, maxDiskGb = INFINITY;
  /// Null for the default unit costs, and for the embedded target.
  mlir::DictionaryAttr calibration, target;
  /// One-off work is spread over this long.
  int64_t horizon = 30 * msPerDay;

  static Deployment of(mlir::ModuleOp module);

  bool allowsFamily(llvm::StringRef name) const;
  bool allowsWindow(llvm::StringRef name) const;
};

/// Defaults for a source's missing facts. They affect costs, never guarantees.
inline constexpr int64_t defaultSeries = 1000;
inline constexpr int64_t defaultInterval = 15 * msPerSecond;
inline constexpr int64_t defaultDistinct = 10;

/// The estimated number of values of `label`, if the source gives one.
std::optional<int64_t> declaredDistinct(SourceOp source, llvm::StringRef label);

/// The least and greatest value of a column, if the source promises them.
std::optional<std::pair<double, double>>
promisedRange(SourceOp source, llvm::StringRef column = "value");

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_FACTS_H
