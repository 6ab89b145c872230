// Shrinks a graph without changing its optimum, and splits what is left.
//
// Each round applies four rules, and each rule opens chances for the others:
// - A node that every plan needs is paid for, and its parents let go of it.
// - An And with a single parent, also an And, joins that parent.
// - An alternative goes when switching to another can never cost more, nor take
//   more of a limited resource.
// - An Or with one alternative left is decided.
//
// A limit on one root counts what that root reaches, whoever else pays for it,
// so the paths from that root to its loads are kept.

#ifndef ASAP_PASSES_SELECT_SOLVER_REDUCE_H
#define ASAP_PASSES_SELECT_SOLVER_REDUCE_H

#include "passes/select/solver/Graph.h"

namespace asap::solver {

/// A subproblem that can be solved independently of the others.
struct Component {
  /// All feasible, with children numbered before parents and no repeated edge.
  Graph graph;
  /// By node: its number in the graph that was reduced.
  std::vector<NodeId> original;
};

struct Reduction {
  /// By node: the child of each Or that the rules decided, else `noNode`.
  std::vector<NodeId> picked;
  std::vector<Component> components;
  /// The cost of the nodes that every plan has. No component includes it.
  double forcedCost = 0;
};

/// `order` lists the feasible nodes, children first. It must include the roots.
/// Only `limits` are kept, and not the graph's own.
Reduction reduce(const Graph &graph, std::span<const NodeId> order,
                 std::span<const Limit> limits);

} // namespace asap::solver

#endif // ASAP_PASSES_SELECT_SOLVER_REDUCE_H
