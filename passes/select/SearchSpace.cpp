#include "passes/select/SearchSpace.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/KeptWindow.h"
#include "dialects/asap/Windows.h"
#include "dialects/asap/accuracy/ReadChecks.h"
#include "dialects/pre/Expr.h"
#include "passes/select/Availability.h"
#include "passes/select/ForcedFamily.h"
#include "passes/select/WindowShapes.h"
#include "passes/target/Target.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace asap {
namespace {

using solver::NodeId;

constexpr size_t maxNodes = 5'000'000;
constexpr const char *needsRawData =
    "it needs raw data at query time, and the deployment has raw_data: false";

class SpaceBuilder {
public:
  SpaceBuilder(ModuleOp memo, const CostModel &costs,
               SearchSpace::Contents contents)
      : memo(memo), costs(costs), forced(memo), contents(contents),
        isBaseline(contents == SearchSpace::Baseline) {
    for (Operation &op : memo.getOps()) {
      if (auto scan = dyn_cast<pre::ScanOp>(op))
        scans[scan.getSourceAttr()].try_emplace(scan.getPredicateAttr(), scan);
      else if (auto query = dyn_cast<pre::QueryOp>(op))
        queries.push_back(query);
      else if (auto stored = dyn_cast<MaterializeOp>(op))
        hasDisk |= stored.getDisk();
    }
    const pre::Deployment &facts = costs.deployment();
    ingestionBeatsKeeping = facts.arrival != pre::Arrival::AtRest &&
                            facts.ingestCpuSecond <= facts.cpuSecond &&
                            llvm::none_of(queries, [](pre::QueryOp query) {
                              return query.getEvery() && !query.isPredictable();
                            });
  }

  FailureOr<SearchSpace> build() {
    std::vector<std::pair<pre::QueryOp, NodeId>> roots;
    for (pre::QueryOp query : queries)
      if (query.getInput())
        roots.emplace_back(
            query, rowsOf(query.getInput(), contextOf(query, roots.size())));
    // Expanding a node adds its children to the end.
    for (NodeId id = 0; id < space.nodes.size(); ++id) {
      if (space.nodes.size() > maxNodes)
        return emitError(memo.getLoc(),
                         "the workload is too large: its search has more than ")
               << maxNodes << " nodes";
      if (space.nodes[id].op)
        expand(space.nodes[id]);
    }
    linkTiers();
    markRewrites();
    price();

    std::vector<bool> feasible = solver::feasibleNodes(space.graph);
    for (auto [query, root] : roots) {
      if (!feasible[root]) {
        space.infeasible.emplace_back(query, whyInfeasible(query));
        continue;
      }
      space.roots.emplace_back(query, root);
      space.graph.addRoot(root);
    }
    return std::move(space);
  }

private:
  using Node = SearchSpace::Node;
  /// A cost that grows with the span of data, and that readers share.
  enum class TieredCost {
    Retention,
    Disk,
    Backfill,
    /// Filling a table of panes, which costs the same for any span.
    Statements,
    /// The CPU and the memory that a batch spends on one level of panes.
    Batch,
    BatchMemory
  };
  struct RetentionTiers {
    Context context;
    std::map<int64_t, NodeId> bySpan;
  };

  Context contextOf(pre::QueryOp query, int index) const {
    Context context = Context::of(query, index);
    if (!costs.target().keepsSchedule(query))
      context.period = 1;
    return context;
  }

  /// Why the target cannot run some op that can feed `value`.
  std::optional<std::string> whyRefusedUpstream(Value value) const {
    std::optional<std::string> why;
    llvm::SmallPtrSet<Operation *, 16> seen;
    visitInputsFirst(
        value.getDefiningOp(),
        [&](Operation *op) { return why || seen.contains(op); },
        [&](Operation *op) {
          seen.insert(op);
          if (!why)
            why = costs.target().whyRefused(op);
        });
    return why;
  }

