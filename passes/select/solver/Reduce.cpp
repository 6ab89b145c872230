#include "passes/select/solver/Reduce.h"
#include "passes/select/solver/Needs.h"

#include <algorithm>
#include <bitset>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <cmath>
#include <llvm/ADT/STLExtras.h>
#include <utility>

namespace asap::solver {
namespace {

// These limits keep the rules near linear. What they miss is left to the
// integer program.
constexpr int maxRounds = 16;
constexpr size_t maxRivals = 32;
constexpr size_t needsReach = 8;

struct Amount {
  double cost = 0;
  Load load = {};

  Amount &operator+=(const Amount &other) {
    cost += other.cost;
    for (size_t i = 0; i < load.size(); ++i)
      load[i] += other.load[i];
    return *this;
  }
  bool isAtMost(const Amount &other) const {
    return cost <= other.cost &&
           std::ranges::equal(load, other.load, std::less_equal());
  }
};

class Reducer {
public:
  Reducer(const Graph &graph, std::span<const NodeId> order,
          std::span<const Limit> given);
  Reduction run();

private:
  /// Children are numbered before parents, and an And keeps them sorted.
  struct Node {
    NodeId original;
    bool isOr;
    Amount own;
    llvm::SmallVector<NodeId, 4> children;
    /// In every plan, and so free to any parent.
    bool forced = false;
    /// On a path from a limit's root to a load that counts towards it.
    bool watched = false;
    unsigned parents = 0;
    /// Adding the node to a plan takes at most this.
    Amount mostToAdd;
    /// A plan saves at least this when a parent stops needing the node.
    Amount leastSaved;

    bool isLive() const { return forced || parents > 0; }
    bool isPrivate() const { return !forced && parents == 1; }
    bool keepsEdgeTo(const Node &child) const {
      return !child.forced || (watched && child.watched);
    }
  };

  void markWatched();
  void propagateForced();
  void contract();
  void compact();
  bool dropDominated();
  bool dropDominated(Node &choice);
  bool dominates(const Node &rival, const Node &alternative) const;
  void bound(Node &node) const;
  bool forceCommonNeeds();
  bool isOpen(const Node &node) const;
  Reduction split();

