#include "tools/check/TableWeights.h"

#include "dialects/asap/Items.h"
#include "dialects/asap/accuracy/Rescoring.h"
#include "dialects/pre/Expr.h"
#include "tools/check/QueryColumns.h"
#include <cmath>

using namespace mlir;

namespace asap::runtime {

using pre::ColumnAttr, pre::ExprAttr;

static TracedColumns traceThroughSorts(Value result) {
  return traceColumns(result, llvm::IsaPred<pre::SortOp>);
}

/// The column of `result` that it is sorted by first, greatest first.
static std::optional<size_t> descendingColumnOf(Value result) {
  auto [top, shown] = traceColumns(result, [](Operation *) { return false; });
  auto sort = dyn_cast<pre::SortOp>(top);
  if (!sort || sort.getPartition() || sort.getKeys().empty())
    return std::nullopt;
  auto key = cast<pre::SortKeyAttr>(sort.getKeys()[0]);
  const ExprAttr *found = llvm::find(shown, pre::makeColumn(key.getColumn()));
  if (!key.getDescending() || found == shown.end())
    return std::nullopt;
  return found - shown.begin();
}

/// Gives `count` a second measure, the norm of its rows' items, and takes
/// `term` out of the scan beneath, so that the norm is of every item. Returns
/// both.
static pre::AggregateOp addNorm(pre::AggregateOp count, ColumnAttr item,
                                ExprAttr term, ErrorMetric metric) {
  MLIRContext *context = count.getContext();
  OpBuilder builder(count);
  Value rows = count.getMeasure().getFilter()
                   ? Value(count.getInput())
                   : withoutTerm(builder, count.getInput(), term);
  ExprAttr items = pre::makeColumn(item);
  bool isTotal = metric == ErrorMetric::L1;
  Attribute measures[] = {
      pre::MeasureAttr::get(context, "count", {}, /*distinct=*/false, term,
                            count.getMeasure().getOutput()),
      pre::MeasureAttr::get(context, isTotal ? "count" : "l2",
                            ArrayRef(items).drop_front(isTotal),
                            /*distinct=*/false, /*filter=*/{},
                            ColumnAttr::get(context, "asap", "norm"))};
  return pre::AggregateOp::create(builder, count.getLoc(), rows, ValueRange(),
                                  count.getReduction(),
                                  builder.getArrayAttr(measures));
}

tl::expected<TableWeights, std::string>
TableWeights::widen(pre::QueryOp written, pre::QueryOp planned) {
  auto [beneath, columns] = traceThroughSorts(written.getInput());
  auto answer = dyn_cast<pre::AggregateOp>(beneath);
  Operation *estimated = traceThroughSorts(planned.getInput()).op;
  auto estimate = isa<SummaryEstimateOp>(estimated)
                      ? cast<SummaryEstimateOp>(estimated)
                      : rescoredBy(estimated);
  StatisticAttr statistic = estimate ? estimate.getStatistic() : nullptr;
  if (!answer || answer.getMeasures().size() != 1 || !statistic ||
      !(statistic.isTopK() ? answer.getMeasure().getName() == "topk"
                           : statistic.getItem().size() == 1))
    return tl::unexpected<std::string>(
        "an l1 or l2 error needs a top-k, or the count of one value");

  TableWeights check;
  check.descendingColumn = descendingColumnOf(written.getInput());
  pre::MeasureAttr measure = answer.getMeasure();
  ExprAttr score = statistic.isTopK() ? measure.getArguments()[0]
                                      : pre::makeColumn(measure.getOutput());
  for (ExprAttr column : columns)
    check.isScore.push_back(column == score);
  columns.push_back(score);
  if (statistic.isTopK()) {
    check.k = size_t(measure.getArguments()[1].asInteger().value_or(1));
    for (ColumnAttr key : answer.getReduction().getKeys())
      columns.push_back(pre::makeColumn(key));
    outputColumns(written, answer.getInput(), columns);
    return check;
  }
  ColumnAttr item = updateOf(estimate.getInput()).getItem()[0];
  pre::AggregateOp both =
      addNorm(answer, item,
              pre::makeBinary(pre::BinaryOperator::Eq, pre::makeColumn(item),
                              statistic.getItem()[0]),
              *planned.getGuarantee()->getMetric());
  columns.push_back(pre::makeColumn(both.getType().getColumns().back()));
  outputColumns(written, both, columns);
  return check;
}

/// Equal values get equal text, and no others do.
static std::string spell(const tables::Value &value) {
  if (value.kind == tables::Value::Kind::Text)
    return pre::quote(value.text) + " ";
  return (value.isNumber() && value.number == 0 ? "0" : value.text) + " ";
}

Weighed TableWeights::weigh(const tables::Row &row) const {
  Weighed item{"( ", NAN, "( "};
  for (auto [column, value] : llvm::enumerate(row)) {
    if (column > isScore.size() && k == 0)
      item.norm = value.number;
    else if (column > isScore.size())
      item.group += spell(value);
    else if (column == isScore.size() || isScore[column])
      std::tie(item.weight, item.isNaNFirst) =
          std::pair(value.isNull() ? NAN : value.number, !value.isNull());
    else
      item.name += spell(value);
  }
  item.name += ")";
  item.group += ")";
  return item;
}

Comparison TableWeights::compare(const tables::Rows &found,
                                 const tables::Rows &all,
                                 const Guarantee &guarantee) const {
  auto weighAll = [&](const tables::Rows &result) {
    std::vector<Weighed> items;
    items.reserve(result.rows.size());
    for (const tables::Row &row : result.rows)
      items.push_back(weigh(row));
    return items;
  };
  if (descendingColumn)
    for (size_t i = 1; i < found.rows.size(); ++i)
      if (const tables::Value &before = found.rows[i - 1][*descendingColumn],
          &after = found.rows[i][*descendingColumn];
          before.isNumber() && after.isNumber() && before.number < after.number)
        return Comparison::mismatch("row " + std::to_string(i + 1) +
                                    " is out of order");
  bool hasScores = llvm::is_contained(isScore, true);
  if (k > 0)
    return compareTopK(weighAll(found), weighAll(all), k, guarantee, hasScores);
  std::vector<Weighed> exact = weighAll(all);
  for (Weighed &row : exact)
    row.weight = hasScores ? row.weight : NAN;
  return compareFrequencies(weighAll(found), exact, guarantee);
}

} // namespace asap::runtime
