#include "rules/engine/Index.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/Windows.h"
#include "rules/engine/Donors.h"
#include <numeric>

using namespace mlir;

namespace asap {

void Index::startRule() { twins.clear(); }

void Index::reset() {
  twins.clear();
  readerAnalysis.reset();
  donorAnalysis.reset();
  coverage = {};
  peers.clear();
}

const Readers &Index::readers() {
  if (!readerAnalysis)
    readerAnalysis.emplace(opGraph);
  return *readerAnalysis;
}

Donors &Index::donors() {
  if (!donorAnalysis)
    donorAnalysis = std::make_shared<Donors>(opGraph);
  return *donorAnalysis;
}

bool Index::hasDisk() {
  if (!disk)
    disk = llvm::any_of(
        opGraph.getOps<pre::DeploymentOp>(), [](pre::DeploymentOp op) {
          return op.getDiskGbSecondAttr() || op.getMaxDiskGbAttr();
        });
  return *disk;
}

std::set<int64_t> Index::alignmentsOf(Operation *op, int64_t length,
                                      int64_t offset) {
  std::set<int64_t> alignments;
  llvm::SmallSetVector<Operation *, 8> reached;
  reached.insert(op);
  for (size_t i = 0; i < reached.size(); ++i) {
    for (pre::QueryOp query : readers().of(reached[i])) {
      Grid grid = Grid::of(query);
      int64_t width = grid.every;
      for (int64_t part : {grid.step, length, grid.phase - grid.range - offset})
        width = std::gcd(width, part);
      if (grid.every)
        alignments.insert(width);
    }
    // A new choice has no readers yet. They will be those of its input.
    for (Operation *user : reached[i]->getUsers())
      if (readers().of(user).empty())
        reached.insert(isa<ChoiceOp>(user) && user->use_empty()
                           ? user->getOperand(0).getDefiningOp()
                           : user);
  }
  return alignments;
}

bool Index::SameComputation::isEqual(const Hashed &a, const Hashed &b) {
  auto isMarker = [](const Hashed &op) {
    return op == getEmptyKey() || op == getTombstoneKey();
  };
  if (a.second != b.second || a == b || isMarker(a) || isMarker(b))
    return a == b;
  return OperationEquivalence::isEquivalentTo(
      a.first, b.first, OperationEquivalence::IgnoreLocations);
}

Operation *Index::earlierTwin(Operation *op) {
  unsigned hash = OperationEquivalence::computeHash(
      op, OperationEquivalence::directHashValue,
      OperationEquivalence::ignoreHashValue,
      OperationEquivalence::IgnoreLocations);
  Operation *first = twins.insert({op, hash}).first->first;
  return first == op ? nullptr : first;
}

Index::PeerKey Index::keyOf(SummaryAggOp build) {
  Coverage covered = coverage.of(build);
  return {covered.definition, covered.selection[0].condition,
          build.getFamily().getName()};
}

const Index::Peers &Index::peersOf(SummaryAggOp build) {
  if (peers.empty())
    for (SummaryAggOp other : opGraph.getOps<SummaryAggOp>()) {
      Peers &group = peers[keyOf(other)];
      std::optional<RelativeWindow> window =
          relativeWindowOf(beneathProjection(other.getInput()));
      if (!window)
        continue;
      group.alignments.merge(
          alignmentsOf(other, window->length, window->offset));
      group.shortest = std::min(group.shortest, window->length);
      group.reach = std::max(group.reach, window->length + window->offset);
      group.widenedShareAtOne =
          std::max(group.widenedShareAtOne,
                   widenedShare(window->length, window->offset, /*perSize=*/1));
    }
  return peers[keyOf(build)];
}

} // namespace asap