  std::vector<Node> nodes;
  std::vector<Limit> limits;
  /// By resource: whether a root has a limit on it, and whether the plan has.
  std::bitset<Load().size()> limitedByRoot, limitedInAll;
  std::vector<NodeId> picked;
};

Reducer::Reducer(const Graph &graph, std::span<const NodeId> order,
                 std::span<const Limit> given)
    : limits(given.begin(), given.end()), picked(graph.size(), noNode) {
  for (const Limit &limit : limits)
    (limit.root == noNode ? limitedInAll : limitedByRoot).set(limit.resource);
  std::vector<NodeId> position(graph.size(), noNode);
  std::vector<NodeId> lastParent(graph.size(), noNode);
  nodes.reserve(order.size());
  for (NodeId id : order) {
    position[id] = nodes.size();
    Node node{id, graph.isOr(id), {graph.cost(id)}};
    for (size_t i = 0; i < limitedInAll.size(); ++i)
      if (limitedInAll[i] || limitedByRoot[i])
        node.own.load[i] = graph.load(id)[i];
    for (NodeId child : graph.children(id))
      if (position[child] != noNode &&
          std::exchange(lastParent[child], id) != id)
        node.children.push_back(position[child]);
    nodes.push_back(std::move(node));
  }
  for (NodeId root : graph.roots())
    nodes[position[root]].forced = true;
  for (Limit &limit : limits)
    if (limit.root != noNode)
      limit.root = position[limit.root];
  markWatched();
}

void Reducer::markWatched() {
  std::vector<bool> leadsToLoad(nodes.size());
  for (auto [id, node] : llvm::enumerate(nodes)) {
    bool leads = llvm::any_of(node.children, [&](NodeId child) -> bool {
      return leadsToLoad[child];
    });
    for (size_t i = 0; i < limitedByRoot.size(); ++i)
      leads |= limitedByRoot[i] && node.own.load[i] > 0;
    leadsToLoad[id] = leads;
  }
  for (const Limit &limit : limits)
    if (limit.root != noNode)
      nodes[limit.root].watched = true;
  for (const Node &node : llvm::reverse(nodes))
    if (node.watched)
      for (NodeId child : node.children)
        nodes[child].watched = leadsToLoad[child];
}

/// Also counts parents, and empties the nodes that no plan can reach.
void Reducer::propagateForced() {
  for (Node &node : nodes)
    node.parents = 0;
  for (Node &node : llvm::reverse(nodes)) {
    if (node.forced && !node.isOr) {
      for (NodeId child : node.children)
        nodes[child].forced = true;
      llvm::erase_if(node.children, [&](NodeId child) {
        return !node.keepsEdgeTo(nodes[child]);
      });
    } else if (!node.isLive()) {
      node.isOr = false;
      node.children.clear();
    }
    for (NodeId child : node.children)
      ++nodes[child].parents;
  }
}

/// Goes parents first, so that a chain is moved once.
void Reducer::contract() {
  std::vector<NodeId> work;
  for (Node &node : llvm::reverse(nodes)) {
    if (node.isOr)
      continue;
    llvm::append_range(work, node.children);
    node.children.clear();
    while (!work.empty()) {
      NodeId id = work.back();
      work.pop_back();
      Node &child = nodes[id];
      if (child.isPrivate() && !child.isOr) {
        node.own += child.own;
        llvm::append_range(work, child.children);
        child.children.clear();
        child.parents = 0;
      } else if (node.keepsEdgeTo(child)) {
        node.children.push_back(id);
      }
    }
    llvm::sort(node.children);
    node.children.erase(llvm::unique(node.children), node.children.end());
  }
}

/// Most nodes die in the first rounds, and the rest then fit the cache better.
void Reducer::compact() {
  std::vector<NodeId> position(nodes.size(), noNode);
  NodeId count = 0;
  for (auto [id, node] : llvm::enumerate(nodes))
    if (node.isLive()) {
      position[id] = count++;
      for (NodeId &child : node.children)
        child = position[child];
    }
  std::erase_if(nodes, [](const Node &node) { return !node.isLive(); });
  for (Limit &limit : limits)
    if (limit.root != noNode)
      limit.root = position[limit.root];
}

void Reducer::bound(Node &node) const {
  Amount &most = node.mostToAdd, &least = node.leastSaved;
  most = least = node.own;
  if (node.isOr) {
    most = nodes[*llvm::min_element(node.children, [&](NodeId a, NodeId b) {
             return nodes[a].mostToAdd.cost < nodes[b].mostToAdd.cost;
           })].mostToAdd;
    least = nodes[node.children.front()].leastSaved;
  }
  for (NodeId id : node.children) {
    const Node &child = nodes[id];
    if (!node.isOr) {
      most += child.mostToAdd;
      least += child.leastSaved;
      continue;
    }
    least.cost = std::min(least.cost, child.leastSaved.cost);
    for (size_t i = 0; i < least.load.size(); ++i) {
      least.load[i] = std::min(least.load[i], child.leastSaved.load[i]);
      // Another root may have settled this choice, on any child.
      if (limitedByRoot[i])
        most.load[i] = std::max(most.load[i], child.mostToAdd.load[i]);
    }
  }
  if (node.forced) {
    most.cost = 0;
    for (size_t i = 0; i < most.load.size(); ++i)
      if (!limitedByRoot[i])
        most.load[i] = 0;
  }
  if (!node.isPrivate())
    least = {};
}

/// Whether a plan that takes `alternative` can always switch to `rival`, and
/// take no more of anything. Children that both need are in that plan already.
bool Reducer::dominates(const Node &rival, const Node &alternative) const {
  if (rival.mostToAdd.isAtMost(alternative.leastSaved))
    return true;
  if (rival.isOr || alternative.isOr)
    return false;
  Amount added = rival.own;
  for (NodeId child : rival.children) {
    if (added.cost > alternative.leastSaved.cost)
      return false;
    if (!llvm::binary_search(alternative.children, child))
      added += nodes[child].mostToAdd;
  }
  return added.isAtMost(alternative.leastSaved);
}

bool Reducer::dropDominated(Node &choice) {
  // Only an alternative that is no dearer on its own can dominate another.
  llvm::SmallVector<std::pair<double, size_t>, 8> byCost;
  for (NodeId id : choice.children)
    byCost.emplace_back(nodes[id].mostToAdd.cost, byCost.size());
  llvm::sort(byCost);
  llvm::SmallVector<NodeId> rivals;
  for (auto [cost, index] : byCost) {
    NodeId &id = choice.children[index];
    if (llvm::any_of(rivals, [&](NodeId rival) {
          return dominates(nodes[rival], nodes[id]);
        }))
      id = noNode;
    else if (rivals.size() < maxRivals)
      rivals.push_back(id);
  }
  llvm::erase(choice.children, noNode);
  if (choice.children.size() > 1)
    return choice.children.size() < byCost.size();
  picked[choice.original] = nodes[choice.children.front()].original;
  choice.isOr = false;
  return true;
}

/// Counts of parents go stale as edges are dropped, but only ever too high,
/// which makes fewer nodes private and so is safe.
bool Reducer::dropDominated() {
  bool changed = false;
  for (Node &node : nodes) {
    if (node.isOr)
      changed |= dropDominated(node);
    bound(node);
  }
  return changed;
}

/// Forces what all the alternatives of a forced choice need.
bool Reducer::forceCommonNeeds() {
  Graph graph;
  graph.reserve(nodes.size());
  for (const Node &node : nodes) {
    NodeId id = node.isOr ? graph.addOr() : graph.addAnd(0);
    for (NodeId child : node.children)
      graph.addEdge(id, child);
  }
  Needs needs = findNeeds(graph, needsReach);
  bool changed = false;
  for (NodeId id = nodes.size(); id-- > 0;)
    if (nodes[id].forced)
      for (const Need &need : needs.ofChoice[id])
        if (need.alternatives.all())
          changed |= !std::exchange(nodes[need.node].forced, true);
  return changed;
}

/// Whether a choice or a limit still depends on `node`.
bool Reducer::isOpen(const Node &node) const {
  if (!node.forced)
    return node.isLive();
  return node.isOr || node.watched ||
         llvm::any_of(node.own.load, [](double load) { return load > 0; });
}

Reduction Reducer::split() {
  Reduction result{std::move(picked)};
  std::vector<NodeId> open, position(nodes.size());
  for (auto [id, node] : llvm::enumerate(nodes)) {
    if (node.forced)
      result.forcedCost += std::exchange(node.own.cost, 0);
    if (isOpen(node)) {
      position[id] = open.size();
      open.push_back(id);
    }
  }
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> links(
      open.size());
  // A limit on the whole plan joins all that count towards it.
  std::array<NodeId, Load().size()> firstLoaded;
  firstLoaded.fill(noNode);
  for (NodeId id : open) {
    for (NodeId child : nodes[id].children)
      if (nodes[id].keepsEdgeTo(nodes[child]))
        boost::add_edge(position[id], position[child], links);
    for (auto [i, first] : llvm::enumerate(firstLoaded)) {
      if (!limitedInAll[i] || nodes[id].own.load[i] == 0)
        continue;
      first = std::min(first, id);
      boost::add_edge(position[id], position[first], links);
    }
  }
  std::vector<size_t> componentOf(open.size());
  result.components.resize(
      boost::connected_components(links, componentOf.data()));
  auto componentWith = [&](NodeId id) -> Component & {
    return result.components[componentOf[position[id]]];
  };

  std::vector<NodeId> local(nodes.size());
  for (NodeId id : open) {
    const Node &node = nodes[id];
    auto &[graph, original] = componentWith(id);
    std::vector<NodeId> children;
    for (NodeId child : node.children) {
      if (node.keepsEdgeTo(nodes[child])) {
        children.push_back(local[child]);
      } else {
        // It is paid for elsewhere, so a free leaf stands in for it.
        children.push_back(graph.addAnd(0));
        original.push_back(nodes[child].original);
      }
    }
    local[id] =
        node.isOr ? graph.addOr() : graph.addAnd(node.own.cost, node.own.load);
    original.push_back(node.original);
    for (NodeId child : children)
      graph.addEdge(local[id], child);
    if (node.forced)
      graph.addRoot(local[id]);
  }
  for (auto [resource, most, root] : limits) {
    if (root != noNode)
      componentWith(root).graph.addLimit({resource, most, local[root]});
    else if (firstLoaded[resource] != noNode)
      componentWith(firstLoaded[resource]).graph.addLimit({resource, most});
  }
  std::erase_if(result.components, [](const Component &component) {
    return component.graph.size() == 1 && component.graph.limits().empty();
  });
  return result;
}

Reduction Reducer::run() {
  for (int round = 0;; ++round) {
    propagateForced();
    contract();
    compact();
    if (round == maxRounds || !(dropDominated() || forceCommonNeeds()))
      return split();
  }
}

} // namespace

Reduction reduce(const Graph &graph, std::span<const NodeId> order,
                 std::span<const Limit> limits) {
  return Reducer(graph, order, limits).run();
}

} // namespace asap::solver
