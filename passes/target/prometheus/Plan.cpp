#include "passes/target/prometheus/Plan.h"

#include "passes/frontend/PromQLSpelling.h"
#include "passes/target/prometheus/Printer.h"
#include "passes/target/prometheus/Values.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap::prometheus {
namespace {

/// One series of a group's recording has this label, and holds the time at
/// which its rule ran. An empty result can then be told from a failure.
constexpr const char *ranLabel = "asap_ran";

/// The value of that label. A recording of a recording keeps the two apart.
StringRef ranValueOf(StringRef name) {
  return name.take_back(Names::hashDigits);
}

/// Spells the alternatives that the solver picked.
class PlanWriter {
public:
  PlanWriter(ModuleOp memo, const Choices &choices)
      : choices(choices), alternatives(choices.alternatives),
        names(memo, choices.workload.openSelectors) {}

  Plan write(const solver::Graph &graph) {
    for (auto [each, root] :
         llvm::zip_equal(choices.workload.scopes, alternatives.roots)) {
      scope = &each;
      for (NodeId id : alternatives.nodes[root.taken].inputs) {
        auto [query, written] = alternatives.written[plan.queries.size()];
        plan.queries.push_back({query, written, choices.ownSamples(id)});
        plan.writtenSamples += written;
        rewrite(query, id);
      }
    }
    std::vector<bool> reached = solver::reachedNodes(graph, choices.picked);
    for (auto [id, node] : llvm::enumerate(alternatives.nodes))
      if (reached[id]) {
        plan.samples += node.samples;
        plan.series += node.series;
      }
    // The alerts read one sample of each pane.
    for (const PaneRule &rule : plan.panes)
      plan.samples += double(rule.longest) / double(rule.width);
    plan.withoutPanes = alternatives.withoutPanes;
    plan.unrecorded = alternatives.unrecorded;
    return std::move(plan);
  }

private:
  /// What one expression turns out to read.
  struct Needs {
    std::vector<size_t> recordings;
    int64_t delay = 0;
  };

  const Alternative &pickedAt(NodeId id) const { return choices.pickedAt(id); }

  /// The outermost parts of a query that are not computed as written.
  void findReplaced(NodeId id, std::vector<NodeId> &found) const {
    const Alternative &node = pickedAt(id);
    if (node.kind != Alternative::Compute ||
        node.value != alternatives.nodes[id].value)
      return found.push_back(id);
    for (NodeId input : node.inputs)
      findReplaced(input, found);
  }

