// Looks up the other ops that a sharing rule needs, without a quadratic search.

#ifndef ASAP_RULES_ENGINE_INDEX_H
#define ASAP_RULES_ENGINE_INDEX_H

#include "dialects/asap/coverage/Coverage.h"
#include "rules/engine/Readers.h"
#include <set>

namespace asap {

class Donors;

/// To be reset after a round in which a rule fires. Each part is built on
/// first use.
class Index {
public:
  explicit Index(const Outline &outline) : outline(outline) {}

  /// Forgets what depends on the questions that the last rule asked.
  void startRule();
  /// Forgets what depends on the operators.
  void reset();

  const Readers &readers();
  Donors &donors();

  /// Whether the deployment gives a price or a limit for disk space.
  bool hasDisk();

  /// For each repeating query that reads `op`, or would if it were picked, the
  /// widest pane whose grid holds both ends of this window at every evaluation.
  std::set<int64_t> alignmentsOf(mlir::Operation *op, int64_t length,
                                 int64_t offset);

  /// An op equal to `op` that was asked about before it, or null.
  mlir::Operation *earlierTwin(mlir::Operation *op);

  /// The builds of one family over the same rows, whatever their windows and
  /// sizes.
  struct Peers {
    /// Those of all the windows.
    std::set<int64_t> alignments;
    /// The shortest window, and how far back the furthest reaches.
    int64_t shortest = INT64_MAX, reach = 0;
    /// The greatest `widenedShare` of a window, with one bucket of each size.
    double widenedShareAtOne = 0;
  };
  const Peers &peersOf(SummaryAggOp build);

private:
  using PeerKey = std::tuple<mlir::Attribute, mlir::Attribute, llvm::StringRef>;
  PeerKey keyOf(SummaryAggOp build);

  /// With its hash at hand, an op is loaded only if it is likely to be equal.
  using Hashed = std::pair<mlir::Operation *, unsigned>;
  struct SameComputation : llvm::DenseMapInfo<Hashed> {
    static unsigned getHashValue(const Hashed &op) { return op.second; }
    static bool isEqual(const Hashed &a, const Hashed &b);
  };

  const Outline &outline;
  std::optional<Readers> readerAnalysis;
  std::shared_ptr<Donors> donorAnalysis;
  std::optional<bool> disk;
  llvm::DenseSet<Hashed, SameComputation> twins;
  CoverageAnalysis coverage;
  llvm::DenseMap<PeerKey, Peers> peers;
};

} // namespace asap

#endif // ASAP_RULES_ENGINE_INDEX_H
