#include "passes/pass1/Budgets.h"

#include "dialects/catalog/Measures.h"
#include "dialects/pre/AlertMetrics.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace asap {
namespace {

using pre::AccuracyAttr, pre::AggregateOp, pre::MeasureAttr;
using Estimated = GuaranteeAnalysis::Estimated;

/// The ops at and beneath `root`, inputs first.
llvm::SetVector<Operation *> opsOf(Operation *root) {
  llvm::SetVector<Operation *> ops;
  visitInputsFirst(
      root, [&](Operation *op) { return ops.contains(op); },
      [&](Operation *op) { ops.insert(op); });
  return ops;
}

/// Splits one query's target among the aggregates that could be estimates.
class Split {
public:
  Split(pre::QueryOp query, const GuaranteeAnalysis &accuracy)
      : query(query), target(query.getTarget()), accuracy(accuracy) {
    // Small exact state answers a sum or a mean, so those get a share only when
    // nothing else could use it.
    chooseAggregates(/*withTotals=*/false);
    if (chosen.empty())
      chooseAggregates(/*withTotals=*/true);
  }

  bool isEmpty() const { return chosen.empty(); }

  /// The one statistic that could be estimated, or empty if there are several.
  StringRef onlyStatistic() const {
    return chosen.size() == 1 && chosen.front().second.size() == 1
               ? chosen.front().second[0].statistic
               : "";
  }

  void addBudgets(Budgets &budgets) {
    ErrorMetric metric = metricOf(target);
    if (Derived whole = composeAt(metric, smallest).worst(); !whole)
      return query.addNote(whole.error());

    double error = largestError(metric);
    Uncertainty whole = composeAt(metric, error);
    bool wholeResult = target.getScope() == pre::Scope::Result;
    double values = 0;
    for (auto &[op, reliance] : whole.sources)
      values += std::isinf(reliance.count(wholeResult))
                    ? 0
                    : reliance.count(wholeResult);
    for (auto &[op, reliance] : whole.sources) {
      double failure = target.getFailure() / values * chosen[op].size();
      if (std::isinf(reliance.count(wholeResult))) {
        failure = 0;
        query.addNote("a summary that may fail for each value needs a bound on "
                      "how many there "
                      "are: declare the source's max_distinct");
      }
      budgets[op] = AccuracyAttr::get(query.getContext(), metric, error,
                                      failure, pre::Scope::Value,
                                      target.getEvidence(), /*tolerant=*/false);
    }
  }

private:
  static constexpr double smallest = 1e-12;

  /// The statistic that an estimate of `measure` would read.
  static StringRef statisticFor(AggregateOp aggregate, MeasureAttr measure) {
    auto inner = aggregate.getInput().getDefiningOp<AggregateOp>();
    bool countsGroups =
        measure.getName() == "count" && inner &&
        inner.getReduction().getKind() != pre::ReductionKind::PerEntity;
    return countsGroups ? "cardinality" : measure.getName();
  }

  static bool isTotal(StringRef statistic) {
    return catalog::measure(statistic).is(catalog::Measure::IsTotal);
  }

  bool hasEstimate(StringRef statistic) const {
    return llvm::any_of(
        familiesOf(target.getContext()).families(), [&](const Family *family) {
          return !family->isExact() &&
                 (family->answers(statistic) ||
                  (isTotal(statistic) && family->answers("frequency")));
        });
  }

  SmallVector<Estimated, 1> estimable(AggregateOp aggregate,
                                      bool withTotals) const {
    SmallVector<Estimated, 1> columns;
    for (auto measure : aggregate.getMeasures().getAsRange<MeasureAttr>()) {
      StringRef statistic = statisticFor(aggregate, measure);
      if (!hasEstimate(statistic) || (isTotal(statistic) && !withTotals))
        continue;
      pre::ColumnAttr read = measure.getArguments().empty()
                                 ? nullptr
                                 : measure.getArguments()[0].asColumn();
      columns.push_back({statistic, read,
                         pre::isRelation(aggregate) && !measure.picksRows()
                             ? measure.getOutput()
                             : read});
    }
    return columns;
  }

  /// The outermost aggregates that have an estimate, so that none reads
  /// another.
  void chooseAggregates(bool withTotals) {
    llvm::SetVector<Operation *> reached;
    reached.insert(query.getInput().getDefiningOp());
    for (size_t i = 0; i < reached.size(); ++i) {
      Operation *op = reached[i];
      auto aggregate = dyn_cast<AggregateOp>(op);
      auto columns = aggregate ? estimable(aggregate, withTotals)
                               : SmallVector<Estimated, 1>();
      if (!columns.empty() && !ranksEstimates(aggregate))
        chosen[op] = columns;
      else if (!isa<ChoiceOp>(op))
        for (Value input : op->getOperands())
          reached.insert(input.getDefiningOp());
    }
  }