  std::string whyInfeasible(pre::QueryOp query) const {
    return whyRefusedUpstream(query.getInput())
        .value_or(costs.deployment().rawData
                      ? "no candidate is both accurate enough and possible in "
                        "this deployment"
                      : needsRawData);
  }

  NodeId add(Node node) {
    space.nodes.push_back(std::move(node));
    return space.nodes.size() - 1;
  }

  NodeId impossible(StringRef why) {
    auto [entry, isNew] = impossibleNodes.try_emplace(why);
    if (isNew)
      space.refusals.try_emplace(entry->second = add({.isOr = true}), why);
    return entry->second;
  }

  unsigned idOf(const Context &context) {
    return contexts.try_emplace(context, contexts.size()).first->second;
  }

  NodeId nodeFor(Value value, const Context &context, int64_t span = 0,
                 double fetchNs = 0) {
    // What a store of panes holds is decided by those who read it. Finer panes
    // pass through either way.
    if (context.fillsPanes())
      value = asWritten(value);
    if (isBaseline)
      while (auto choice = value.getDefiningOp<ChoiceOp>())
        value = choice.getInput();
    if (context.fillsPanes() || !panesOf(value))
      span = 0;

    Operation *op = value.getDefiningOp();
    // The baseline is only a price, so it need not be possible.
    if (std::optional<std::string> why =
            costs.target().whyRefusedIn(op, context))
      return isBaseline ? nodeFor(op->getOperand(0), context)
                        : impossible(*why);
    if (auto why = whyUnavailable(op, context, costs.deployment());
        why && !isBaseline)
      return impossible(*why);
    if (auto stored = dyn_cast<MaterializeOp>(op);
        !isa<ChoiceOp>(op) && !(stored && stored.getDisk()))
      fetchNs = 0;
    auto [entry, isNew] =
        opNodes.try_emplace({op, idOf(context), span, std::llround(fetchNs)});
    if (isNew)
      entry->second = add({.op = op,
                           .context = context,
                           .span = span,
                           .isOr = isa<ChoiceOp>(op),
                           .fetchNs = fetchNs});
    return entry->second;
  }

  /// The node of an input whose rows are read, and not only summarized in
  /// panes.
  NodeId rowsOf(Value value, const Context &context, int64_t span = 0,
                double fetchNs = 0) {
    bool isTable = value.getDefiningOp<pre::ScanOp>() && pre::isRelation(value);
    return isTable && !isBaseline && !costs.deployment().rawData
               ? impossible(needsRawData)
               : nodeFor(value, context, span, fetchNs);
  }

  /// The `fetchNs` of an input.
  double fetchNsOf(OpOperand &input, const Context &context, int64_t span) {
    if (!hasDisk || context.fillsPanes() || !panesOf(input.get()))
      return 0;
    auto window = dyn_cast<WindowMergeOp>(input.getOwner());
    double ns = 0;
    for (const PaneGroup &group :
         window ? tilingOf(window, context).levels[input.getOperandNumber() - 1]
                : closedPanesOf(input.get(), span))
      ns += costs.diskNs(input.get(), group);
    return ns;
  }

