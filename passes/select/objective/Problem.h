// The part of a search space that some queries reach, as the solver takes it:
// each node has its resources, and a cost that follows from them and a goal.

#ifndef ASAP_PASSES_SELECT_OBJECTIVE_PROBLEM_H
#define ASAP_PASSES_SELECT_OBJECTIVE_PROBLEM_H

#include "passes/select/SearchSpace.h"
#include "passes/select/objective/Fingerprints.h"
#include "passes/select/solver/Solver.h"

namespace asap {

/// Indexes into a `solver::Load`: CPU milliseconds in one run, peak cores, peak
/// GB of memory, and GB of disk. `Cpu` is CPU milliseconds a minute, with the
/// margin on rewrites, and `Price` is without it.
enum Resource : uint8_t { Time, Cores, Memory, Disk, Cpu, Price };
inline constexpr double bytesPerGb = 1e9;

/// The resource to minimize. If there is none, the total price is minimized.
using Goal = std::optional<Resource>;
Goal goalOf(const pre::Deployment &facts);

/// Predictions are rough, so at default prices a rewrite counts this many times
/// what is predicted for it.
inline constexpr double rewriteMargin = 1.25;

/// The inputs that all the `Problem`s of one selection share.
struct SelectionInput {
  const SearchSpace &space;
  const Fingerprints &fingerprints;
  const pre::Deployment &facts;
  solver::Search search;
  /// The queries as written, if the plan is held to them: it may take no more
  /// CPU, and its rewrites must win by the margin.
  const SearchSpace *written = nullptr;
};

/// A query and its root node.
using Root = std::pair<pre::QueryOp, solver::NodeId>;

/// Renumbers the nodes that it uses: children before parents, in an order that
/// does not depend on the order of the queries.
class Problem {
public:
  /// `roots` are nodes of the search space. `input` must outlive it.
  Problem(const SelectionInput &input, llvm::ArrayRef<Root> roots);

  /// With the costs and limits last set.
  const solver::Graph &graph() const { return priced; }
  /// The loosest latency bound first.
  llvm::ArrayRef<Root> queries() const { return roots; }
  const SearchSpace::Node &node(solver::NodeId id) const {
    return input->space.nodes[original[id]];
  }
  solver::NodeId inSpace(solver::NodeId id) const { return original[id]; }
  solver::NodeId fromSpace(solver::NodeId id) const { return local.at(id); }

  /// Plans that tie on a resource are told apart by their price.
  void setGoal(Goal goal);
  void setLimits(llvm::ArrayRef<solver::Limit> limits);
  /// Sets the goal and the limits, and solves.
  tl::expected<solver::Solution, std::string>
  minimize(Goal goal, llvm::ArrayRef<solver::Limit> limits = {});

  Usage usage(const std::vector<solver::NodeId> &picked) const;
  std::vector<solver::NodeId>
  picksInSpace(const std::vector<solver::NodeId> &picked) const;

private:
  void number(solver::NodeId root);
  llvm::SmallVector<solver::NodeId> childrenInOrder(solver::NodeId id) const;
  double marginOn(solver::NodeId id) const;

  const SelectionInput *input;
  std::vector<Root> roots;
  std::vector<solver::NodeId> original;
  llvm::DenseMap<solver::NodeId, solver::NodeId> local;
  solver::Graph priced;
};

} // namespace asap

#endif // ASAP_PASSES_SELECT_OBJECTIVE_PROBLEM_H
