#include "passes/target/prometheus/Choices.h"

#include "passes/select/solver/Solver.h"

using namespace mlir;

namespace asap::prometheus {

llvm::MapVector<NodeId, unsigned> Choices::recordingsBeneath(NodeId id) const {
  llvm::MapVector<NodeId, unsigned> reads;
  for (std::vector<NodeId> pending = {id}; !pending.empty();) {
    NodeId next = pending.back();
    pending.pop_back();
    if (wayOf(next).kind != Way::Record || ++reads[next] == 1)
      llvm::append_range(pending, wayOf(next).inputs);
  }
  return reads;
}

double Choices::samplesToRecord(NodeId id) const {
  const Way &way = wayOf(id);
  double samples = way.samples;
  // What these two read is another rule's work.
  if (way.kind != Way::Read && way.kind != Way::Sum)
    for (NodeId input : way.inputs)
      samples += samplesToRecord(input);
  return samples;
}

static FailureOr<std::vector<NodeId>> solve(const solver::Graph &graph,
                                            Location at) {
  auto solution = solver::solve(graph, solver::Search::Optimal);
  if (!solution)
    return emitError(at, "cannot select a plan: ") << solution.error();
  return std::move(solution->picked);
}

/// Finds each scope's best plan without panes and with them, and then which of
/// the two to take. As one search, that choice would make the solver branch on
/// all the others.
static FailureOr<Choices> search(Ways ways, Location at) {
  solver::Graph both = ways.graph;
  for (Ways::Root root : ways.roots) {
    both.addRoot(root.exact);
    both.addRoot(root.observed);
  }
  FailureOr<std::vector<NodeId>> picked = solve(both, at);
  if (failed(picked))
    return failure();

  solver::Graph either;
  for (NodeId id = 0; id < both.size(); ++id) {
    either.addAnd(both.cost(id));
    for (NodeId child : both.children(id))
      if (!both.isOr(id) || child == (*picked)[id])
        either.addEdge(id, child);
  }
  for (Ways::Root root : ways.roots) {
    NodeId choice = either.addOr();
    either.addEdge(choice, root.exact);
    either.addEdge(choice, root.observed);
    either.addRoot(choice);
  }
  FailureOr<std::vector<NodeId>> taken = solve(either, at);
  if (failed(taken))
    return failure();
  for (NodeId choice : either.roots())
    ways.graph.addRoot((*taken)[choice]);
  return Choices{std::move(ways), std::move(*picked)};
}

/// Allows each group that got more recordings than it has room for only those
/// that save the most. Returns whether there was such a group.
static bool ration(const Workload &workload, const Choices &choices,
                   Rations &rations) {
  bool isCrowded = false;
  for (auto [scope, root] :
       llvm::zip_equal(workload.scopes, choices.ways.graph.roots())) {
    // A server that already runs a longer group has no such limit.
    if (scope.kind != Scope::Group || scope.members.size() > maxRulesInGroup)
      continue;
    size_t room = maxRulesInGroup - scope.members.size();
    auto recordings = choices.recordingsBeneath(root).takeVector();
    if (recordings.size() <= room)
      continue;
    isCrowded = true;
    auto saving = [&](std::pair<NodeId, unsigned> recording) {
      return choices.samplesToRecord(recording.first) * (recording.second - 1);
    };
    llvm::sort(recordings, [&](auto a, auto b) {
      return std::pair(-saving(a), a.first) < std::pair(-saving(b), b.first);
    });
    // One value may be recorded twice, so a ration can itself be too large.
    auto [allowed, isFirst] = rations.try_emplace(&scope);
    recordings.resize(isFirst ? room : allowed->second.size() - 1);
    allowed->second.clear();
    for (NodeId id : llvm::make_first_range(recordings))
      allowed->second.insert(choices.wayOf(id).value);
  }
  return isCrowded;
}

FailureOr<Choices> Choices::make(const Workload &workload, Options options) {
  Rations rations;
  while (true) {
    FailureOr<Choices> choices = search(Ways::build(workload, options, rations),
                                        ModuleOp(workload.written).getLoc());
    if (failed(choices) || !ration(workload, *choices, rations))
      return choices;
  }
}

} // namespace asap::prometheus
