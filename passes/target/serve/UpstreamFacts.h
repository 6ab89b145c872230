// What the server has learned of its upstream. It is kept in the deployment's
// `target`, so the IR holds all that planning needs.

#ifndef ASAP_PASSES_TARGET_SERVE_UPSTREAMFACTS_H
#define ASAP_PASSES_TARGET_SERVE_UPSTREAMFACTS_H

#include "dialects/pre/Served.h"

#include <map>

namespace asap::serve {

/// The share of the server's memory that a plan's state may take. The rest is
/// for replies, caches and the program itself.
inline constexpr double stateShare = 0.6;

/// A selector with no dashboard variable.
struct SelectorFacts {
  double series = 0;
  /// Milliseconds between a series' samples.
  double interval = pre::defaultInterval;
  /// Why the server cannot follow it. Empty if it can.
  std::string obstacle;
  /// How much of its history the server holds already, in ms.
  int64_t heldSpan = 0;
};

struct UpstreamFacts {
  /// Whether samples may be written to it for any time, as by remote write.
  bool takesPushes = false;
  /// How long after its time a sample may still arrive, in ms.
  int64_t lateness = msPerMinute;
  /// By their text, as `followedSelectorOf` spells it.
  std::map<std::string, SelectorFacts> selectors;

  static UpstreamFacts of(mlir::ModuleOp module);
  void writeTo(pre::DeploymentOp deployment) const;
};

/// The selector that the server would follow for `scan`: its own, without the
/// matchers that hold a variable. Nothing unless it names one metric.
std::optional<std::string> followedSelectorOf(pre::ScanOp scan);

} // namespace asap::serve

#endif // ASAP_PASSES_TARGET_SERVE_UPSTREAMFACTS_H
