#include "passes/target/prometheus/Choices.h"

#include "passes/select/SearchSpace.h"
#include "passes/select/solver/Solver.h"

using namespace mlir;

namespace asap::prometheus {

llvm::MapVector<NodeId, unsigned> Choices::recordingsBeneath(NodeId id) const {
  llvm::MapVector<NodeId, unsigned> reads;
  for (std::vector<NodeId> pending = {id}; !pending.empty();) {
    NodeId next = pending.back();
    pending.pop_back();
    if (pickedAt(next).kind != Alternative::Record || ++reads[next] == 1)
      llvm::append_range(pending, pickedAt(next).inputs);
  }
  return reads;
}

double Choices::ownSamples(NodeId id) const {
  const Alternative &node = pickedAt(id);
  double samples = node.samples;
  // What these two read is another rule's work.
  if (node.kind != Alternative::Read && node.kind != Alternative::Sum)
    for (NodeId input : node.inputs)
      samples += ownSamples(input);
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
static LogicalResult choosePanes(Alternatives &alternatives, solver::Graph both,
                                 Location at) {
  for (Alternatives::Root root : alternatives.roots) {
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
  for (Alternatives::Root root : alternatives.roots) {
    NodeId choice = either.addOr();
    either.addEdge(choice, root.exact);
    either.addEdge(choice, root.observed);
    either.addRoot(choice);
  }
  FailureOr<std::vector<NodeId>> taken = solve(either, at);
  if (failed(taken))
    return failure();
  for (auto [root, choice] :
       llvm::zip_equal(alternatives.roots, either.roots()))
    root.taken = (*taken)[choice];
  return success();
}

LogicalResult addRoots(Alternatives &alternatives, SearchSpace &space,
                       Location at) {
  for (Alternatives::Root &root : alternatives.roots)
    root.taken = root.exact;
  if (llvm::any_of(alternatives.roots,
                   [](Alternatives::Root root) {
                     return root.observed != root.exact;
                   }) &&
      failed(choosePanes(alternatives, space.graph, at)))
    return failure();
  for (Alternatives::Root root : alternatives.roots)
    for (NodeId id : alternatives.nodes[root.taken].inputs) {
      space.roots.emplace_back(alternatives.written[space.roots.size()].first,
                               id);
      space.graph.addRoot(id);
    }
  return success();
}

bool Choices::limitRecordings(AllowedRecordings &allowedRecordings) const {
  bool isCrowded = false;
  for (auto [index, scope] : llvm::enumerate(workload.scopes)) {
    // A server that already runs a longer group has no such limit.
    if (scope.kind != Scope::Group || scope.members.size() > maxRulesInGroup)
      continue;
    size_t room = maxRulesInGroup - scope.members.size();
    auto recordings =
        recordingsBeneath(alternatives.roots[index].taken).takeVector();
    if (recordings.size() <= room)
      continue;
    isCrowded = true;
    auto saving = [&](std::pair<NodeId, unsigned> recording) {
      return ownSamples(recording.first) * (recording.second - 1);
    };
    llvm::sort(recordings, [&](auto a, auto b) {
      return std::pair(-saving(a), a.first) < std::pair(-saving(b), b.first);
    });
    // One value may be recorded twice, so an allowance can itself be too large.
    auto [allowed, isFirst] = allowedRecordings.try_emplace(index);
    recordings.resize(isFirst ? room : allowed->second.size() - 1);
    allowed->second.clear();
    for (NodeId id : llvm::make_first_range(recordings))
      allowed->second.insert(pickedAt(id).value);
  }
  return isCrowded;
}

} // namespace asap::prometheus
