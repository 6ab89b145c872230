#include "passes/select/Extract.h"

#include "passes/select/Predictions.h"
#include "passes/timing/AssignTiming.h"
#include "rules/engine/Outline.h"

using namespace mlir;

namespace asap {
namespace {

using solver::NodeId;

class Extractor {
public:
  Extractor(const SearchSpace &space, const std::vector<NodeId> &picked,
            const CostModel &costs, ModuleOp target)
      : space(space), picked(picked), costs(costs),
        builder(OpBuilder::atBlockEnd(target.getBody())),
        values(space.nodes.size()) {}

  /// The new value of each node that the plan reaches.
  std::vector<Value> run() {
    std::vector<NodeId> order =
        space.opsInOrder(solver::reachedNodes(space.graph, picked));

    for (NodeId id : order)
      if (auto choice = dyn_cast<ChoiceOp>(space.nodes[id].op))
        for (auto [candidate, rule] :
             llvm::zip(choice.getCandidates(), choice.getRules()))
          if (!cast<StringAttr>(rule).empty())
            rules.try_emplace(candidate.getDefiningOp(), rule);
    for (NodeId id : order)
      values[id] =
          space.nodes[id].isOr ? values[picked[id]] : copy(space.nodes[id]);
    for (NodeId id : llvm::reverse(order))
      passRuleDown(values[id].getDefiningOp());
    return std::move(values);
  }

private:
  Value copy(const SearchSpace::Node &node) {
    auto stored = dyn_cast<MaterializeOp>(node.op);
    if (!stored)
      return clone(node)->getResult(0);

    // All readers share one store, which lasts as long as the furthest needs.
    MaterializeOp &store =
        stores[{values[node.children[0]], stored.getKept(), stored.getDisk()}];
    if (!store) {
      store = cast<MaterializeOp>(clone(node));
      store.removeRetentionAttr();
    }
    if (stored.getTiming() == Timing::Query && !stored.getKept())
      return store;
    int64_t span = panesOf(stored) ? node.span : node.context.reach;
    if (span > store.getRetention().value_or(0)) {
      store.setRetentionAttr(
          builder.getI64IntegerAttr(std::min(span, maxDuration)));
      Usage held = panesOf(stored) ? costs.retaining(stored, span)
                                   : costs.keepingSteps(stored, node.context);
      store->setAttr(bytesAttrName, builder.getF64FloatAttr(held.stateBytes));
      store->setAttr(seriesAttrName, builder.getF64FloatAttr(
                                         costs.estimates().of(stored).count));
    }
    return store;
  }

  Operation *clone(const SearchSpace::Node &node) {
    Operation *op = builder.clone(*node.op);
    op->removeAttr(timingAttrName);
    for (OpOperand &operand : op->getOpOperands())
      operand.set(values[node.children[operand.getOperandNumber()]]);
    if (Attribute rule = rules.lookup(node.op))
      op->setAttr(ruleAttrName, rule);
    return op;
  }

  /// A rule offers one op, and builds the state beneath it as well.
  static void passRuleDown(Operation *op) {
    Attribute rule = op->getAttr(ruleAttrName);
    if (!rule || isa<MaterializeOp>(op))
      return;
    for (Value input : op->getOperands())
      if (auto build = input.getDefiningOp<SummaryAggOp>();
          build && !build->hasAttr(ruleAttrName))
        build->setAttr(ruleAttrName, rule);
  }

  const SearchSpace &space;
  const std::vector<NodeId> &picked;
  const CostModel &costs;
  OpBuilder builder;
  std::vector<Value> values;
  DenseMap<Operation *, Attribute> rules;
  /// By input, and whether they are kept and on disk.
  DenseMap<std::tuple<Value, unsigned, unsigned>, MaterializeOp> stores;
};

/// A metric whose rule is not planned has only what the data already holds.
void noteMissingRules(ModuleOp plan) {
  llvm::StringMap<pre::QueryOp> missing;
  for (auto rule : plan.getOps<pre::QueryOp>())
    if (rule.getRejected() && rule.getRecords())
      missing.try_emplace(*rule.getRecords(), rule);
  if (missing.empty())
    return;
  Readers readers(plan);
  for (auto scan : plan.getOps<pre::ScanOp>())
    if (pre::QueryOp rule = missing.lookup(scan.getSource().value_or("")))
      for (pre::QueryOp query : readers.of(scan))
        query.addNote(
            "the rule '" + rule.getQueryName() + "', which records " +
            *rule.getRecords() +
            ", is not planned, so something else must supply that metric");
}

} // namespace

LogicalResult extractPlan(const SearchSpace &space,
                          const std::vector<NodeId> &picked,
                          const CostModel &costs, ModuleOp target,
                          const IRMapping &mapping) {
  auto inTarget = [&](pre::QueryOp query) {
    return cast<pre::QueryOp>(mapping.lookupOrDefault(query.getOperation()));
  };
  std::vector<Value> values = Extractor(space, picked, costs, target).run();
  for (auto [query, root] : space.roots)
    inTarget(query).getInputMutable().assign(values[root]);
  for (const auto &[query, reason] : space.infeasible)
    inTarget(query).reject(reason);
  IRRewriter rewriter(target.getContext());
  Outline(target).sortAndSweep(rewriter);
  if (failed(assignTiming(target)))
    return failure();

  noteMissingRules(target);

  GuaranteeAnalysis accuracy(target);
  for (auto query : target.getOps<pre::QueryOp>()) {
    if (!query.getInput())
      continue;
    auto verdict = accuracy.judge(query.getInput(), query.getTarget());
    if (verdict.outcome != GuaranteeAnalysis::Verdict::Meets)
      return emitError(query.getLoc(), "'")
             << query.getQueryName()
             << "' would miss its target: " << verdict.reason;
    query.setGuaranteeAttr(
        accuracy.guaranteeOf(query.getInput(), query.getTarget()));
  }
  return success();
}

} // namespace asap
