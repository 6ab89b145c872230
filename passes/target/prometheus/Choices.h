// The way to each value that the solver picked.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_CHOICES_H
#define ASAP_PASSES_TARGET_PROMETHEUS_CHOICES_H

#include "passes/target/prometheus/Ways.h"
#include "llvm/ADT/MapVector.h"

namespace asap::prometheus {

struct Choices {
  /// The ways that read the fewest samples, and fill no rule group past
  /// `maxRulesInGroup`.
  static mlir::FailureOr<Choices> make(const Workload &workload,
                                       Options options);

  /// Its graph has a root for each scope.
  Ways ways;
  std::vector<NodeId> picked;

  /// Never an `Any`.
  const Way &wayOf(NodeId id) const {
    return ways.nodes[ways.nodes[id].kind == Way::Any ? picked[id] : id];
  }
  /// The `Record`s beneath `id`, each with the number of its reads.
  llvm::MapVector<NodeId, unsigned> recordingsBeneath(NodeId id) const;
  /// What a `Record`'s own rule reads in a minute.
  double samplesToRecord(NodeId id) const;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_CHOICES_H
