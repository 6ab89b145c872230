#include "passes/target/serve/ServeTarget.h"

#include "dialects/asap/Windows.h"
#include "passes/pass1/Pass1.h"
#include "passes/select/Predictions.h"
#include "passes/target/embedded/EmbeddedTarget.h"
#include "passes/target/prometheus/Printer.h"
#include "passes/target/prometheus/PrometheusTarget.h"
#include "passes/target/serve/Follows.h"
#include "passes/target/serve/UpstreamCosts.h"
#include "passes/target/serve/UpstreamFacts.h"
#include "rules/engine/Driver.h"
#include "rules/engine/OpGraphCache.h"

#include <numeric>

using namespace mlir;

namespace asap::serve {
namespace {

constexpr double defaultMemoryGb = 2 * stateShare;
/// The memory is set aside for the server, so its price only keeps a plan from
/// filling it for almost no gain.
constexpr double defaultMemoryGbSecond = 0.005;
/// A server is asked again, even for a dashboard that does not refresh itself.
constexpr int64_t defaultEvery = 5 * msPerMinute;

using Reason = std::optional<std::string>;
using Scans = llvm::SmallDenseSet<std::pair<Attribute, Attribute>, 2>;

void setDefaults(ModuleOp module) {
  Builder builder(module);
  pre::DeploymentOp deployment = *module.getOps<pre::DeploymentOp>().begin();
  if (!deployment.getMaxMemoryGbAttr())
    deployment.setMaxMemoryGbAttr(builder.getF64FloatAttr(defaultMemoryGb));
  if (!deployment.getMemoryGbSecondAttr())
    deployment.setMemoryGbSecondAttr(
        builder.getF64FloatAttr(defaultMemoryGbSecond));
  for (auto query : module.getOps<pre::QueryOp>())
    if (!query.getEvery())
      query.setEveryAttr(builder.getI64IntegerAttr(defaultEvery));
}

/// A request may give each selector of a query other matchers, so a candidate
/// must not rely on how one selector's series relate to another's.
void dropCandidatesOverOtherScans(ModuleOp memo) {
  DenseMap<Value, Scans> scansOf;
  for (Operation &op : memo.getOps()) {
    if (op.getNumResults() == 0)
      continue;
    Scans scans;
    auto choice = dyn_cast<ChoiceOp>(op);
    if (auto scan = dyn_cast<pre::ScanOp>(op))
      scans.insert({scan.getSourceAttr(), scan.getPredicateAttr()});
    for (Value input :
         op.getOperands().take_front(choice ? 1 : op.getNumOperands()))
      scans.insert_range(scansOf.at(input));
    scansOf[op.getResult(0)] = scans;
    if (!choice)
      continue;
    SmallVector<Value> candidates;
    SmallVector<Attribute> rules;
    for (auto [candidate, rule] :
         llvm::zip(choice.getCandidates(), choice.getRules()))
      if (scansOf.at(candidate) == scans) {
        candidates.push_back(candidate);
        rules.push_back(rule);
      }
    choice.getCandidatesMutable().assign(candidates);
    choice.setRulesAttr(ArrayAttr::get(memo.getContext(), rules));
  }
  IRRewriter rewriter(memo.getContext());
  OpGraphCache(memo).sortAndSweep(rewriter);
}

pre::ScanOp addFollowedScan(pre::ScanOp scan) {
  auto followed = cast<pre::ScanOp>(OpBuilder(scan).clone(*scan));
  followed.setPredicateAttr(pre::withoutParameters(scan.getPredicateAttr()));
  return followed;
}

/// Whether `value` can be spelled as PromQL once its variables have values.
bool canSpell(Value value) {
  Operation *op = asWritten(value).getDefiningOp();
  if (auto scan = dyn_cast<pre::ScanOp>(op))
    return followedSelectorOf(scan).has_value();
  std::vector<prometheus::Printed> inputs(op->getNumOperands());
  return prometheus::printOp(op, inputs) &&
         llvm::all_of(op->getOperands(), canSpell);
}

/// Whether a query reads `value` with nothing computed in between.
bool isWholeQuery(Value value) {
  return llvm::any_of(value.getUsers(), [](Operation *user) {
    return isa<pre::QueryOp>(user) || (isa<ChoiceOp, MaterializeOp>(user) &&
                                       isWholeQuery(user->getResult(0)));
  });
}

bool readsSampleTimes(Operation *op) {
  auto project = dyn_cast<pre::ProjectOp>(op);
  return project &&
         pre::anyPart(cast<pre::ExprAttr>(project.getExprs()[0]),
                      [](pre::ExprAttr part) {
                        return part.getKind() == pre::ExprKind::Call &&
                               part.getFunction() == "seconds";
                      });
}

Reason whyNotLocal(Operation *op) {
  if (auto range = dyn_cast<pre::TimeRangeOp>(op);
      range && range.getKind() == pre::RangeKind::Instant)
    return "an instant selector heeds stale markers, which the upstream's "
           "range selectors leave out";
  if (auto shift = dyn_cast<pre::TimeShiftOp>(op);
      shift && (shift.isPinned() || shift.getOffset().value_or(0) < 0))
    return "the server follows nothing under @ or a negative offset";
  if (isa<pre::InfoOp, pre::SeriesSampleOp>(op) || readsSampleTimes(op))
    return "only the upstream knows which series or samples this reads";
  if (auto panes = dyn_cast<PanesOp>(op);
      panes && (panes.getLength() || panes.getReduction().getKind() !=
                                         pre::ReductionKind::PerEntity))
    return "the server answers at any time and for any label, which needs "
           "tumbling panes of each series";
  if (auto window = dyn_cast<WindowMergeOp>(op)) {
    auto scan = window.getInput().getDefiningOp<pre::ScanOp>();
    if (!scan || pre::readsParameter(scan.getPredicateAttr()))
      return "the server keeps no panes under a dashboard variable";
  }
  if (auto stored = dyn_cast<MaterializeOp>(op)) {
    if (familyOf(stored) && stored.getTiming() == Timing::Query)
      return "the server builds state only as it follows samples";
    if (stored.getTiming() == Timing::Query && !stored.getKept())
      return "the server's requests come one at a time";
  }
  return std::nullopt;
}

class ServeTarget : public Target {
public:
  explicit ServeTarget(ModuleOp module) : upstream(UpstreamFacts::of(module)) {}

