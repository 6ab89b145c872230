#include "passes/export/prometheus/Plan.h"

#include "passes/export/PromQLSpelling.h"
#include "passes/export/prometheus/Names.h"
#include "passes/export/prometheus/Printer.h"
#include "passes/select/solver/Solver.h"
#include "rules/engine/Driver.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap::prometheus {
namespace {

/// Spells the ways that the solver picked.
class PlanWriter {
public:
  PlanWriter(const Workload &workload, const Ways &ways,
             std::vector<NodeId> picked)
      : workload(workload), ways(ways), picked(std::move(picked)),
        names(workload.written) {}

  Plan write() {
    for (auto [each, root] :
         llvm::zip_equal(workload.scopes, ways.graph.roots())) {
      scope = &each;
      auto input = wayOf(root).inputs.begin();
      for (Scope::Member member : each.members)
        if (member.query.getInput())
          rewrite(member.query, *input++);
    }
    std::vector<bool> reached = solver::reachedNodes(ways.graph, picked);
    for (auto [id, way] : llvm::enumerate(ways.nodes))
      if (reached[id]) {
        plan.samples += way.samples;
        plan.series += way.series;
      }
    plan.writtenSamples = ways.writtenSamples;
    plan.assumptions = ways.assumptions;
    plan.withoutPanes = ways.withoutPanes;
    return std::move(plan);
  }

private:
  /// What one expression turns out to read.
  struct Needs {
    std::vector<size_t> recordings;
    int64_t delay = 0;
  };

  const Way &wayOf(NodeId id) const {
    return ways.nodes[ways.nodes[id].kind == Way::Any ? picked[id] : id];
  }

  /// The outermost parts of a query that are not computed as written.
  void findReplaced(NodeId id, std::vector<NodeId> &found) const {
    const Way &way = wayOf(id);
    if (way.kind != Way::Compute || way.value != ways.nodes[id].value)
      return found.push_back(id);
    for (NodeId input : way.inputs)
      findReplaced(input, found);
  }

  void rewrite(pre::QueryOp query, NodeId root) {
    std::vector<NodeId> replaced;
    findReplaced(root, replaced);
    if (replaced.empty())
      return;
    llvm::sort(replaced, [&](NodeId a, NodeId b) {
      return ways.nodes[a].span->begin < ways.nodes[b].span->begin;
    });

    Rewrite result = {query, scope->kind};
    size_t known = plan.recordings.size();
    Needs needs;
    auto splice = [&](Phase phase) {
      StringRef written = *query.getText();
      std::string text;
      size_t copied = 0;
      for (NodeId id : replaced) {
        const Span &span = *ways.nodes[id].span;
        result.fixesInterval |= span.fixesInterval;
        text += written.slice(copied, span.begin);
        // It is an aggregation, so it needs no parentheses, but starts a word.
        if (!text.empty() && llvm::isAlnum(text.back()))
          text += ' ';
        text += spell(id, phase, needs).text;
        copied = span.end;
      }
      return text + written.substr(copied).str();
    };
    result.expr = {splice(Phase::WarmUp), splice(Phase::Steady)};
    result.reads = std::move(needs.recordings);
    result.delay = needs.delay;
    llvm::append_range(result.introduces,
                       llvm::seq(known, plan.recordings.size()));
    plan.rewrites.push_back(std::move(result));
  }

  Printed spell(NodeId id, Phase phase, Needs &needs) {
    const Way &way = wayOf(id);
    if (way.kind == Way::Read)
      return {withoutName(way.value, spellRead(way, needs))};
    if (way.kind == Way::Sum)
      return {spellSum(way, phase, needs)};

    // An aggregator that makes its own series drops the recording's name
    // anyway.
    auto aggregate = way.value.getDefiningOp<pre::AggregateOp>();
    bool dropsName =
        aggregate && !aggregate.getMeasure().picksRows() &&
        aggregate.getReduction().getKind() == pre::ReductionKind::By;
    SmallVector<Printed> inputs;
    for (NodeId input : way.inputs)
      inputs.push_back(dropsName && wayOf(input).kind == Way::Read
                           ? Printed{spellRead(wayOf(input), needs)}
                           : spell(input, phase, needs));
    return *printOp(way.value.getDefiningOp(), inputs);
  }

