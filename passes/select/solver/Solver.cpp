#include "passes/select/solver/Solver.h"
#include "passes/select/solver/Exhaustive.h"
#include "passes/select/solver/Heuristic.h"
#include "passes/select/solver/Program.h"
#include "passes/select/solver/Reduce.h"

#include <algorithm>
#include <cmath>

namespace asap::solver {
namespace {

/// Meeting one limit can break another. After this many solves, all are
/// imposed.
constexpr int maxLazyRounds = 3;
/// A graph that reduces to no more nodes than this is solved exactly, and so is
/// a small component of any graph.
constexpr size_t maxExactNodes = 3000, smallComponent = 200;
/// Branching on a larger component takes minutes, and relaxing a still larger
/// one does too.
constexpr size_t maxBranchedNodes = 15'000, maxRelaxedNodes = 60'000;
/// Any other stops within this share of its bound, or if it is too large to
/// branch on, this.
constexpr double closeGap = 5e-4, oversizedGap = 0.015;

/// Every node, children before parents.
tl::expected<std::vector<NodeId>, std::string> postOrder(const Graph &graph) {
  enum class Mark : char { New, Open, Done };
  std::vector<Mark> marks(graph.size(), Mark::New);
  std::vector<NodeId> order;
  std::vector<std::pair<NodeId, size_t>> path;
  auto open = [&](NodeId node) {
    if (marks[node] != Mark::New)
      return;
    marks[node] = Mark::Open;
    path.emplace_back(node, 0);
  };
  for (NodeId start = 0; start < graph.size(); ++start) {
    open(start);
    while (!path.empty()) {
      auto &[node, next] = path.back();
      if (next == graph.children(node).size()) {
        marks[node] = Mark::Done;
        order.push_back(node);
        path.pop_back();
        continue;
      }
      NodeId child = graph.children(node)[next++];
      if (marks[child] == Mark::Open)
        return tl::unexpected("the graph has a cycle through node " +
                              std::to_string(child));
      open(child);
    }
  }
  return order;
}

tl::expected<void, std::string> checkCosts(const Graph &graph) {
  double total = 0;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (!std::isfinite(graph.cost(node)) || graph.cost(node) < 0)
      return tl::unexpected("the cost of node " + std::to_string(node) +
                            " must be finite and at least 0");
    for (double load : graph.load(node))
      if (!std::isfinite(load) || load < 0)
        return tl::unexpected("the load of node " + std::to_string(node) +
                              " must be finite and at least 0");
    total += graph.cost(node);
  }
  if (!std::isfinite(total))
    return tl::unexpected<std::string>("the sum of the costs must be finite");
  return {};
}

/// Prices a plan on the graph as given, and forgets the picks it does not use.
Solution makeSolution(const Graph &graph, std::vector<NodeId> picked,
                      double gap) {
  std::vector<bool> reached = reachedNodes(graph, picked);
  double cost = 0;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (reached[node])
      cost += graph.cost(node);
    else
      picked[node] = noNode;
  }
  return {std::move(picked), cost, std::max(0.0, cost - gap)};
}

/// A component, and the best plan so far.
struct Part {
  const Component *component;
  Solution plan;
  bool canRefine;

  bool branches() const { return component->graph.size() <= maxBranchedNodes; }
  double allowedGap() const {
    return (branches() ? closeGap : oversizedGap) * plan.lowerBound;
  }
  double excessGap() const {
    return plan.hasPlan() ? plan.cost - plan.lowerBound - allowedGap()
                          : INFINITY;
  }
  /// An oversized part neither lends its allowance nor borrows another's.
  bool sharesGap() const { return branches() && plan.hasPlan(); }
};