  LogicalResult offerCandidates(ModuleOp lowered,
                                const RuleSet &rules) const override {
    prometheus::rejectOtherLanguages(lowered);
    setDefaults(lowered);
    return failure(failed(runPass1(lowered, rules)) ||
                   failed(applyRules(lowered, rules, Stage::Pass2)) ||
                   failed(applyRules(lowered, rules,
                                     {Stage::Export, Stage::Materialize})) ||
                   failed(verifyOrFallBack(lowered)));
  }

  LogicalResult restrict(ModuleOp memo) const override {
    dropCandidatesOverOtherScans(memo);
    for (auto scan : llvm::to_vector(memo.getOps<pre::ScanOp>())) {
      if (const SelectorFacts *facts = factsOf(scan))
        scan->setAttr(pre::measuredAttrName,
                      DenseF64ArrayAttr::get(memo.getContext(),
                                             {facts->series, facts->interval}));
      // The scan that is followed in its place needs an estimate too.
      if (pre::readsParameter(scan.getPredicateAttr()))
        addFollowedScan(scan);
    }
    return success();
  }

  Reason whyRefusedIn(Operation *op, const Context &context) const override {
    if (context.phase == Context::Phase::Upstream)
      return std::nullopt;
    if (auto asked = dyn_cast<UpstreamOp>(op))
      return whyNotAsked(asked, context);
    if (auto scan = dyn_cast<pre::ScanOp>(op))
      return whyNotFollowed(scan);
    Reason why = whyNotLocal(op);
    return why ? why : runtime->whyRefused(op);
  }

  /// A dashboard aligns its range to the step. Other clients ask at any time.
  bool keepsSchedule(pre::QueryOp query) const override {
    return query.getRange().has_value();
  }
  bool answersAtAnyTime() const override { return true; }
  pre::ExprAttr storedCondition(pre::ExprAttr condition) const override {
    return pre::withoutParameters(condition);
  }

  double askingNs(Value asked, const Context &context,
                  const CostModel &costs) const override {
    // A graph's period also divides its cadence, so it may be under its step.
    const Grid &grid = context.grid;
    bool isGraph =
        grid.step && context.period == std::gcd(grid.every, grid.step);
    Steps steps{context.evaluations,
                double(isGraph ? grid.step : context.period)};
    // The unsettled steps are asked again, with one that is kept.
    if (isForKeptSteps(context))
      steps.count += double(upstream.lateness) / steps.step + 1;
    Value value = asked.getDefiningOp()->getOperand(0);
    bool isForwarded = isWholeQuery(asked) && !isForKeptSteps(context);
    return queryNs(value, steps, costs.estimates()) +
           (isForwarded ? 0 : readingNs(value, steps, costs.estimates()));
  }