  /// A top-k of quantiles is no heavy hitter, but the quantiles can be
  /// estimates.
  bool ranksEstimates(AggregateOp aggregate) const {
    return aggregate.getMeasure().picksRows() &&
           llvm::any_of(
               opsOf(aggregate.getInput().getDefiningOp()), [&](Operation *op) {
                 auto inner = dyn_cast<AggregateOp>(op);
                 return inner &&
                        !estimable(inner, /*withTotals=*/false).empty();
               });
  }

  Uncertainty composeAt(ErrorMetric metric, double error) {
    return compose(query.getInput(), target.getTolerant(),
                   [&](Operation *op) -> std::optional<Uncertainty> {
                     auto *found = chosen.find(op);
                     if (found == chosen.end())
                       return std::nullopt;
                     for (Estimated &column : found->second)
                       std::tie(column.metric, column.error) =
                           std::pair(metric, error);
                     return accuracy.estimating(op, found->second);
                   });
  }

  /// The target's own error if that does, or else nearly the most that does.
  double largestError(ErrorMetric metric) {
    auto meets = [&](double error) {
      Derived whole = composeAt(metric, error).worst();
      return whole && whole->error <= target.getError();
    };
    double low = 0, high = target.getError();
    if (meets(high))
      return high;
    for (int step = 0; step < 60; ++step)
      (meets((low + high) / 2) ? low : high) = (low + high) / 2;
    // Two digits make sizes that other queries are likely to share.
    double scale = low > 0 ? std::pow(10, 1 - std::floor(std::log10(low))) : 1;
    return std::floor(low * scale) / scale;
  }

  pre::QueryOp query;
  AccuracyAttr target;
  const GuaranteeAnalysis &accuracy;
  llvm::MapVector<Operation *, SmallVector<Estimated, 1>> chosen;
};

/// Gives `query` ops that no other query reads, so that those keep their
/// accuracy.
void unshare(pre::QueryOp query) {
  llvm::SetVector<Operation *> ops = opsOf(query);
  if (llvm::all_of(ops, [&](Operation *op) {
        return llvm::all_of(op->getUsers(), [&](Operation *user) {
          return ops.contains(user);
        });
      }))
    return;
  OpBuilder builder(query);
  IRMapping copies;
  for (Operation *op : ops.getArrayRef().drop_back())
    builder.clone(*op, copies);
  query.getInputMutable().assign(copies.lookup(query.getInput()));
}

} // namespace

Budgets pushBudgets(ModuleOp module) {
  llvm::StringSet<> scanned;
  for (auto scan : module.getOps<pre::ScanOp>())
    scanned.insert(scan.getSource().value_or(""));

  GuaranteeAnalysis accuracy(module);
  Budgets budgets;
  for (auto query : module.getOps<pre::QueryOp>()) {
    if (!query.getInput() || query.getTarget().isExact() ||
        Split(query, accuracy).isEmpty())
      continue;
    // A scan with no source reads every metric.
    auto isRead = [&](StringRef metric) {
      return scanned.contains("") || scanned.contains(metric);
    };
    if (query.getRecords() && isRead(*query.getRecords())) {
      query.addNote("other queries read the metric that it records, and would "
                    "inherit its error");
      continue;
    }
    if (query.getAlert() && llvm::any_of(pre::alertMetrics, isRead)) {
      query.addNote("other queries may read its state in ALERTS, and would "
                    "inherit its error");
      continue;
    }
    unshare(query);
    Split(query, accuracy).addBudgets(budgets);
  }
  return budgets;
}

SmallVector<ErrorMetric> weakerMetricsFor(pre::QueryOp query,
                                          const GuaranteeAnalysis &accuracy) {
  if (!query.getInput() || query.getTarget().getMetric())
    return {};
  StringRef name = Split(query, accuracy).onlyStatistic();
  llvm::SmallSetVector<ErrorMetric, 2> metrics;
  for (const Family *family : familiesOf(query.getContext()).families())
    if (const Family::Statistic *statistic = family->findStatistic(name);
        statistic && statistic->metric != ErrorMetric::Exact &&
        statistic->metric != ErrorMetric::Relative)
      metrics.insert(statistic->metric);
  return SmallVector<ErrorMetric>(metrics.getArrayRef());
}

} // namespace asap