  void expand(Node &node) {
    Operation *op = node.op;
    const Context &context = node.context;
    if (auto choice = dyn_cast<ChoiceOp>(op)) {
      SmallVector<Value> candidates = choice.getCandidates();
      llvm::erase_if(candidates, [&](Value candidate) {
        return !isAccurate(choice, candidate) ||
               isDominated(choice, candidate, context);
      });
      forced.narrow(choice, candidates);
      for (Value candidate : candidates)
        node.children.push_back(
            losesToIngestion(choice, candidate, context)
                ? impossible(
                      "never cheaper than storing the panes at ingestion")
                : nodeFor(candidate, context, node.span, node.fetchNs));
      return;
    }

    auto window = dyn_cast<WindowMergeOp>(op);
    int64_t span = window
                       ? context.reach + window.getOffset() + window.getLength()
                       : node.span;
    Context inner = context.beneath(op);
    for (OpOperand &input : op->getOpOperands()) {
      if (isa<RangeMergeOp>(op) && panesOf(input.get()))
        span = heldSpanOf(input);
      double fetchNs = fetchNsOf(input, inner, span);
      node.children.push_back(op->hasTrait<trait::MergesPanes>() ||
                                      isa<PanesOp>(op) || context.fillsPanes()
                                  ? nodeFor(input.get(), inner, span, fetchNs)
                                  : rowsOf(input.get(), inner, span, fetchNs));
    }
    if (context.fillsPanes()) {
      node.usage = costs.upkeep(op, context);
    } else if (isa<UpstreamOp>(op)) {
      node.runNs = costs.target().askingNs(op->getResult(0), context, costs);
      node.usage = costs.atQuery(node.runNs, context);
    } else if (auto kept = dyn_cast<MaterializeOp>(op);
               kept && keepsWindow(kept)) {
      addKeptWindow(node, inner);
    } else if (inner.fillsPanes()) {
      addStore(node, inner);
    } else {
      node.runNs = costs.runNs(op, context, span);
      node.usage = costs.atQuery(node.runNs, context);
      if (auto stored = dyn_cast<MaterializeOp>(op); stored && stored.getKept())
        node.children.push_back(keptSteps(stored.getInput(), inner));
      else
        node.usage += costs.footprint(op, context, span);
      if (int64_t horizon = window && costs.target().answersAtAnyTime()
                                ? span
                                : rawHorizon(op, context, span))
        node.children.push_back(rawSamples(op->getOperand(0), horizon));
      addSamplesForCheck(node);
    }
  }

  void addKeptWindow(Node &node, const Context &store) {
    auto kept = cast<MaterializeOp>(node.op);
    RelativeWindow window = *slidingWindowOf(kept);
    node.runNs = costs.slidingNs(kept, node.context);
    node.usage = costs.atQuery(node.runNs, node.context);
    node.children.push_back(keptSteps(asWritten(kept), store));
    // The samples that have left since the last run are read once more.
    node.children.push_back(
        rawSamples(window.scan, node.context.reach + node.context.grid.every +
                                    window.offset + window.length));
  }

  /// A read that is checked falls back on the raw samples of its whole window.
  void addSamplesForCheck(Node &node) {
    if (!costs.deployment().rawData ||
        checkOf(node.op, costs.guarantees()) == ReadCheck::None)
      return;
    for (Operation *source : windowsBeneath(node.op->getOperand(0))) {
      Value rows = source->getOperand(0);
      if (auto merge = dyn_cast<WindowMergeOp>(source))
        node.children.push_back(rawSamples(
            rows, node.context.reach + merge.getOffset() + merge.getLength()));
      else if (std::optional<RelativeWindow> window = relativeWindowOf(rows);
               window && window->offset >= 0)
        node.children.push_back(
            rawSamples(window->scan,
                       node.context.reach + window->offset + window->length));
    }
  }

  /// How much time a `level` of a range holds. One that never expires is
  /// priced for the history that its table has.
  int64_t heldSpanOf(OpOperand &level) const {
    int64_t span = retentionFor(cast<RangeMergeOp>(level.getOwner()),
                                level.getOperandNumber() - 1);
    return span < forever ? span
                          : spanOf(costs.estimates().of(
                                scanOf(finestPanesOf(level.get()))));
  }

