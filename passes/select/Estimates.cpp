#include "passes/select/Estimates.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "dialects/pre/Parameters.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace mlir;

namespace asap {

using pre::ExprAttr, pre::ExprKind;

/// The share of series that meet a pattern, or any condition that names no
/// values.
constexpr double unknownShare = 0.5;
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

Estimates::Estimates(ModuleOp module) : sources(module) {
  for (int sweep = 0; sweep < maxRuleChain; ++sweep) {
    assumed.clear();
    std::map<StringRef, Recorded> outputs;
    for (Operation &op : module.getOps()) {
      if (op.getNumResults() == 1) {
        Estimate estimate = derive(&op);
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
    estimate = {series, 1, series / interval, source};
  }
  ExprAttr condition = scan.getPredicateAttr();
  if (std::optional<FixedRange> range = fixedRangeOf(scan)) {
    double rows = double(range->lengthMs()) * estimate.rowsPerMs;
    estimate.count = source.getRows() ? std::min(estimate.count, rows) : rows;
    if (!source.getRowsPerSecondAttr())
      assumed[nameOf(source)].rate = true;
    condition = range->rest;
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
            : distinct(key, input.source);
  return reduction.getKind() == pre::ReductionKind::By
             ? std::min(input.count, combinations)
             : std::max(1.0, input.count / combinations);
}

void Estimates::countItems(Operation *build, pre::ReductionAttr keys,
                           UpdateAttr update) {
  using enum pre::ReductionKind;
  if (!update.hasItem())
    return;
  Estimate rows = of(build->getOperand(0));
  bool isSeries = update.getItemIsSeries();
  double all = groups(rows, pre::ReductionAttr::get(build->getContext(),
                                                    isSeries ? Without : By,
                                                    update.getItem()));
  items[build] = isSeries ? all / groups(rows, keys) : all;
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

Estimate Estimates::ofAggregate(pre::AggregateOp aggregate) {
  Estimate out = of(aggregate.getInput());
  double count = groups(out, aggregate.getReduction());
  for (auto measure : aggregate.getMeasures().getAsRange<pre::MeasureAttr>())
    if (measure.picksRows())
      count =
          std::fmin(out.count,
                    count * measure.getArguments()[1].asNumber().value_or(NAN));
  out.count = count;
  out.rowsEach = 1;
  return out;
}

Estimate Estimates::ofPanes(Value panes, int64_t span) {
  PanesOp build = finestPanesOf(panes);
  Estimate out = of(build.getInput());
  double rows = std::max(1.0, span * out.rowsPerMs);
  if (pre::isRelation(build.getInput()))
    out.count = rows;
  out.count = groups(out, build.getReduction());
  out.rowsEach = std::max(1.0, rows / out.count);
  return out;
}

double Estimates::joinedRows(pre::JoinOp join) {
  using enum pre::JoinKind;
  const Estimate &left = of(join.getLhs()), &right = of(join.getRhs());
  pre::SchemaType leftRows = pre::schemaOf(join.getLhs());
  // Each value of the side with fewer is taken to occur on the other.
  auto valuesIn = [](const Estimate &side, pre::ColumnAttr column) {
    auto declared = side.source
                        ? pre::declaredDistinct(side.source, column.getName())
                        : std::nullopt;
    return declared ? std::optional<double>(*declared) : std::nullopt;
  };
  double matches = right.count, keyShare = 1;
  for (ExprAttr term : pre::conjunctsOf(join.getPredicateAttr())) {
    ArrayRef<ExprAttr> sides = term.getOperands();
    bool equates = term.getKind() == ExprKind::Binary
                       ? term.getOperator() == pre::BinaryOperator::Eq
                       : term.getKind() == ExprKind::Call &&
                             term.getFunction() == "is_not_distinct";
    if (!equates || !sides[0].asColumn() || !sides[1].asColumn()) {
      matches *= unknownShare;
      continue;
    }
    bool isSwapped = !leftRows.getField(sides[0].asColumn());
    auto a = valuesIn(left, sides[isSwapped].asColumn()),
         b = valuesIn(right, sides[!isSwapped].asColumn());
    // With no facts, it is taken to follow a foreign key.
    keyShare = a || b
                   ? keyShare / std::max(a.value_or(1), b.value_or(1))
                   : std::min(keyShare, 1 / std::min(left.count, right.count));
  }
  matches *= std::max(keyShare, 1 / std::max(left.count, right.count));
  switch (join.getKind()) {
  case Semi:
    return left.count * std::min(1.0, matches);
  case Anti:
  case Single:
  case Mark:
    return left.count;
  default:
    return std::max(
        {left.count * matches,
         llvm::is_contained({Left, Full}, join.getKind()) ? left.count : 0,
         llvm::is_contained({Right, Full}, join.getKind()) ? right.count : 0});
  }
}

static double rowsPerState(StatisticAttr statistic) {
  return statistic.isTopK() ? statistic.getArguments()[0] : 1;
}

Estimate Estimates::derive(Operation *op) {
  if (auto scan = dyn_cast<pre::ScanOp>(op))
    return ofScan(scan);
  if (auto values = dyn_cast<pre::ValuesOp>(op))
    return {double(values.getRows().size())};
  if (isa<pre::ScalarOp, pre::VectorFromScalarOp, pre::AbsentOp>(op))
    return {};

  if (auto build = dyn_cast<SummaryAggOp>(op))
    countItems(op, build.getReduction(), build.getUpdate());
  if (auto panes = dyn_cast<PanesOp>(op))
    countItems(op, panes.getReduction(), panes.getUpdate());

  Estimate out = of(op->getOperand(0));
  auto regroup = [&](pre::ReductionAttr reduction) {
    double count = groups(out, reduction);
    out.rowsEach = std::max(1.0, out.rows() / count);
    out.count = count;
  };
  auto keep = [&](ExprAttr condition) {
    double share = selectivity(condition, out.source);
    out.count *= share;
    out.rowsPerMs *= share;
  };
  auto sumOver = [&](double Estimate::*field) {
    out.*field = 0;
    for (Value input : op->getOperands())
      out.*field += of(input).*field;
  };
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](pre::TimeRangeOp window) {
        double rows = window.getLength() * out.rowsPerMs;
        if (pre::isRelation(window)) {
          out.count = rows;
          if (out.source && !out.source.getRowsPerSecondAttr())
            assumed[nameOf(out.source)].rate = true;
        } else if (window.getKind() == pre::RangeKind::Range) {
          out.rowsEach = std::max(1.0, rows / out.count);
        }
      })
      .Case([&](pre::ProjectOp project) {
        for (auto [column, expr] :
             llvm::zip(project.getColumns().getAsRange<pre::ColumnAttr>(),
                       project.getExprs().getAsRange<ExprAttr>()))
          if (expr.getKind() == ExprKind::Call &&
              expr.getFunction() == "time_bucket" && out.rowsPerMs > 0)
            std::tie(out.bucket, out.bucketMs) = std::pair(
                column, expr.getOperands()[1].asInteger().value_or(1));
      })
      .Case([&](RangeMergeOp range) {
        out =
            ofPanes(range.getLevels()[0],
                    fixedRangeOf(range.getInput().getDefiningOp<pre::ScanOp>())
                        ->lengthMs());
      })
      .Case([&](pre::SubqueryOp subquery) {
        out.rowsEach =
            std::max(1.0, double(subquery.getLength()) / subquery.getStep());
      })
      .Case([&](pre::AggregateOp aggregate) { out = ofAggregate(aggregate); })
      .Case([&](pre::BinaryOp binary) {
        if (binary.getKind() == pre::BinaryOperator::Or)
          sumOver(&Estimate::count);
        else if (binary.getMany() == pre::ManySide::Right)
          out = of(binary.getRhs());
      })
      .Case([&](pre::JoinOp join) { out.count = joinedRows(join); })
      .Case([&](pre::LimitOp limit) {
        if (limit.getCount() && !limit.getPartition())
          out.count = std::min(out.count, double(*limit.getCount()));
      })
      .Case<pre::ConcatOp, pre::SetOp>([&](auto) { sumOver(&Estimate::count); })
      .Case([&](SummaryAggOp build) {
        if (ExprAttr filter = build.getUpdate().getFilter())
          out.rowsEach *= selectivity(filter, out.source);
        regroup(build.getReduction());
      })
      .Case([&](EvaluatePopulationOp read) {
        auto population = cast<MaintainPopulationOp>(buildOf(read.getInput()));
        out.count = std::min(out.count, groups(out, population.getReduction()) *
                                            rowsPerState(read.getStatistic()));
      })
      .Case([&](SummaryMergeOp merge) {
        // Parts may hold different groups, or the same ones at different times.
        double rows = 0;
        for (Value part : merge.getInputs()) {
          rows += of(part).rows();
          out.count = std::max(out.count, of(part).count);
        }
        out.rowsEach = rows / out.count;
        if (merge.getRollup())
          regroup(merge.getRollupAttr());
      })
      .Case([&](SummarySliceOp slice) { keep(slice.getPredicate()); })
      .Case([&](pre::FilterOp filter) { keep(filter.getPredicate()); })
      .Case([&](SummarySubtractOp difference) {
        out.rowsEach =
            std::max(1.0, out.rowsEach - of(difference.getRhs()).rowsEach);
      })
      .Case([&](PanesOp panes) {
        out = ofPanes(panes, panes.getLength().value_or(panes.getWidth()));
      })
      .Case([&](CoarsenOp panes) { out = ofPanes(panes, panes.getWidth()); })
      .Case([&](WindowMergeOp window) {
        out = ofPanes(window.getLevels()[0], window.getLength());
      })
      .Case<SummaryEstimateOp, FinalizeOp>([&](auto read) {
        out.count *= rowsPerState(read.getStatistic());
        out.rowsEach = 1;
      });
  return out;
}

std::vector<std::string> Estimates::assumptions() const {
  std::vector<std::string> sentences;
  for (const auto &[name, missing] : assumed) {
    SmallVector<std::string> parts;
    if (missing.series)
      parts.push_back(llvm::formatv("{0:N} series", pre::defaultSeries));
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
