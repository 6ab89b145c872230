#include "passes/select/solver/Graph.h"

namespace asap::solver {

std::vector<bool> feasibleNodes(const Graph &graph) {
  std::vector<llvm::SmallVector<NodeId, 2>> parents(graph.size());
  // Signed, because an Or counts on past its first feasible child.
  std::vector<int64_t> missing(graph.size());
  std::vector<NodeId> ready;
  for (NodeId node = 0; node < graph.size(); ++node) {
    for (NodeId child : graph.children(node))
      parents[child].push_back(node);
    missing[node] = graph.isOr(node) ? 1 : graph.children(node).size();
    if (missing[node] == 0)
      ready.push_back(node);
  }

  std::vector<bool> feasible(graph.size());
  while (!ready.empty()) {
    NodeId node = ready.back();
    ready.pop_back();
    feasible[node] = true;
    for (NodeId parent : parents[node])
      if (--missing[parent] == 0)
        ready.push_back(parent);
  }
  return feasible;
}

/// Calls `visit` once on each node that `roots` reach, and returns them.
static std::vector<bool> walk(const Graph &graph,
                              std::span<const NodeId> picked,
                              std::span<const NodeId> roots, auto visit) {
  std::vector<bool> reached(graph.size());
  std::vector<NodeId> work(roots.begin(), roots.end());
  while (!work.empty()) {
    NodeId node = work.back();
    work.pop_back();
    if (node == noNode || reached[node])
      continue;
    reached[node] = true;
    visit(node);
    auto next =
        graph.isOr(node) ? picked.subspan(node, 1) : graph.children(node);
    work.insert(work.end(), next.begin(), next.end());
  }
  return reached;
}

std::vector<bool> reachedNodes(const Graph &graph,
                               std::span<const NodeId> picked) {
  return walk(graph, picked, graph.roots(), [](NodeId) {});
}

Load loadOf(const Graph &graph, std::span<const NodeId> picked, NodeId root) {
  Load total = {};
  walk(graph, picked, root == noNode ? graph.roots() : std::span(&root, 1),
       [&](NodeId node) {
         for (size_t i = 0; i < total.size(); ++i)
           total[i] += graph.load(node)[i];
       });
  return total;
}

std::vector<size_t> exceededLimits(const Graph &graph,
                                   std::span<const NodeId> picked) {
  std::vector<size_t> exceeded;
  for (size_t i = 0; i < graph.limits().size(); ++i)
    if (const Limit &limit = graph.limits()[i];
        !limit.allows(loadOf(graph, picked, limit.root)[limit.resource]))
      exceeded.push_back(i);
  return exceeded;
}

} // namespace asap::solver