  void rewrite(pre::QueryOp query, NodeId root) {
    std::vector<NodeId> replaced;
    findReplaced(root, replaced);
    if (replaced.empty())
      return;
    llvm::sort(replaced, [&](NodeId a, NodeId b) {
      return alternatives.nodes[a].span->begin <
             alternatives.nodes[b].span->begin;
    });

    if (scope->kind == Scope::Panels)
      panelGroup = findPanelGroup(root);
    isGraph = query.getRange().has_value();
    Rewrite result = {query, scope->kind};
    size_t known = plan.recordings.size();
    Needs needs;
    auto splice = [&](Phase phase) {
      StringRef written = *query.getText();
      std::string text;
      size_t copied = 0;
      for (NodeId id : replaced) {
        const Span &span = *alternatives.nodes[id].span;
        text += written.slice(copied, span.begin);
        // It needs no parentheses, but may start a word.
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

  /// Groups run at different times, so all that one panel reads must be in one.
  /// This is the one with room that already has the most of it.
  size_t findPanelGroup(NodeId root) {
    auto needed = choices.recordingsBeneath(root);
    size_t best = panelGroupSizes.size(), fewest = needed.size() + 1;
    for (auto [group, size] : llvm::enumerate(panelGroupSizes)) {
      size_t missing = 0;
      for (NodeId id : llvm::make_first_range(needed))
        missing += recordings.contains({id, group}) ? 0 : 1;
      if (size + missing <= maxRulesInGroup && missing < fewest)
        std::tie(best, fewest) = std::pair(group, missing);
    }
    if (best == panelGroupSizes.size())
      panelGroupSizes.push_back(0);
    return best;
  }

  /// `reader` is the aggregate of it, if there is one.
  Printed spell(NodeId id, Phase phase, Needs &needs,
                pre::AggregateOp reader = {}) {
    const Alternative &node = pickedAt(id);
    if (node.kind == Alternative::Read)
      return {spellRead(node, needs, reader)};
    if (node.kind == Alternative::Sum)
      return {spellSum(node, phase, needs)};
    SmallVector<Printed> inputs;
    for (NodeId input : node.inputs)
      inputs.push_back(spell(input, phase, needs,
                             node.value.getDefiningOp<pre::AggregateOp>()));
    return *printOp(node.value.getDefiningOp(), inputs);
  }

  std::string spellRead(const Alternative &node, Needs &needs,
                        pre::AggregateOp reader) {
    auto [index, delay] = record(node.inputs[0]);
    if (!llvm::is_contained(needs.recordings, index))
      needs.recordings.push_back(index);
    needs.delay = std::max(needs.delay, delay);
    StringRef name = plan.recordings[index].name;
    std::vector<std::string> slice = *spellMatchers(node.slice);
    if (const auto &partial = pickedAt(node.inputs[0]).partial)
      return reader && partial->isMergedBy(reader)
                 ? partial->spellPartials(name, slice, isGraph)
                 : partial->spellMerge(name, slice, isGraph);

    // If the recording failed, so would the rule as written. And after a
    // restart, a series that has ended would be read for five minutes.
    slice.push_back(spellMatcher(ranLabel, "!=", ranValueOf(name)));
    std::string selector = spellSelector(name, slice);
    std::string fresh = spellFailingUnless(
        selector + " and timestamp(" + selector + ") == time()",
        spellSelector(name, spellMatcher(ranLabel, "=", ranValueOf(name))) +
            " == time()",
        "the recording failed");
    // A recording has a name, where the value had none. An aggregator that
    // makes its own series drops it. Otherwise a sum of each one series does.
    bool dropsName = reader && !reader.getMeasure().picksRows() &&
                     reader.getReduction().getKind() == pre::ReductionKind::By;
    return dropsName ? fresh
                     : spellAggregation("sum", labelsOf(node.value), fresh);
  }

  std::pair<size_t, int64_t> record(NodeId id) {
    const Alternative &node = alternatives.nodes[id];
    std::pair key(id, node.partial ? panelGroup : 0);
    if (auto known = recordings.find(key); known != recordings.end())
      return known->second;
    Needs needs;
    plan.recordings.push_back(node.partial ? recordForPanels(id)
                                           : recordInGroup(node, needs));
    return recordings[key] = {plan.recordings.size() - 1, needs.delay};
  }

  Recording recordInGroup(const Alternative &node, Needs &needs) {
    std::string name = names.take(node.metric, scope->identity + "\n" +
                                                   print(node.value)->text);
    auto spellIn = [&](Phase phase) {
      return spell(node.inputs[0], phase, needs).text + " or " +
             spellWithLabel("vector(time())", ranLabel, ranValueOf(name));
    };
    Expression expr = {spellIn(Phase::WarmUp), spellIn(Phase::Steady)};
    return {name, expr, needs.recordings};
  }

  Recording recordForPanels(NodeId id) {
    const Alternative &node = alternatives.nodes[id];
    // The solver counted one copy, and each further group has its own.
    if (!recordedForPanels.insert(id).second) {
      plan.samples += choices.ownSamples(id);
      plan.series += node.series;
    }
    ++panelGroupSizes[panelGroup];
    std::string expr = node.partial->spellRecording();
    return {.name = names.take(node.metric, scope->identity + "\n" + expr),
            .expr = {expr, expr},
            .panelGroup = panelGroup};
  }

  std::string spellSum(const Alternative &node, Phase phase, Needs &needs) {
    const SummedWindow &window = *node.window;
    needs.delay = std::max(needs.delay, window.delay());
    size_t index = recordPanes(node.inputs[0]);
    PaneRule &rule = plan.panes[index];
    if (window.length > rule.longest) {
      rule.longest = window.length;
      rule.coverage = window.spellCoverage(rule.name);
      rule.warmedUp = window.spellWarmedUp(rule.name);
    }
    return window.spellRead(rule.name, isGraph,
                            phase == Phase::WarmUp ? print(node.value)->text
                                                   : "");
  }

  size_t recordPanes(NodeId id) {
    if (auto known = panes.find(id); known != panes.end())
      return known->second;
    const Alternative &node = alternatives.nodes[id];
    const SummedWindow &window = *node.window;
    PaneRule rule = {.width = finestPane,
                     .step = window.step(),
                     .finest = plan.panes.size()};
    if (node.inputs.empty()) {
      rule.expr = window.spellFinest();
    } else {
      rule.finest = recordPanes(node.inputs[0]);
      rule.width = window.paneWidth;
      rule.expr = window.spellWider(plan.panes[rule.finest].name);
    }
    rule.backfill = window.spellBackfill(rule.width);
    rule.name = names.take(node.metric, rule.expr);
    plan.panes.push_back(std::move(rule));
    return panes[id] = plan.panes.size() - 1;
  }

  const Choices &choices;
  const Alternatives &alternatives;
  Names names;
  const Scope *scope = nullptr;
  /// Where each rule is in the plan. A recording also has its delay, and is
  /// found by its node and its panel group.
  DenseMap<std::pair<NodeId, size_t>, std::pair<size_t, int64_t>> recordings;
  DenseMap<NodeId, size_t> panes;
  DenseSet<NodeId> recordedForPanels;
  std::vector<size_t> panelGroupSizes;
  /// Of the panel that is being rewritten.
  size_t panelGroup = 0;
  bool isGraph = false;
  Plan plan;
};
} // namespace

Plan Plan::spell(ModuleOp memo, const Choices &choices,
                 const solver::Graph &graph) {
  return PlanWriter(memo, choices).write(graph);
}

} // namespace asap::prometheus
