// The way to each value that selection picked, and the two limits that tie a
// rule group's choices together: all or no panes, and its number of rules.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_CHOICES_H
#define ASAP_PASSES_TARGET_PROMETHEUS_CHOICES_H

#include "passes/target/prometheus/Ways.h"
#include "llvm/ADT/MapVector.h"

namespace asap::prometheus {

/// Settles whether each scope reads panes, and makes its queries the roots of
/// `space` in that form.
mlir::LogicalResult addRoots(Ways &ways, SearchSpace &space, mlir::Location at);

struct Choices {
  const Workload &workload;
  const Ways &ways;
  const std::vector<NodeId> &picked;

  /// Never an `Any`.
  const Way &wayOf(NodeId id) const {
    return ways.nodes[ways.nodes[id].kind == Way::Any ? picked[id] : id];
  }
  /// The `Record`s beneath `id`, each with the number of its reads.
  llvm::MapVector<NodeId, unsigned> recordingsBeneath(NodeId id) const;
  /// What the rule or query `id` itself reads in a minute.
  double ownSamples(NodeId id) const;

  /// Allows each group that would pass `maxRulesInGroup` only the recordings
  /// that save the most. Returns whether there was such a group.
  bool ration(Rations &rations) const;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_CHOICES_H
