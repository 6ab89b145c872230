// Looks up the other ops that a sharing rule needs, without a quadratic search.

#ifndef ASAP_RULES_ENGINE_INDEX_H
#define ASAP_RULES_ENGINE_INDEX_H

#include "dialects/asap/coverage/Coverage.h"
#include "rules/engine/Readers.h"
#include <set>

namespace asap {

class Donors;

/// Lazily built analyses. Call `reset` after a round in which a rule fires.
class Index {
public:
  explicit Index(const OpGraphCache &opGraph) : opGraph(opGraph) {}

  /// Clears the ops that `earlierTwin` has seen.
  void startRule();
  /// Clears every analysis of the operators.
  void reset();

  const Readers &readers();
  Donors &donors();

  /// Whether the deployment gives a price or a limit for disk space.
  bool hasDisk();

  /// For each repeating query that may read `op`, the widest pane that leaves
  /// the window no edges: gcd(every, step, length, phase - range - offset).
  std::set<int64_t> alignmentsOf(mlir::Operation *op, int64_t length,
                                 int64_t offset);

  /// An op equal to `op` from an earlier call under this rule, or null.
  mlir::Operation *earlierTwin(mlir::Operation *op);

  /// The builds of one family over the same rows, whatever their windows and
  /// sizes.
  struct Peers {
    /// The union of the windows' `alignmentsOf`.
    std::set<int64_t> alignments;
    /// The least length of a window, and the greatest length + offset.
    int64_t shortest = INT64_MAX, reach = 0;
    /// The greatest `widenedShare` of a window, with one bucket of each size.
    double widenedShareAtOne = 0;
  };
  const Peers &peersOf(SummaryAggOp build);

private:
  using PeerKey = std::tuple<mlir::Attribute, mlir::Attribute, llvm::StringRef>;
  PeerKey keyOf(SummaryAggOp build);

  /// The hash is stored so that most comparisons need not touch the op.
  using Hashed = std::pair<mlir::Operation *, unsigned>;
  struct SameComputation : llvm::DenseMapInfo<Hashed> {
    static unsigned getHashValue(const Hashed &op) { return op.second; }
    static bool isEqual(const Hashed &a, const Hashed &b);
  };

  const OpGraphCache &opGraph;
  std::optional<Readers> readerAnalysis;
  std::shared_ptr<Donors> donorAnalysis;
  std::optional<bool> disk;
  llvm::DenseSet<Hashed, SameComputation> twins;
  CoverageAnalysis coverage;
  llvm::DenseMap<PeerKey, Peers> peers;
};

} // namespace asap

#endif // ASAP_RULES_ENGINE_INDEX_H
