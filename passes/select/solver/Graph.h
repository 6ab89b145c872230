// The AND-OR graph that selection minimizes. An And node needs all its children
// and is paid for once, however many parents need it. An Or node needs one.

#ifndef ASAP_PASSES_SELECT_SOLVER_GRAPH_H
#define ASAP_PASSES_SELECT_SOLVER_GRAPH_H

#include <array>
#include <cstdint>
#include <llvm/ADT/SmallVector.h>
#include <span>
#include <vector>

namespace asap::solver {

using NodeId = uint32_t;
inline constexpr NodeId noNode = UINT32_MAX;

/// How much of each limited resource a node takes. Like cost, it is paid once.
using Load = std::array<double, 6>;

/// A side constraint: the most that a plan may take of one resource.
struct Limit {
  size_t resource;
  double most;
  /// If given, only the nodes that this root reaches count.
  NodeId root = noNode;

  /// Forgives the rounding of a sum.
  bool allows(double used) const { return used <= most * (1 + 1e-9); }
};

/// Nodes are numbered from 0 as they are added. Edges and roots may repeat, and
/// either kind of node may be the child of either.
class Graph {
public:
  /// `cost` and `load` must be finite and at least 0.
  NodeId addAnd(double cost, const Load &load = {}) {
    return add({false, cost, load});
  }
  NodeId addOr() { return add({true, 0, {}}); }
  void addEdge(NodeId parent, NodeId child) {
    nodes[parent].children.push_back(child);
  }
  /// Every plan includes every root.
  void addRoot(NodeId node) { rootIds.push_back(node); }
  void addLimit(const Limit &limit) { allLimits.push_back(limit); }

  void reserve(size_t count) { nodes.reserve(count); }
  void setCost(NodeId node, double cost) { nodes[node].cost = cost; }
  void clearRoots() { rootIds.clear(); }
  void clearLimits() { allLimits.clear(); }

  size_t size() const { return nodes.size(); }
  bool isOr(NodeId node) const { return nodes[node].isOr; }
  double cost(NodeId node) const { return nodes[node].cost; }
  const Load &load(NodeId node) const { return nodes[node].load; }
  std::span<const NodeId> children(NodeId node) const {
    return nodes[node].children;
  }
  std::span<const NodeId> roots() const { return rootIds; }
  std::span<const Limit> limits() const { return allLimits; }

private:
  struct Node {
    bool isOr;
    double cost;
    Load load;
    llvm::SmallVector<NodeId, 4> children;
  };

  NodeId add(Node node) {
    nodes.push_back(std::move(node));
    return nodes.size() - 1;
  }

  std::vector<Node> nodes;
  std::vector<NodeId> rootIds;
  std::vector<Limit> allLimits;
};

/// By node: whether some acyclic plan satisfies it. A childless Or has none.
std::vector<bool> feasibleNodes(const Graph &graph);

/// The nodes that the roots reach when each Or takes its child in `picked`.
std::vector<bool> reachedNodes(const Graph &graph,
                               std::span<const NodeId> picked);

/// The total load of the reached nodes, or of those that `root` reaches. An Or
/// with no pick adds nothing.
Load loadOf(const Graph &graph, std::span<const NodeId> picked,
            NodeId root = noNode);

/// The positions of the graph's limits that those nodes exceed.
std::vector<size_t> exceededLimits(const Graph &graph,
                                   std::span<const NodeId> picked);

} // namespace asap::solver

#endif // ASAP_PASSES_SELECT_SOLVER_GRAPH_H