  Usage following(Value scan, int64_t span,
                  const CostModel &costs) const override {
    // State that exists is free, so a plan near a tie does not flap.
    if (const SelectorFacts *facts = factsOf(scan.getDefiningOp<pre::ScanOp>());
        facts && span <= facts->heldSpan)
      return {};
    const Estimate &samples = costs.estimates().of(scan);
    // Each run reads what is new since the last, and what was unsettled then.
    double gap = samples.count / costs.estimates().arrivalsPerMs(scan);
    double nsPerMs =
        fetchNs(samples, gap + double(upstream.lateness)) / gap +
        fetchNs(samples, double(span)) / double(costs.deployment().horizon);
    return {.ingestCores = nsPerMs * 1e-6};
  }

  FailureOr<SearchSpace> buildSpace(ModuleOp memo, const CostModel &costs,
                                    SearchSpace::Contents contents) override {
    if (contents != SearchSpace::Baseline)
      return Target::buildSpace(memo, costs, contents);
    // The baseline is the upstream alone.
    SearchSpace space;
    for (auto query : memo.getOps<pre::QueryOp>()) {
      if (!query.getInput())
        continue;
      Context context = Context::of(query, int(space.roots.size()));
      double ns = queryNs(query.getInput(),
                          {context.evaluations, double(context.grid.step)},
                          costs.estimates());
      space.nodes.push_back({.context = context,
                             .usage = costs.atQuery(ns, context),
                             .runNs = ns});
      space.roots.emplace_back(
          query, space.graph.addAnd(
                     price(space.nodes.back().usage, costs.deployment())));
      space.graph.addRoot(space.roots.back().second);
    }
    return space;
  }

  QueryFaults extract(const SearchSpace &space,
                      const std::vector<solver::NodeId> &picked,
                      const CostModel &costs, ModuleOp memo) override {
    QueryFaults faults = Target::extract(space, picked, costs, memo);
    if (faults.empty())
      predictFollowedSizes(memo);
    return faults;
  }

private:
  void predictFollowedSizes(ModuleOp plan) const {
    std::vector<Follow> follows = followsOf(plan);
    auto scans = llvm::map_to_vector(follows, [](const Follow &follow) {
      return addFollowedScan(follow.scan);
    });
    CostModel costs(plan, *this);
    Builder builder(plan);
    for (auto [follow, scan] : llvm::zip_equal(follows, scans)) {
      Usage held = costs.retaining(scan, follow.span);
      follow.scan->setAttr(bytesAttrName, builder.getF64FloatAttr(
                                              held.rawBytes + held.diskBytes));
      follow.scan->setAttr(
          seriesAttrName,
          builder.getF64FloatAttr(costs.estimates().of(scan).count));
      scan.erase();
    }
  }

  /// Only kept steps make an op run for more than its own query here.
  static bool isForKeptSteps(const Context &context) {
    return context.query == Context::everyQuery;
  }

  const SelectorFacts *factsOf(pre::ScanOp scan) const {
    auto found = upstream.selectors.find(followedSelectorOf(scan).value_or(""));
    return found == upstream.selectors.end() ? nullptr : &found->second;
  }

  Reason whyNotFollowed(pre::ScanOp scan) const {
    if (!followedSelectorOf(scan))
      return "the server follows only selectors that name one metric";
    const SelectorFacts *facts = factsOf(scan);
    return facts && !facts->obstacle.empty() ? Reason(facts->obstacle)
                                             : std::nullopt;
  }

  Reason whyNotAsked(UpstreamOp asked, const Context &context) const {
    if (isForKeptSteps(context) && upstream.takesPushes)
      return "the upstream takes pushes, which could change its earlier steps "
             "unseen";
    // A whole query is sent in the client's own words.
    if (!isWholeQuery(asked) && !canSpell(asked.getInput()))
      return "this part cannot be sent as a query of its own";
    return std::nullopt;
  }

  UpstreamFacts upstream;
  std::unique_ptr<Target> runtime = createEmbeddedTarget();
};

} // namespace

std::unique_ptr<Target> createServeTarget(ModuleOp module) {
  return std::make_unique<ServeTarget>(module);
}

} // namespace asap::serve