  /// Adds what it takes to store panes for the reader of `node`.
  void addStore(Node &node, const Context &store) {
    auto stored = cast<MaterializeOp>(node.op);
    Value panes = asWritten(stored);
    PanesOp finest = finestPanesOf(panes);
    auto needTier = [&](TieredCost cost, Value value) {
      node.children.push_back(retentionTier(cost, value, node.span, store));
    };
    if (!pre::schemaOf(panes).isSeries())
      node.children.push_back(
          retentionTier(TieredCost::Statements, panes, 0, store));
    if (store.phase == Context::Phase::Batch) {
      needTier(TieredCost::BatchMemory, panes);
    } else {
      needTier(stored.getDisk() ? TieredCost::Disk : TieredCost::Retention,
               panes);
      needTier(TieredCost::Backfill, finest);
    }
    node.runNs = node.fetchNs * node.context.evaluations;
    node.usage = costs.atQuery(node.runNs, node.context);
    if (store.phase == Context::Phase::Ingestion)
      return;

    // The reader builds what is missing from raw data, and waits for that.
    int64_t missing = store.phase == Context::Phase::Kept
                          ? std::min(node.span, node.context.grid.every)
                          : node.span;
    node.children.push_back(rawSamples(finest.getInput(), missing));
    for (; panesOf(panes);
         panes = asWritten(panes.getDefiningOp()->getOperand(0))) {
      if (store.phase == Context::Phase::Batch) {
        needTier(TieredCost::Batch, panes);
        continue;
      }
      auto [wait, isNew] =
          waits.try_emplace({panes, missing, node.context.grid.every});
      if (isNew)
        wait->second = add(
            {.context = node.context, .runNs = costs.buildNs(panes, missing)});
      node.children.push_back(wait->second);
    }
  }

  NodeId keptSteps(Value value, const Context &context) {
    auto [entry, isNew] = steps.try_emplace({value, idOf(context)});
    if (isNew)
      entry->second =
          add({.usage = costs.keepingSteps(value, context), .isRewrite = true});
    return entry->second;
  }

  bool hasStore(ChoiceOp choice, const Context &context,
                function_ref<bool(MaterializeOp)> fits) {
    return llvm::any_of(choice.getCandidates(), [&](Value candidate) {
      auto stored = candidate.getDefiningOp<MaterializeOp>();
      return stored && fits(stored) &&
             !whyUnavailable(stored, context, costs.deployment());
    });
  }

  /// Rebuilding panes at each evaluation reads every row that building the
  /// window directly would, and merges them besides. Leaving the option in
  /// makes the solver branch, so it stays only where the panes cannot be
  /// stored.
  bool isDominated(ChoiceOp choice, Value candidate, const Context &context) {
    Operation *op = candidate.getDefiningOp();
    return buildsPanes(op) &&
           (whyUnavailable(op, context, costs.deployment()) ||
            (contents == SearchSpace::Cheapest &&
             hasStore(choice, context, [](MaterializeOp) { return true; })));
  }

  /// Keeping panes does the work of ingestion later, and needs raw data
  /// meanwhile.
  bool losesToIngestion(ChoiceOp choice, Value candidate,
                        const Context &context) {
    auto kept = candidate.getDefiningOp<MaterializeOp>();
    return contents == SearchSpace::Cheapest && ingestionBeatsKeeping && kept &&
           kept.getKept() && panesOf(kept) &&
           hasStore(choice, context, [&](MaterializeOp other) {
             return other.getTiming() == Timing::Ingestion &&
                    other.getDisk() == kept.getDisk();
           });
  }

  bool isAccurate(ChoiceOp choice, Value candidate) {
    if (!choice.getBudget())
      return true;
    auto verdict = costs.guarantees().judge(candidate, choice.getBudgetAttr());
    if (verdict.outcome == GuaranteeAnalysis::Verdict::Meets)
      return true;
    if (!readers)
      readers.emplace(memo);
    for (pre::QueryOp query : readers->of(choice))
      query.addNote(verdict.reason);
    return false;
  }

