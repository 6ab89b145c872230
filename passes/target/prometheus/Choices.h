// The alternatives that selection picked, and the two constraints that span a
// rule group: all of its long windows read panes or none does, and it has at
// most `maxRulesInGroup` rules.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_CHOICES_H
#define ASAP_PASSES_TARGET_PROMETHEUS_CHOICES_H

#include "passes/target/prometheus/Alternatives.h"
#include "llvm/ADT/MapVector.h"

namespace asap::prometheus {

/// Settles whether each scope reads panes, and makes its queries the roots of
/// `space` in that form.
mlir::LogicalResult addRoots(Alternatives &alternatives, SearchSpace &space,
                             mlir::Location at);

struct Choices {
  const Workload &workload;
  const Alternatives &alternatives;
  const std::vector<NodeId> &picked;

  /// The node `id`, or for an `Any` the input that was picked.
  const Alternative &pickedAt(NodeId id) const {
    return alternatives
        .nodes[alternatives.nodes[id].kind == Alternative::Any ? picked[id]
                                                               : id];
  }
  /// The `Record`s beneath `id`, each with the number of its reads.
  llvm::MapVector<NodeId, unsigned> recordingsBeneath(NodeId id) const;
  /// What the rule or query `id` itself reads in a minute.
  double ownSamples(NodeId id) const;

  /// Allows each group that would pass `maxRulesInGroup` only the recordings
  /// that save the most. Returns whether there was such a group.
  bool limitRecordings(AllowedRecordings &allowedRecordings) const;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_CHOICES_H