/// Turns to the integer program for the widest gaps that local search left,
/// until their sum is allowed. No part's work depends on the others', so that
/// ten times the parts take ten times as long.
tl::expected<void, std::string> refineWidest(std::span<Part> parts,
                                             double forcedCost) {
  double excess = -closeGap * forcedCost;
  std::vector<std::pair<double, size_t>> widestFirst;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].sharesGap())
      excess += parts[i].excessGap();
    if (parts[i].canRefine && parts[i].excessGap() > 0)
      widestFirst.emplace_back(-parts[i].excessGap(), i);
  }
  std::ranges::sort(widestFirst);
  for (auto [unused, i] : widestFirst) {
    Part &part = parts[i];
    if (part.sharesGap()) {
      if (excess <= 0)
        continue;
      excess -= part.excessGap();
    }
    auto plan = solveProgram(
        part.component->graph,
        {part.allowedGap(), part.branches() ? maxBranchingWork / 10 : 0},
        part.plan.picked);
    if (!plan)
      return tl::unexpected(plan.error());
    plan->lowerBound =
        std::max(plan->lowerBound, std::min(part.plan.lowerBound, plan->cost));
    part.plan = std::move(*plan);
    if (part.sharesGap())
      excess += part.excessGap();
  }
  return {};
}

/// The cheapest plan within `limits`, which are some of the graph's.
tl::expected<Solution, std::string> solveWithin(const Graph &graph,
                                                std::span<const NodeId> order,
                                                std::span<const Limit> limits) {
  Reduction reduction = reduce(graph, order, limits);
  size_t openNodes = 0;
  for (const Component &component : reduction.components)
    openNodes += component.graph.size();
  std::ranges::sort(reduction.components, {}, [](const Component &component) {
    return std::pair(component.graph.size(), component.original.back());
  });
  std::vector<Part> parts;
  for (const Component &component : reduction.components) {
    size_t size = component.graph.size();
    bool isExact = openNodes <= maxExactNodes || size <= smallComponent;
    auto plan = isExact ? solveProgram(component.graph)
                        : searchLocally(component.graph);
    if (!plan)
      return plan;
    parts.push_back(
        {&component, std::move(*plan), !isExact && size <= maxRelaxedNodes});
  }
  if (auto refined = refineWidest(parts, reduction.forcedCost); !refined)
    return tl::unexpected(refined.error());

  double bound = reduction.forcedCost, gap = 0;
  for (const Part &part : parts) {
    const auto &[component, original] = *part.component;
    bound += part.plan.lowerBound;
    if (!part.plan.hasPlan())
      return Solution{{}, INFINITY, bound};
    gap += part.plan.cost - part.plan.lowerBound;
    for (NodeId node = 0; node < component.size(); ++node)
      if (component.isOr(node))
        reduction.picked[original[node]] = original[part.plan.picked[node]];
  }
  return makeSolution(graph, std::move(reduction.picked), gap);
}

} // namespace

tl::expected<Solution, std::string> solve(const Graph &graph, Search search) {
  if (auto checked = checkCosts(graph); !checked)
    return tl::unexpected(checked.error());
  auto order = postOrder(graph);
  if (!order)
    return tl::unexpected(order.error());
  std::vector<bool> feasible = feasibleNodes(graph);
  for (NodeId root : graph.roots())
    if (!feasible[root])
      return tl::unexpected("root " + std::to_string(root) + " is infeasible");

  if (search == Search::Exhaustive) {
    auto picked = searchExhaustively(graph);
    if (!picked)
      return tl::unexpected(picked.error());
    if (picked->size() != graph.size())
      return Solution{{}, INFINITY, INFINITY};
    return makeSolution(graph, std::move(*picked), 0);
  }

  std::erase_if(*order, [&](NodeId node) { return !feasible[node]; });
  std::vector<Limit> imposed;
  std::vector<bool> isImposed(graph.limits().size());
  for (int round = 1;; ++round) {
    auto solution = solveWithin(graph, *order, imposed);
    if (!solution || !solution->hasPlan())
      return solution;
    std::vector<size_t> exceeded = exceededLimits(graph, solution->picked);
    std::erase_if(exceeded, [&](size_t i) -> bool { return isImposed[i]; });
    if (exceeded.empty())
      return solution;
    for (size_t i = 0; i < isImposed.size(); ++i) {
      if (isImposed[i] ||
          (round < maxLazyRounds && !std::ranges::binary_search(exceeded, i)))
        continue;
      isImposed[i] = true;
      imposed.push_back(graph.limits()[i]);
    }
  }
}

} // namespace asap::solver
