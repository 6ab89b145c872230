#include "passes/select/explain/Candidates.h"

#include "passes/select/explain/Describe.h"
#include "passes/select/explain/Explanation.h"
#include "passes/select/explain/Variants.h"
#include "passes/select/solver/Plan.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap {
namespace {

using solver::NodeId, solver::noNode;

/// The plan's own picks, and elsewhere what would add least to it.
std::vector<NodeId> completePicks(const solver::Graph &graph,
                                  const std::vector<NodeId> &picked) {
  std::vector<NodeId> picks =
      solver::pickGreedily(graph, solver::reachedNodes(graph, picked));
  for (auto [pick, own] : llvm::zip(picks, picked))
    if (own != noNode)
      pick = own;
  return picks;
}

std::string rulesOf(const Variant &variant) {
  llvm::SmallSetVector<StringRef, 4> rules;
  for (const Variant::Step &step : variant.steps)
    if (!step.rule.empty())
      rules.insert(step.rule);
  return llvm::join(rules, ", ");
}

bool isBetter(const Candidate &a, const Candidate &b) {
  return std::tie(a.fate, a.extraCost, a.what) <
         std::tie(b.fate, b.extraCost, b.what);
}

class Explainer {
public:
  Explainer(const SelectionInput &input, const Decision &decision,
            const GuaranteeAnalysis &accuracy, bool isRejected = false)
      : decision(decision), isRejected(isRejected), hasMargin(input.written),
        labels(input.space.labels), graph(decision.problem.graph()),
        variants(input, decision.problem, accuracy),
        plan(graph, completePicks(graph, decision.solution.picked)) {
    for (NodeId id = 0; id < graph.size(); ++id)
      takesTime.push_back(
          graph.load(id)[Time] > 0 ||
          llvm::any_of(graph.children(id),
                       [&](NodeId child) -> bool { return takesTime[child]; }));
  }

  Explanation explain(pre::QueryOp query, NodeId root) {
    Explanation explanation;
    DenseSet<NodeId> explained;
    llvm::SetVector<NodeId> reached;
    reached.insert(root);
    for (size_t i = 0; i < reached.size(); ++i) {
      NodeId id = reached[i];
      Operation *op = decision.problem.node(id).op;
      if (!op && labels.empty())
        continue;
      if (!graph.isOr(id)) {
        reached.insert_range(graph.children(id));
        continue;
      }
      reached.insert(plan.picks()[id]);
      if (explained.contains(id) || (op && panesOf(op->getResult(0))))
        continue;
      std::vector<Candidate> candidates = compare(query, root, id, explained);
      if (candidates.size() > 1)
        explanation.push_back({op ? words::computation(op->getResult(0))
                                  : labels[decision.problem.inSpace(id)],
                               std::move(candidates)});
    }
    return explanation;
  }

private:
  /// The best variant of each kind. Adds to `explained` the choices that the
  /// chosen one covers.
  std::vector<Candidate> compare(pre::QueryOp query, NodeId root, NodeId choice,
                                 DenseSet<NodeId> &explained) {
    std::map<std::string, Candidate> best;
    for (const Variant &variant : variants.of(choice)) {
      auto [what, kind] = variants.describe(variant);
      Candidate candidate{Candidate::Refused, what, rulesOf(variant),
                          variant.refusal};
      if (variant.refusal.empty())
        tryOut(variant, query, root, candidate);
      else
        kind = variant.refusal;
      if (llvm::all_of(variant.steps,
                       [&](const Variant::Step &step) {
                         return plan.picks()[step.choice] == step.child;
                       }) &&
          variant.refusal.empty()) {
        for (const Variant::Step &step : variant.steps)
          explained.insert(step.choice);
        kind.clear();
      }
      auto [entry, isNew] = best.try_emplace(kind, candidate);
      candidate.variants = entry->second.variants += !isNew;
      if (isBetter(candidate, entry->second))
        entry->second = std::move(candidate);
    }
    std::vector<Candidate> candidates;
    llvm::append_range(candidates, llvm::make_second_range(best));
    llvm::sort(candidates, isBetter);
    return candidates;
  }

