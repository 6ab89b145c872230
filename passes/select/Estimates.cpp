#include "passes/select/Estimates.h"

#include "dialects/asap/TimeRange.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "dialects/pre/Served.h"
#include "passes/select/ColumnValues.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace mlir;

namespace asap {

using pre::ExprAttr, pre::ExprKind;

/// Facts follow a chain of this many recording rules. Rules may form a loop.
constexpr int maxRuleChain = 8;
/// Keeps costs finite however often a plan multiplies its rows.
constexpr double maxCount = 1e18;

constexpr double defaultRows = 1e6;
/// Relates a table's size to its rate when only one is known.
constexpr int64_t defaultHistory = msPerDay;

static StringRef nameOf(pre::SourceOp source) {
  return source ? source.getSymName() : "";
}

Estimates::Estimates(ModuleOp module) : sources(module), selectors(module) {
  ColumnValues columns(module);
  for (int sweep = 0; sweep < maxRuleChain; ++sweep) {
    assumed.clear();
    std::map<StringRef, Recorded> outputs;
    for (Operation &op : module.getOps()) {
      if (auto build = dyn_cast<BuildOpInterface>(op))
        countItems(build);
      if (auto computed = dyn_cast<OperatorOpInterface>(op)) {
        Estimate estimate =
            op.getNumOperands() > 0 ? of(op.getOperand(0)) : Estimate();
        computed.estimate(estimate, *this);
        columns.track(&op, estimate, *this);
        estimate.count = std::clamp(estimate.count, 1.0, maxCount);
        estimates[op.getResult(0)] = estimate;
      }
      auto query = dyn_cast<pre::QueryOp>(op);
      if (!query || !query.getInput() || !query.getEvery())
        continue;
      if (!pre::isRelation(query.getInput()))
        runsPerMs = std::max(runsPerMs, 1.0 / double(*query.getEvery()));
      if (query.getRecords()) {
        Recorded &output = outputs[*query.getRecords()];
        output.series += of(query.getInput()).count;
        output.samplesPerMs += of(query.getInput()).count / *query.getEvery();
      }
    }
    if (std::exchange(recorded, outputs) == outputs)
      break;
  }
}

double Estimates::distinct(pre::ColumnAttr label, pre::SourceOp source) {
  if (source)
    if (auto declared = pre::declaredDistinct(source, label.getName()))
      return *declared;
  // A recorded metric's size rests on its rule's assumptions, which are listed.
  if (!recorded.contains(nameOf(source)))
    assumed[nameOf(source)].labels.insert(label.getName());
  return pre::defaultDistinct;
}

double Estimates::selectivity(ExprAttr condition, pre::SourceOp source) {
  ArrayRef<ExprAttr> operands = condition.getOperands();
  // Even a label with one known value may be missing or different.
  auto complement = [](double share) {
    return share < 1 ? 1 - share : unknownShare;
  };
  if (pre::isParameter(condition))
    return selectivity(pre::boundCondition(condition), source);
  switch (condition.getKind()) {
  case ExprKind::And: {
    double share = 1;
    for (ExprAttr term : operands)
      share *= selectivity(term, source);
    return share;
  }
  case ExprKind::Not:
    return complement(selectivity(operands[0], source));
  case ExprKind::In:
  case ExprKind::Binary:
    if (pre::ColumnAttr label = operands[0].asColumn();
        label && (condition.getKind() == ExprKind::In ||
                  condition.getOperator() <= pre::BinaryOperator::Ne)) {
      double share =
          std::min(1.0, (operands.size() - 1) / distinct(label, source));
      bool excludes = condition.getKind() == ExprKind::Binary &&
                      condition.getOperator() == pre::BinaryOperator::Ne;
      return excludes ? complement(share) : share;
    }
    [[fallthrough]];
  default:
    assumed[nameOf(source)].patterns = true;
    return unknownShare;
  }
}

Estimate Estimates::ofTable(pre::SourceOp table) {
  Estimate estimate{.count = defaultRows, .source = table};
  if (FloatAttr rate = table.getRowsPerSecondAttr()) {
    estimate.rowsPerMs = rate.getValueAsDouble() / msPerSecond;
    estimate.count = estimate.rowsPerMs * defaultHistory;
  }
  if (table.getRows())
    estimate.count = *table.getRows();
  if (!table.getRowsPerSecondAttr()) {
    estimate.rowsPerMs = estimate.count / defaultHistory;
    if (!table.getRows())
      assumed[nameOf(table)].rows = true;
  }
  return estimate;
}

Estimate Estimates::ofScan(pre::ScanOp scan) {
  pre::SourceOp source;
  if (scan.getSource())
    source = sources.lookup<pre::SourceOp>(*scan.getSource());

  if (auto measured =
          scan->getAttrOfType<DenseF64ArrayAttr>(pre::measuredAttrName);
      measured && measured.size() == 2) {
    double series = measured[0];
    for (ExprAttr term : pre::conjunctsOf(scan.getPredicateAttr()))
      if (pre::readsParameter(term))
        series *= selectivity(term, source);
    series = std::max(series, 1.0);
    return {series, 1, series / measured[1], source};
  }

  Estimate estimate;
  if (scan.getTable()) {
    estimate = ofTable(source);
  } else {
    double series = pre::defaultSeries, interval = pre::defaultInterval;
    bool hasSeries = source && source.getSeries();
    bool hasInterval = source && source.getInterval();
    if (auto rule = recorded.find(nameOf(source)); rule != recorded.end()) {
      series = rule->second.series;
      interval = series / rule->second.samplesPerMs;
      // A server has no series of a rule that is not loaded yet.
      hasSeries = hasSeries && *source.getSeries() > 0;
    } else if (!hasSeries || !hasInterval) {
      assumed[nameOf(source)].series = !hasSeries;
      assumed[nameOf(source)].interval = !hasInterval;
    }
    series = hasSeries ? *source.getSeries() : series;
    interval = hasInterval ? *source.getInterval() : interval;
    if (std::optional<double> picked = selectors.pickedBy(scan))
      return {*picked, 1, *picked / interval, source};
    estimate = {series, 1, series / interval, source};
  }
  ExprAttr condition = scan.getPredicateAttr();
  // Without a rate, nothing tells how many rows a date has.
  if (scan.getTable() &&
      (scan.getType().getTime() || source.getRowsPerSecondAttr())) {
    TimeRange range = TimeRange::of(scan);
    if (std::optional<int64_t> length = range.typicalMs()) {
      double rows = rowsWithin(estimate, *length);
      estimate.count = source.getRows() ? std::min(estimate.count, rows) : rows;
    }
    condition = range.rest;
  }
  if (condition) {
    double share = std::max(selectivity(condition, source),
                            std::min(1.0, 1 / estimate.count));
    estimate.count *= share;
    estimate.rowsPerMs *= share;
    if (scan.getTable())
      estimate.readEach = 1 / share;
  }
  return estimate;
}

double Estimates::groups(const Estimate &input, pre::ReductionAttr reduction) {
  if (reduction.getKind() == pre::ReductionKind::PerEntity || input.count == 1)
    return input.count;
  double combinations = 1;
  for (pre::ColumnAttr key : reduction.getKeys())
    combinations *=
        key == input.bucket
            ? std::ceil(input.count / input.rowsPerMs / input.bucketMs)
        : input.values.contains(key) ? input.values.lookup(key)
                                     : distinct(key, input.source);
  return reduction.getKind() == pre::ReductionKind::By
             ? std::min(input.count, combinations)
             : std::max(1.0, input.count / combinations);
}

double Estimates::rowsWithin(const Estimate &table, int64_t ms) {
  if (pre::SourceOp source = table.source;
      source && !source.getRowsPerSecondAttr())
    assumed[nameOf(source)].rate = true;
  return double(ms) * table.rowsPerMs;
}

void Estimates::countItems(BuildOpInterface build) {
  UpdateAttr update = build.getUpdate();
  using enum pre::ReductionKind;
  if (!update.hasItem())
    return;
  Estimate rows = of(build->getOperand(0));
  bool isSeries = update.getItemIsSeries();
  double all = groups(rows, pre::ReductionAttr::get(build->getContext(),
                                                    isSeries ? Without : By,
                                                    update.getItem()));
  items[build] = isSeries ? all / groups(rows, build.getReduction()) : all;
}

std::optional<double> Estimates::itemsIn(Value state) const {
  auto found = items.find(buildOf(state));
  if (found == items.end())
    return std::nullopt;
  return std::max(1.0, std::min(found->second, of(state).rowsEach));
}

double Estimates::arrivalsPerMs(Value samples) const {
  return std::min(of(samples).rowsPerMs, of(samples).count * runsPerMs);
}

double Estimates::distinctValues(pre::AggregateOp aggregate,
                                 pre::MeasureAttr measure) const {
  const Estimate &input = of(aggregate.getInput());
  if (!input.source || measure.getArguments().size() != 1)
    return input.rows();
  pre::ColumnAttr column = measure.getArguments()[0].asColumn();
  auto declared = column ? pre::declaredDistinct(input.source, column.getName())
                         : std::nullopt;
  if (!declared)
    return input.rows();
  // Each row draws one of these at random.
  double possible = double(*declared) * std::max(1.0, of(aggregate).count);
  return -possible * std::expm1(-input.rows() / possible);
}

std::vector<std::string> Estimates::assumptions() const {
  std::vector<std::string> sentences;
  for (const auto &[name, missing] : assumed) {
    SmallVector<std::string> parts;
    if (missing.series)
      parts.push_back(llvm::formatv(
          "{0:N} series{1}", pre::defaultSeries,
          selectors.selectorsOf(name).size() > 1 ? " for each selector" : ""));
    if (missing.interval)
      parts.push_back("a sample every " + formatDuration(pre::defaultInterval));
    if (missing.rows)
      parts.push_back(llvm::formatv("{0:N} rows", int64_t(defaultRows)));
    if (missing.rate)
      parts.push_back("its rows span " + formatDuration(defaultHistory));
    if (!missing.labels.empty())
      parts.push_back(llvm::formatv("{0} values of {1}", pre::defaultDistinct,
                                    llvm::join(missing.labels, ", ")));
    if (missing.patterns)
      parts.push_back(llvm::formatv(
          "a pattern or a range keeps {0:P0} of the data", unknownShare));
    sentences.push_back(
        (name.empty() ? "a selector with no metric name" : name.str()) + ": " +
        llvm::join(parts, "; "));
  }
  return sentences;
}

} // namespace asap
