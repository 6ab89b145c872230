// A memo as an AND-OR graph with additive costs. A node is an op in a context,
// or one rung of a ladder: keeping 30m of something needs keeping 5m of it, and
// costs the difference, which turns a maximum into a sum.

#ifndef ASAP_PASSES_SELECT_SEARCHSPACE_H
#define ASAP_PASSES_SELECT_SEARCHSPACE_H

#include "passes/select/CostModel.h"
#include "passes/select/solver/Graph.h"
#include <deque>

namespace asap {

struct SearchSpace {
  struct Node {
    /// Null for a node that is only there for its cost.
    mlir::Operation *op = nullptr;
    Context context;
    /// For panes at query time, how far back their reader reaches.
    int64_t span = 0;
    bool isOr = false;
    /// A node for each operand, or for each candidate that may be picked. Any
    /// others come after.
    llvm::SmallVector<solver::NodeId, 2> children;
    Usage usage;
    /// What it adds to a query's latency.
    double runNs = 0;
    /// For panes that may be on disk, what fetching those that their reader
    /// takes would add to one evaluation.
    double fetchNs = 0;
  };

  enum Contents {
    /// The candidates that are accurate enough and that the deployment can run.
    /// Queries get notes on the others.
    Candidates,
    /// Those of them that could be the cheapest.
    Cheapest,
    /// Every query as written, whatever the deployment allows.
    Baseline
  };

  static mlir::FailureOr<SearchSpace>
  build(mlir::ModuleOp memo, const CostModel &costs, Contents contents);

  /// The nodes of the plan that makes these picks.
  std::vector<solver::NodeId>
  reached(const std::vector<solver::NodeId> &picked) const;
  /// Those of these nodes that have ops, inputs first.
  std::vector<solver::NodeId> opsInOrder(const std::vector<bool> &among) const;

  std::deque<Node> nodes;
  /// The same nodes, priced. Its roots are those of `roots`.
  solver::Graph graph;
  /// Why each Or node that has no op and no children is impossible.
  llvm::DenseMap<solver::NodeId, std::string> refusals;
  /// The queries that have a plan, in module order.
  std::vector<std::pair<pre::QueryOp, solver::NodeId>> roots;
  /// The queries that have none.
  std::vector<std::pair<pre::QueryOp, std::string>> infeasible;
};

} // namespace asap

#endif // ASAP_PASSES_SELECT_SEARCHSPACE_H
