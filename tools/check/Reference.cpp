#include "tools/check/Reference.h"

#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/pre/Expr.h"
#include "dialects/support/Time.h"
#include "tools/check/Weights.h"
#include "tools/runtime/data/SeriesText.h"

#include <array>
#include <set>

using namespace mlir;

namespace asap::runtime {
namespace {
/// The shares of a guarantee at which a rank error is measured.
constexpr std::array<double, 3> rankShares = {0.25, 0.5, 1};

SmallVector<pre::QueryOp> queriesOf(ModuleOp module) {
  return llvm::to_vector(module.getOps<pre::QueryOp>());
}

tl::unexpected<std::string> cannotCheck(pre::QueryOp query, StringRef why) {
  return tl::unexpected(
      ("cannot check '" + query.getQueryName() + "': " + why).str());
}

/// Gives the query a root of its own whose q is `by` greater, within [0, 1].
LogicalResult shiftQuantile(pre::QueryOp query, double by) {
  Value input = query.getInput();
  SmallVector<pre::RelabelOp> relabels;
  while (input && input.getDefiningOp<pre::RelabelOp>())
    input =
        relabels.emplace_back(input.getDefiningOp<pre::RelabelOp>()).getInput();
  auto root = input ? input.getDefiningOp<pre::AggregateOp>() : nullptr;
  if (!root || root.getMeasure().getName() != "quantile")
    return failure();
  auto arguments = llvm::to_vector(root.getMeasure().getArguments());
  std::optional<double> q = arguments.back().asNumber();
  if (!q)
    return failure();
  // Outside [0, 1] the answer is an infinity, which has no neighbours.
  if (*q >= 0 && *q <= 1)
    q = std::clamp(*q + by, 0.0, 1.0);

  OpBuilder builder(query);
  arguments.back() = pre::makeNumber(builder.getContext(), *q);
  auto copy = cast<pre::AggregateOp>(builder.clone(*root));
  copy.setMeasuresAttr(builder.getArrayAttr(
      pre::MeasureAttr::get(builder.getContext(), "quantile", arguments)));
  Operation *last = copy;
  for (pre::RelabelOp relabel : llvm::reverse(relabels)) {
    Value rows = last->getResult(0);
    last = builder.clone(*relabel);
    last->setOperand(0, rows);
  }
  query.getInputMutable().assign(last->getResult(0));
  return success();
}

std::vector<Weighed> weightsOf(const Evaluation &evaluation,
                               const Grouping &grouping) {
  std::vector<Weighed> weights;
  weights.reserve(evaluation.elements.size());
  for (const auto &[labels, value, histogram] : evaluation.elements)
    if (!histogram)
      weights.push_back({formatSeries(*labels), value,
                         formatSeries(grouping.groupOf(*labels))});
  return weights;
}

/// The constants that a query's result is compared with, if the plan compares
/// estimates with nothing else.
std::vector<double> thresholdsOf(pre::QueryOp query) {
  std::vector<double> thresholds;
  Value rows = asWritten(query.getInput());
  while (auto filter = rows.getDefiningOp<pre::FilterOp>()) {
    pre::ExprAttr test = filter.getPredicate();
    if (test.getKind() != pre::ExprKind::Binary ||
        !test.getOperands()[0].asColumn() || !test.getOperands()[1].asNumber())
      return {};
    thresholds.push_back(*test.getOperands()[1].asNumber());
    rows = asWritten(filter.getInput());
  }
  bool comparesMore = anyUpstream(rows, [](Operation *op) {
    auto binary = dyn_cast<pre::BinaryOp>(op);
    auto aggregate = dyn_cast<pre::AggregateOp>(op);
    return (isa<pre::FilterOp>(op) ||
            (binary && isComparison(binary.getKind())) ||
            (aggregate && aggregate.getMeasure().picksRows())) &&
           !isExact(op->getResult(0));
  });
  return comparesMore ? std::vector<double>() : thresholds;
}

Comparison unmatched(const Evaluation &evaluation, const char *why) {
  return Comparison::mismatch("at " + formatUnixSeconds(evaluation.time) +
                                  ": " + why,
                              std::max<size_t>(evaluation.elements.size(), 1));
}

/// PromQL promises an order only where a sort or a top-k is the whole query.
SeriesOrder orderOf(pre::QueryOp query) {
  using enum SeriesOrder;
  Operation *root = query.getInput() && !query.getRange()
                        ? query.getInput().getDefiningOp()
                        : nullptr;
  if (auto sort = dyn_cast_if_present<pre::SortOp>(root);
      sort && !sort.getPartition() && !sort.getKeys().empty()) {
    auto key = cast<pre::SortKeyAttr>(sort.getKeys()[0]);
    if (key.getColumn().isLabel())
      return ByLabels;
    return key.getDescending() ? Descending : Ascending;
  }
  auto top = dyn_cast_if_present<pre::AggregateOp>(root);
  if (!top || pre::isRelation(top) || !top.getMeasure().picksRows() ||
      top.getReduction().getKind() != pre::ReductionKind::By ||
      !top.getReduction().getKeys().empty())
    return Any;
  return top.getMeasure().getName() == "topk" ? Descending : Ascending;
}

Guarantee toGuarantee(pre::AccuracyAttr accuracy) {
  if (!accuracy || accuracy.isExact())
    return {};
  return {metricOf(accuracy), accuracy.getError(), accuracy.getFailure(),
          accuracy.getTolerant()};
}
} // namespace

QueryCheck startCheck(pre::QueryOp planned) {
  return {toGuarantee(planned.getAccuracyAttr()),
          toGuarantee(planned.getGuaranteeAttr())};
}

tl::expected<Statistics, std::string>
Reference::run(ModuleOp module, const Observer &observer,
               std::vector<Results> &kept) const {
  kept.resize(queriesOf(module).size());
  auto keep = [&](const Evaluation &result) {
    kept[result.query].emplace(std::pair(result.runTime, result.time), result);
    if (observer.onEvaluation)
      observer.onEvaluation(result);
  };
  return replay(module, *source, schedule, {keep, observer.onProgress});
}

tl::expected<Reference, std::string>
Reference::record(ModuleOp written, const SampleSource &source,
                  const Schedule &schedule, const Observer &observer) {
  Reference reference(written, source, schedule);
  auto statistics = reference.run(written, observer, reference.results);
  if (!statistics)
    return tl::unexpected(statistics.error());
  reference.measured = *statistics;
  for (pre::QueryOp query : queriesOf(written))
    reference.orders.push_back(orderOf(query));
  return reference;
}

tl::expected<void, std::string>
Reference::recordShifted(Shift shift, const Observer &observer) {
  if (shifted.contains(shift))
    return {};
  OwningOpRef<ModuleOp> copy = written.clone();
  pre::QueryOp target = queriesOf(*copy)[shift.first];
  if (failed(shiftQuantile(target, shift.second)))
    return cannotCheck(target, "a rank error needs a quantile at a fixed q");
  return runOnly(shift.first, *copy, observer).map([&](Results kept) {
    shifted[shift] = std::move(kept);
  });
}

tl::expected<void, std::string>
Reference::recordUnranked(size_t query, const Observer &observer) {
  if (unranked.contains(query))
    return {};
  OwningOpRef<ModuleOp> copy = written.clone();
  pre::QueryOp target = queriesOf(*copy)[query];
  Value rows = target.getInput();
  while (auto sort = rows.getDefiningOp<pre::SortOp>())
    rows = sort.getInput();
  auto top = rows.getDefiningOp<pre::AggregateOp>();
  std::optional<double> k = top && top.getMeasure().getName() == "topk"
                                ? top.getMeasure().getArguments()[1].asNumber()
                                : std::nullopt;
  if (!k || !(*k >= 1))
    return cannotCheck(target, "an l1 or l2 error needs a topk at a fixed k");
  Grouping grouping{top.getReduction().getKind() != pre::ReductionKind::By};
  for (pre::ColumnAttr key : top.getReduction().getKeys())
    grouping.keys.push_back(key.getName().str());
  target.getInputMutable().assign(top.getInput());
  target.removeLimitAttr();
  return runOnly(query, *copy, observer).map([&](Results kept) {
    unranked[query] = {size_t(std::min(*k, 1e18)), grouping, std::move(kept)};
  });
}

tl::expected<Reference::Results, std::string>
Reference::runOnly(size_t query, ModuleOp copy,
                   const Observer &observer) const {
  // Rules stay, since the query may read what they write.
  for (auto [index, other] : llvm::enumerate(queriesOf(copy)))
    if (index != query && !other.getRecords() && !other.getAlert())
      other.getInputMutable().clear();
  std::vector<Results> kept;
  if (auto ran = run(copy, {nullptr, observer.onProgress}, kept); !ran)
    return tl::unexpected(ran.error());
  return std::move(kept[query]);
}

Comparison Reference::compareOne(const Evaluation &result,
                                 const Guarantee &guarantee) const {
  std::pair when(result.runTime, result.time);
  auto expected = results[result.query].find(when);
  if (expected == results[result.query].end())
    return unmatched(result, "only the plan evaluated the query");
  if (Comparison order =
          compareOrder(result, expected->second, orders[result.query]);
      order.misses > 0)
    return order;
  if (isShareOfNorm(guarantee.metric) &&
      result.kind == Evaluation::Kind::Vector &&
      expected->second.kind == result.kind) {
    const Unranked &all = unranked.at(result.query);
    Comparison found = compareTopK(
        weightsOf(result, all.grouping),
        weightsOf(all.results.at(when), all.grouping), all.k, guarantee);
    if (found.misses > 0)
      found.firstMiss.insert(0, "at " + formatUnixSeconds(result.time) + ": ");
    return found;
  }
  SmallVector<RankBounds> bounds;
  if (guarantee.metric == ErrorMetric::Rank) {
    for (double share : rankShares) {
      double error = share * guarantee.error;
      bounds.push_back({error, &shifted.at({result.query, -error}).at(when),
                        &shifted.at({result.query, error}).at(when)});
    }
  }
  return compare(result, expected->second, guarantee, bounds);
}

tl::expected<PlanCheck, std::string>
Reference::check(ModuleOp plan, const Observer &observer) {
  SmallVector<pre::QueryOp> queries = queriesOf(plan);
  if (queries.size() != results.size())
    return tl::unexpected<std::string>(
        "the plan and the workload have different queries");
  PlanCheck outcome;
  for (auto [index, query] : llvm::enumerate(queries)) {
    Guarantee &guarantee =
        outcome.queries.emplace_back(startCheck(query)).guarantee;
    if (guarantee.metric == ErrorMetric::Exact || !query.getInput() ||
        pre::isRelation(query.getInput()))
      continue;
    guarantee.thresholds = thresholdsOf(query);
    if (isShareOfNorm(guarantee.metric))
      if (auto done = recordUnranked(index, observer); !done)
        return tl::unexpected(done.error());
    if (guarantee.metric != ErrorMetric::Rank)
      continue;
    for (double share : rankShares)
      for (double error : {-guarantee.error, guarantee.error})
        if (auto done = recordShifted({index, share * error}, observer); !done)
          return tl::unexpected(done.error());
  }

  std::vector<std::set<std::pair<int64_t, int64_t>>> seen(queries.size());
  auto onEvaluation = [&](const Evaluation &result) {
    seen[result.query].emplace(result.runTime, result.time);
    QueryCheck &query = outcome.queries[result.query];
    query.add(compareOne(result, query.guarantee));
    if (observer.onEvaluation)
      observer.onEvaluation(result);
  };
  auto statistics =
      replay(plan, *source, schedule, {onEvaluation, observer.onProgress});
  if (!statistics)
    return tl::unexpected(statistics.error());
  outcome.statistics = *statistics;

  for (auto [index, query] : llvm::enumerate(queries))
    for (const auto &[when, expected] : results[index])
      if (!query.getRejected() && !seen[index].contains(when))
        outcome.queries[index].add(
            unmatched(expected, "the plan did not evaluate the query"));
  return outcome;
}

} // namespace asap::runtime