  /// A recording has a name, where the value had none. Each sum is of one
  /// series, and also drops any label that the server added.
  static std::string withoutName(Value value, StringRef read) {
    pre::SchemaType schema = pre::schemaOf(value);
    MLIRContext *context = value.getContext();
    return spellAggregation(
        "sum",
        schema.getClosed()
            ? pre::ReductionAttr::get(context, pre::ReductionKind::By,
                                      schema.getLabels())
            : pre::ReductionAttr::get(context, pre::ReductionKind::Without),
        read);
  }

  std::string spellRead(const Way &way, Needs &needs) {
    auto [index, delay] = record(way.inputs[0]);
    if (!llvm::is_contained(needs.recordings, index))
      needs.recordings.push_back(index);
    needs.delay = std::max(needs.delay, delay);
    std::string selector =
        spellSelector(plan.recordings[index].name, *spellMatchers(way.slice));
    if (scope->kind != Scope::Group)
      return selector;
    // If the rule failed, its last samples would be read for five minutes.
    return selector + " and timestamp(" + selector + ") == time()";
  }

  std::pair<size_t, int64_t> record(NodeId id) {
    if (auto known = recordings.find(id); known != recordings.end())
      return known->second;
    const Way &way = ways.nodes[id];
    Needs needs;
    Expression expr = {spell(way.inputs[0], Phase::WarmUp, needs).text,
                       spell(way.inputs[0], Phase::Steady, needs).text};
    std::string name =
        names.take(way.value, scope->identity + "\n" + print(way.value)->text);
    plan.recordings.push_back({name, expr, needs.recordings});
    return recordings[id] = {plan.recordings.size() - 1, needs.delay};
  }

  std::string spellSum(const Way &way, Phase phase, Needs &needs) {
    const SummedWindow &window = *way.window;
    needs.delay = std::max(needs.delay, window.delay());
    size_t index = recordPanes(way.inputs[0]);
    PaneRule &rule = plan.panes[index];
    if (window.length > rule.longest) {
      rule.longest = window.length;
      rule.coverage = window.spellCoverage(rule.name);
    }
    return window.spellRead(
        rule.name, phase == Phase::WarmUp ? print(way.value)->text : "");
  }

  size_t recordPanes(NodeId id) {
    if (auto known = panes.find(id); known != panes.end())
      return known->second;
    const Way &way = ways.nodes[id];
    const SummedWindow &window = *way.window;
    PaneRule rule = {.width = finestPane, .step = window.step()};
    if (way.inputs.empty()) {
      rule.expr = window.spellFinest();
    } else {
      size_t finest = recordPanes(way.inputs[0]);
      rule.width = window.paneWidth;
      rule.expr = window.spellWider(plan.panes[finest].name);
    }
    rule.name = names.take(way.value, rule.expr,
                           "increments" + formatDuration(rule.width));
    plan.panes.push_back(std::move(rule));
    return panes[id] = plan.panes.size() - 1;
  }

  const Workload &workload;
  const Ways &ways;
  std::vector<NodeId> picked;
  Names names;
  const Scope *scope = nullptr;
  /// Where each rule is in the plan, and a recording's delay.
  DenseMap<NodeId, std::pair<size_t, int64_t>> recordings;
  DenseMap<NodeId, size_t> panes;
  Plan plan;
};

FailureOr<std::vector<NodeId>> solve(const solver::Graph &graph, Location at) {
  auto solution = solver::solve(graph, solver::Search::Optimal);
  if (!solution)
    return emitError(at, "cannot select a plan: ") << solution.error();
  return std::move(solution->picked);
}

/// Finds each scope's best plan without panes and with them, and then which of
/// the two to take. As one search, that choice would make the solver branch on
/// all the others.
FailureOr<Plan> search(const Workload &workload, bool withPanes) {
  Location at = ModuleOp(workload.written).getLoc();
  Ways ways = Ways::build(workload, withPanes);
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
  return PlanWriter(workload, ways, std::move(*picked)).write();
}
} // namespace

FailureOr<std::pair<Plan, Plan>>
Plan::choose(ModuleOp module, const RuleSet &rules, std::vector<Scope> scopes) {
  // Prometheus holds no summaries, so Pass 1 has nothing to offer it.
  OwningOpRef<ModuleOp> memo = module.clone();
  if (failed(applyRules(*memo, rules, {Stage::Pass2, Stage::Export})))
    return failure();
  Workload workload = {module, *memo, std::move(scopes)};
  FailureOr<Plan> exact = search(workload, /*withPanes=*/false);
  FailureOr<Plan> observed = search(workload, /*withPanes=*/true);
  if (failed(exact) || failed(observed))
    return failure();
  return std::pair(std::move(*exact), std::move(*observed));
}

} // namespace asap::prometheus
