// A memo as an AND-OR graph with additive costs. A node is an op in a context,
// or a retention tier. Tiers turn a maximum into a sum: the tier that keeps 30m
// of some data has the 5m tier as its child, and costs only the other 25m.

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
    /// First a node for each operand or usable candidate, then cost-only nodes.
    llvm::SmallVector<solver::NodeId, 2> children;
    Usage usage;
    /// What it adds to a query's latency.
    double runNs = 0;
    /// For panes: the time that one evaluation would spend reading them from
    /// disk.
    double fetchNs = 0;
    /// Whether the queries as written do without it.
    bool isRewrite = false;
  };

  enum Contents {
    /// The candidates that are accurate enough and that the deployment can run.
    /// Queries get notes on the others.
    Candidates,
    /// `Candidates`, without those that another always beats.
    Cheapest,
    /// Every query as written, whatever the deployment allows.
    Baseline
  };

  static mlir::FailureOr<SearchSpace>
  build(mlir::ModuleOp memo, const CostModel &costs, Contents contents);

  /// The nodes of the plan that makes these picks.
  std::vector<solver::NodeId>
  reached(const std::vector<solver::NodeId> &picked) const;
  /// The nodes in `among` that have an op, inputs first.
  std::vector<solver::NodeId> opsInOrder(const std::vector<bool> &among) const;

  std::deque<Node> nodes;
  /// The same nodes, priced. Its roots are those of `roots`.
  solver::Graph graph;
  /// Why each Or node that has no op and no children is impossible.
  llvm::DenseMap<solver::NodeId, std::string> refusals;
  /// In a space whose nodes have no ops, what an explanation calls each node:
  /// the computation of an Or, and the way in which each child gives it.
  std::vector<std::string> labels;
  /// The queries that have a plan, in module order.
  std::vector<std::pair<pre::QueryOp, solver::NodeId>> roots;
  /// The queries that have none.
  std::vector<std::pair<pre::QueryOp, std::string>> infeasible;
};

} // namespace asap

#endif // ASAP_PASSES_SELECT_SEARCHSPACE_H