  /// How far back `op` reads raw samples, if at all.
  int64_t rawHorizon(Operation *op, const Context &context,
                     int64_t span) const {
    if (isa<PanesOp>(op))
      return span;
    if (auto window = dyn_cast<CounterWindowOp>(op))
      return context.reach + window.getOffset() + window.getLength();
    if (auto range = dyn_cast<RangeMergeOp>(op))
      return tilingOf(range, costs.estimates().of(range.getInput())).uncovered >
                     0
                 ? span
                 : 0;
    if (auto window = dyn_cast<WindowMergeOp>(op)) {
      if (!pre::isRelation(window.getInput()) &&
          window.getEnds() == pre::WindowEnds::Closed)
        return span;
      // An end may fall inside any bucket.
      if (formOf(window.getLevels()[0]) == WindowForm::Exponential)
        return window.getOmitsAttr() ? 0 : span;
      int64_t width = panesOf(window.getLevels()[0]).getWidth();
      Edges edges =
          edgesOf(context, window.getLength(), window.getOffset(), width);
      // A table's panes are closed on the left, so other ends leave an edge.
      if (edges.oldest > 0 || (pre::isRelation(window.getInput()) &&
                               window.getEnds() != pre::WindowEnds::LeftClosed))
        return span;
      return edges.newest > 0
                 ? span - std::max<int64_t>(0, window.getLength() - width)
                 : 0;
    }
    auto range = dyn_cast<pre::TimeRangeOp>(op);
    if (!range || pre::isRelation(range))
      return 0;
    Context shifted = context;
    for (Operation *input = range.getInput().getDefiningOp();
         isa<pre::TimeShiftOp>(input);
         input = input->getOperand(0).getDefiningOp())
      shifted = shifted.beneath(input);
    return shifted.reach + range.getLength();
  }

  NodeId retentionTier(TieredCost cost, Value value, int64_t span,
                       const Context &context = {}) {
    RetentionTiers &tiers = tieredCosts[{cost, value, idOf(context)}];
    tiers.context = context;
    auto [entry, isNew] = tiers.bySpan.try_emplace(span);
    if (isNew)
      entry->second = add({});
    return entry->second;
  }

  NodeId rawSamples(Value samples, int64_t horizon) {
    if (!isBaseline && !costs.deployment().rawData)
      return impossible(needsRawData);
    while (auto shift = samples.getDefiningOp<pre::TimeShiftOp>())
      samples = shift.getInput();
    auto scan = beneathProjection(samples).getDefiningOp<pre::ScanOp>();
    scan = scans[scan.getSourceAttr()]
                [costs.target().storedCondition(scan.getPredicateAttr())];

    auto [entry, isNew] = rawNodes.try_emplace({scan, horizon});
    if (!isNew)
      return entry->second;
    entry->second = retentionTier(TieredCost::Retention, scan, horizon);
    // Samples that are kept for a wider scan serve this one too.
    if (pre::ScanOp wider = widestAround(scan); wider != scan)
      entry->second =
          add({.isOr = true,
               .children = {entry->second, retentionTier(TieredCost::Retention,
                                                         wider, horizon)}});
    return entry->second;
  }

  /// Of the scans whose conditions are all among those of `scan`, the largest.
  pre::ScanOp widestAround(pre::ScanOp scan) {
    pre::ScanOp &widest = widestScans[scan];
    if (widest)
      return widest;
    widest = scan;
    pre::ExprAttr condition = scan.getPredicateAttr();
    for (auto [predicate, other] : scans[scan.getSourceAttr()])
      if (costs.estimates().of(other).count >=
              costs.estimates().of(widest).count &&
          pre::conjunctsOf(other.getPredicateAttr()).size() <
              pre::conjunctsOf(condition).size() &&
          hasMatchersOf(condition, other.getPredicateAttr()))
        widest = other;
    return widest;
  }

  Usage usageUpTo(TieredCost cost, Value value, const Context &context,
                  int64_t span) const {
    switch (cost) {
    case TieredCost::Retention: {
      Usage usage = costs.retaining(value, span);
      if (!panesOf(value))
        usage += costs.target().following(value, span, costs);
      return usage;
    }
    case TieredCost::Disk:
      return costs.onDisk(value, context, span);
    case TieredCost::Statements:
      return costs.storing(value, context);
    case TieredCost::Backfill:
      return costs.backfilling(value.getDefiningOp<PanesOp>(), context, span);
    case TieredCost::Batch:
      return costs.batching(value, context, span);
    case TieredCost::BatchMemory:
      return {.peakWorkBytes = costs.retaining(value, span).stateBytes};
    }
    llvm_unreachable("every cost returns");
  }