  /// Switches the plan to `variant`, takes its measure, and switches back.
  void tryOut(const Variant &variant, pre::QueryOp query, NodeId root,
              Candidate &candidate) {
    solver::Load before = plan.load();
    double withMargin = 0;
    SmallVector<std::pair<NodeId, NodeId>> undo;
    for (const Variant::Step &step : llvm::reverse(variant.steps)) {
      if (NodeId pick = plan.picks()[step.choice]; pick != step.child) {
        undo.emplace_back(step.choice, pick);
        withMargin += plan.pick(step.choice, step.child);
      }
    }
    Resource goal = decision.goal.value_or(Price);
    candidate.extraCost = plan.load()[goal] - before[goal];
    candidate.latencyMs = latencyOf(root);
    bool saves = candidate.extraCost < -1e-9 * before[goal];
    candidate.reason = obstacle(query, candidate, saves && withMargin < 0);
    if (candidate.reason.empty() && hasMargin && saves && withMargin >= 0)
      candidate.reason =
          "it saves less than the margin by which a rewrite must win";
    if (candidate.reason.empty() && isRejected)
      candidate.reason = "it does not fit beside the other queries";
    candidate.fate = !candidate.reason.empty() ? Candidate::OverLimit
                     : undo.empty()            ? Candidate::Chosen
                                               : Candidate::Beaten;
    for (auto [choice, pick] : llvm::reverse(undo))
      plan.pick(choice, pick);
  }

  /// Like `solver::loadOf`, without a pass over the whole graph or its tiers.
  double latencyOf(NodeId root) const {
    llvm::SmallSetVector<NodeId, 32> reached;
    reached.insert(root);
    double ms = 0;
    for (size_t i = 0; i < reached.size(); ++i) {
      NodeId id = reached[i];
      ms += graph.load(id)[Time];
      if (!takesTime[id])
        continue;
      if (graph.isOr(id))
        reached.insert(plan.picks()[id]);
      else
        reached.insert_range(graph.children(id));
    }
    return ms;
  }

  /// The limit that the plan now exceeds, if any. Some are worth naming only
  /// for a candidate that `saves`.
  std::string obstacle(pre::QueryOp query, const Candidate &candidate,
                       bool saves) const {
    if (query.getLatency() &&
        !solver::Limit{Time, double(*query.getLatency())}.allows(
            candidate.latencyMs))
      return "it misses the latency of " + formatDuration(*query.getLatency());
    for (const solver::Limit &limit : graph.limits()) {
      bool isOver =
          limit.root == noNode && !limit.allows(plan.load()[limit.resource]);
      if (isOver && limit.resource == Cpu && saves)
        return "it saves memory, but no CPU over the queries as written";
      if (isOver && limit.resource != Cpu)
        return "the plan would need " +
               describeAmount(limit.resource, plan.load()[limit.resource]);
      if (limit.root != noNode && saves && !limit.allows(latencyOf(limit.root)))
        return "another query would miss its latency";
    }
    return "";
  }

  const Decision &decision;
  /// The decision is that of one query alone, which the real plan leaves out.
  bool isRejected;
  bool hasMargin;
  ArrayRef<std::string> labels;
  const solver::Graph &graph;
  Variants variants;
  solver::Plan plan;
  /// By node: whether it or any beneath it adds to a latency.
  std::vector<bool> takesTime;
};

} // namespace

void explainCandidates(ModuleOp memo, const SelectionInput &input,
                       const Decision &decision,
                       const GuaranteeAnalysis &accuracy) {
  // What a query brought with it may be anything.
  for (auto query : memo.getOps<pre::QueryOp>())
    if (wantsExplanation(query))
      setExplanation(query, {});

  std::optional<Explainer> planned;
  DenseMap<pre::QueryOp, NodeId> roots(llvm::from_range,
                                       decision.problem.queries());
  for (auto [query, root] : input.space.roots) {
    if (!wantsExplanation(query))
      continue;
    if (roots.contains(query)) {
      if (!planned)
        planned.emplace(input, decision, accuracy);
      setExplanation(query, planned->explain(query, roots[query]));
      continue;
    }
    Decision alone{Problem(input, Root(query, root)), decision.goal};
    auto fastest = alone.problem.minimize(Time);
    if (!fastest)
      continue;
    alone.solution = std::move(*fastest);
    alone.problem.setGoal(alone.goal);
    setExplanation(query, Explainer(input, alone, accuracy, true)
                              .explain(query, alone.problem.fromSpace(root)));
  }
}

} // namespace asap
