#include "passes/select/Extract.h"

#include "dialects/asap/KeptWindow.h"
#include "dialects/asap/TimeRange.h"
#include "passes/select/Predictions.h"
#include "passes/timing/AssignTiming.h"
#include "rules/engine/OpGraphCache.h"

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
    if (!stored) {
      Operation *op = clone(node);
      if (auto range = dyn_cast<RangeMergeOp>(op))
        keepLevelsOf(range);
      return op->getResult(0);
    }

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
    if (keepsWindow(stored)) {
      recordSize(store, stored, costs.keepingSteps(stored, node.context));
    } else if (span > store.getRetention().value_or(0)) {
      store.setRetentionAttr(
          builder.getI64IntegerAttr(std::min(span, maxDuration)));
      recordSize(store, stored,
                 panesOf(stored) ? costs.retaining(stored, span)
                                 : costs.keepingSteps(stored, node.context));
    }
    return store;
  }

  void recordSize(MaterializeOp store, Value inMemo, const Usage &held) {
    store->setAttr(bytesAttrName, builder.getF64FloatAttr(held.stateBytes));
    store->setAttr(seriesAttrName,
                   builder.getF64FloatAttr(costs.estimates().of(inMemo).count));
  }

  /// A level that never expires was priced for a shorter time.
  static void keepLevelsOf(RangeMergeOp range) {
    for (auto [index, level] : llvm::enumerate(range.getLevels()))
      if (auto store = level.getDefiningOp<MaterializeOp>();
          store && store.getRetention() &&
          retentionFor(range, index) == forever)
        store.setRetentionAttr(Builder(store).getI64IntegerAttr(forever));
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

/// Verifies and times the ops of a plan. The first to fail is a fault of each
/// query that reads it.
QueryFaults checkOps(ArrayRef<Operation *> ops,
                     ArrayRef<pre::QueryOp> queries) {
  QueryFaults faults;
  if (ops.empty())
    return faults;
  Operation *culprit = nullptr;
  std::optional<std::string> error = captureError(ops[0]->getContext(), [&] {
    const auto *invalid = llvm::find_if(ops, [](Operation *op) {
      return failed(op->getName().verifyInvariants(op));
    });
    culprit = invalid != ops.end() ? *invalid : assignTiming(ops);
    return success(!culprit);
  });
  for (pre::QueryOp query : queries)
    if (error && anyUpstream(query.getInput(),
                             [&](Operation *op) { return op == culprit; }))
      faults.push_back({query, "has an invalid plan: " + *error});
  return faults;
}

QueryFaults checkTargets(const GuaranteeAnalysis &accuracy,
                         ArrayRef<pre::QueryOp> queries) {
  QueryFaults faults;
  for (pre::QueryOp query : queries)
    if (auto verdict = accuracy.judge(query.getInput(), query.getTarget());
        verdict.outcome != GuaranteeAnalysis::Verdict::Meets)
      faults.push_back({query, "would miss its target: " + verdict.reason});
  return faults;
}

} // namespace

QueryFaults extractPlan(const SearchSpace &space,
                        const std::vector<NodeId> &picked,
                        const CostModel &costs, ModuleOp target,
                        const IRMapping &mapping) {
  auto inTarget = [&](pre::QueryOp query) {
    return cast<pre::QueryOp>(mapping.lookupOrDefault(query.getOperation()));
  };
  Operation *lastOfMemo = &target.getBody()->back();
  std::vector<Value> values = Extractor(space, picked, costs, target).run();
  std::vector<Operation *> ops;
  for (Operation *op = lastOfMemo; (op = op->getNextNode());)
    ops.push_back(op);

  std::vector<pre::QueryOp> queries;
  std::vector<Value> inMemo;
  for (auto [query, root] : space.roots) {
    inMemo.push_back(queries.emplace_back(inTarget(query)).getInput());
    queries.back().getInputMutable().assign(values[root]);
  }
  for (const auto &[query, reason] : space.infeasible)
    inTarget(query).reject(reason);

  GuaranteeAnalysis accuracy(target);
  QueryFaults faults = checkOps(ops, queries);
  if (faults.empty())
    faults = checkTargets(accuracy, queries);
  for (auto [query, input] : llvm::zip(queries, inMemo)) {
    if (faults.empty())
      query.setGuaranteeAttr(
          accuracy.guaranteeOf(query.getInput(), query.getTarget()));
    else
      query.getInputMutable().assign(input);
  }
  IRRewriter rewriter(target.getContext());
  OpGraphCache(target).sortAndSweep(rewriter);
  noteMissingRules(target);
  return faults;
}

} // namespace asap
