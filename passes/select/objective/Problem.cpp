#include "passes/select/objective/Problem.h"

using namespace mlir;

namespace asap {

using solver::NodeId;

/// What a price of 1 weighs beside a resource: a nanosecond, or a kilobyte.
constexpr double tieWeight = 1e-6;
/// What peak cores allow a query that has no next run.
constexpr int64_t oneOffDeadline = msPerMinute;

Goal goalOf(const pre::Deployment &facts) {
  if (facts.model != pre::CostModelKind::Cluster)
    return std::nullopt;
  return facts.objective == pre::Objective::Memory ? Memory : Time;
}

static double priceOf(Usage paid, const solver::Load &load,
                      const pre::Deployment &facts) {
  if (facts.model == pre::CostModelKind::Provisioned) {
    paid.queryCores = load[Cores] - paid.ingestCores;
    paid.stateBytes += paid.peakWorkBytes;
  }
  return price(paid, facts);
}

Problem::Problem(const SelectionInput &input, ArrayRef<Root> roots)
    : input(&input), roots(roots) {
  auto key = [&](Root root) {
    auto [query, id] = root;
    return std::tuple(-query.getLatency().value_or(INT64_MAX), Grid::of(query),
                      input.fingerprints.of(input.space.nodes[id].op),
                      std::string_view(query.getQueryName()));
  };
  llvm::sort(this->roots, [&](Root a, Root b) { return key(a) < key(b); });
  for (auto &[query, root] : this->roots) {
    number(root);
    root = fromSpace(root);
  }

  priced.reserve(original.size());
  for (NodeId id = 0; id < original.size(); ++id) {
    const Usage &usage = node(id).usage;
    double ms = node(id).runNs * 1e-6;
    // At the peak every query is due at once, and must end before its next run.
    int64_t every = node(id).context.grid.every;
    double cores = ms / (every ? every : oneOffDeadline);
    solver::Load load;
    load[Time] = ms;
    load[Cores] = usage.ingestCores + std::max(usage.queryCores, cores);
    load[Memory] =
        (usage.rawBytes + usage.stateBytes + usage.peakWorkBytes) / bytesPerGb;
    load[Disk] = usage.diskBytes / bytesPerGb;
    load[Cpu] =
        (usage.queryCores + usage.ingestCores) * msPerMinute * marginOn(id);
    load[Price] = priceOf(usage, load, input.facts);
    node(id).isOr ? priced.addOr() : priced.addAnd(0, load);
    for (NodeId child : childrenInOrder(original[id]))
      priced.addEdge(id, fromSpace(child));
  }
  for (auto [query, root] : this->roots)
    priced.addRoot(root);
}

/// A choice's first candidate stays first, so that it wins ties.
SmallVector<NodeId> Problem::childrenInOrder(NodeId id) const {
  const auto &nodes = input->space.nodes;
  SmallVector<NodeId> children = llvm::to_vector(nodes[id].children);
  if (nodes[id].op && nodes[id].isOr && children.size() > 2)
    llvm::sort(llvm::drop_begin(children), [&](NodeId a, NodeId b) {
      return std::pair(input->fingerprints.of(nodes[a].op), a) <
             std::pair(input->fingerprints.of(nodes[b].op), b);
    });
  return children;
}

void Problem::number(NodeId root) {
  SmallVector<std::pair<NodeId, bool>> work = {{root, false}};
  while (!work.empty()) {
    auto [id, hasChildrenDone] = work.pop_back_val();
    if (hasChildrenDone) {
      local[id] = original.size();
      original.push_back(id);
    } else if (local.try_emplace(id).second) {
      work.emplace_back(id, true);
      SmallVector<NodeId> children = childrenInOrder(id);
      for (NodeId child : llvm::reverse(children))
        work.emplace_back(child, false);
    }
  }
}

double Problem::marginOn(NodeId id) const {
  return input->written && node(id).isRewrite ? rewriteMargin : 1;
}

void Problem::setGoal(Goal goal) {
  for (NodeId id = 0; id < priced.size(); ++id) {
    if (priced.isOr(id))
      continue;
    double paid = priced.load(id)[Price] * marginOn(id);
    priced.setCost(id, goal ? priced.load(id)[*goal] + tieWeight * paid : paid);
  }
}

void Problem::setLimits(ArrayRef<solver::Limit> limits) {
  priced.clearLimits();
  for (const solver::Limit &limit : limits)
    priced.addLimit(limit);
}

tl::expected<solver::Solution, std::string>
Problem::minimize(Goal goal, ArrayRef<solver::Limit> limits) {
  setGoal(goal);
  setLimits(limits);
  return solver::solve(priced, input->search);
}

Usage Problem::usage(const std::vector<NodeId> &picked) const {
  std::vector<bool> reached = solver::reachedNodes(priced, picked);
  Usage total;
  for (NodeId id = 0; id < priced.size(); ++id)
    if (reached[id])
      total += node(id).usage;
  return total;
}

std::vector<NodeId>
Problem::picksInSpace(const std::vector<NodeId> &picked) const {
  std::vector<NodeId> picks(input->space.nodes.size(), solver::noNode);
  for (auto [id, child] : llvm::enumerate(picked))
    if (child != solver::noNode)
      picks[original[id]] = original[child];
  return picks;
}

} // namespace asap