  void linkTiers() {
    for (auto &[key, tiers] : tieredCosts) {
      auto [cost, value, contextId] = key;
      Usage below;
      int64_t shorter = 0;
      std::optional<NodeId> previous;
      for (auto [span, id] : tiers.bySpan) {
        Usage total = usageUpTo(cost, value, tiers.context, span);
        space.nodes[id].usage = total - below;
        space.nodes[id].isRewrite = bool(panesOf(value));
        if (cost == TieredCost::Batch) {
          space.nodes[id].context = tiers.context;
          space.nodes[id].runNs = costs.buildNs(value, span - shorter);
        }
        shorter = span;
        if (previous)
          space.nodes[id].children.push_back(*previous);
        below = total;
        previous = id;
      }
    }
  }

  void markRewrites() {
    llvm::SetVector<Operation *> written(llvm::from_range, queries);
    for (size_t i = 0; i < written.size(); ++i)
      for (Value input : written[i]->getOperands().take_front(
               isa<ChoiceOp>(written[i]) ? 1 : written[i]->getNumOperands()))
        written.insert(input.getDefiningOp());
    for (Node &node : space.nodes)
      if (node.op)
        node.isRewrite = !written.contains(node.op);
  }

  void price() {
    space.graph.reserve(space.nodes.size());
    for (const Node &node : space.nodes) {
      if (node.isOr)
        space.graph.addOr();
      else
        space.graph.addAnd(asap::price(node.usage, costs.deployment()));
    }
    for (auto [id, node] : llvm::enumerate(space.nodes))
      for (NodeId child : node.children)
        space.graph.addEdge(id, child);
  }

  ModuleOp memo;
  const CostModel &costs;
  ForcedFamily forced;
  SearchSpace::Contents contents;
  bool isBaseline;
  std::vector<pre::QueryOp> queries;
  bool hasDisk = false, ingestionBeatsKeeping;
  SearchSpace space;

  std::optional<Readers> readers;
  /// One scan for each source and condition.
  DenseMap<Attribute, llvm::MapVector<Attribute, pre::ScanOp>> scans;
  DenseMap<pre::ScanOp, pre::ScanOp> widestScans;
  std::map<Context, unsigned> contexts;
  llvm::StringMap<NodeId> impossibleNodes;
  DenseMap<std::tuple<Operation *, unsigned, int64_t, long long>, NodeId>
      opNodes;
  DenseMap<std::pair<Operation *, int64_t>, NodeId> rawNodes;
  DenseMap<std::tuple<TieredCost, Value, unsigned>, RetentionTiers> tieredCosts;
  DenseMap<std::pair<Value, unsigned>, NodeId> steps;
  /// The wait for a stretch of kept panes, which costs nothing more. The cores
  /// that it needs at the peak depend on the reader's cadence.
  DenseMap<std::tuple<Value, int64_t, int64_t>, NodeId> waits;
};

} // namespace

FailureOr<SearchSpace> SearchSpace::build(ModuleOp memo, const CostModel &costs,
                                          Contents contents) {
  return SpaceBuilder(memo, costs, contents).build();
}

std::vector<NodeId>
SearchSpace::reached(const std::vector<NodeId> &picked) const {
  std::vector<bool> isReached = solver::reachedNodes(graph, picked);
  std::vector<NodeId> ids;
  for (NodeId id = 0; id < nodes.size(); ++id)
    if (isReached[id])
      ids.push_back(id);
  return ids;
}

std::vector<NodeId>
SearchSpace::opsInOrder(const std::vector<bool> &among) const {
  std::vector<NodeId> ids;
  for (NodeId id = 0; id < nodes.size(); ++id)
    if (among[id] && nodes[id].op)
      ids.push_back(id);
  llvm::sort(ids, [&](NodeId a, NodeId b) {
    return nodes[a].op == nodes[b].op
               ? a < b
               : nodes[a].op->isBeforeInBlock(nodes[b].op);
  });
  return ids;
}

} // namespace asap
