#include "passes/select/ColumnValues.h"

#include "dialects/asap/TimeRange.h"
#include "dialects/pre/SqlFailures.h"
#include "dialects/pre/TableFacts.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

/// Nothing if it rests on a column of which no fact tells.
std::optional<double> valuesOf(ExprAttr expr, SchemaType row,
                               const Estimate &rows) {
  if (ColumnAttr column = expr.asColumn()) {
    auto known = rows.values.find(column);
    return known == rows.values.end() ? std::nullopt
                                      : std::optional(known->second);
  }
  if (Type type = typeIn(expr, row); type && type.isInteger(1))
    return 2;
  ArrayRef<ExprAttr> parts = expr.getOperands();
  bool isCase =
      expr.getKind() == ExprKind::Call && expr.getFunction() == "case";
  double values = isCase ? 0 : 1;
  for (auto [index, part] : llvm::enumerate(parts)) {
    if (isCase && index % 2 == 0 && index + 1 < parts.size())
      continue;
    std::optional<double> own = valuesOf(part, row, rows);
    if (!own)
      return std::nullopt;
    values = isCase ? values + *own : values * *own;
  }
  return values;
}

/// The milliseconds for which `expr`, a function of time, keeps one value, or 0
/// if it does not round the time.
double bucketMsOf(ExprAttr expr) {
  ArrayRef<ExprAttr> parts = expr.getOperands();
  double ms = 0;
  for (ExprAttr part : parts)
    ms = std::max(ms, bucketMsOf(part));
  StringRef function =
      expr.getKind() == ExprKind::Call ? expr.getFunction() : "";
  if (function == "time_bucket")
    return std::max(ms, parts[1].asNumber().value_or(1));
  if ((function == "date_trunc" || function == "date_part") &&
      parts[0].asText()) {
    // The other parts, such as the day of the week, last a day.
    std::optional<Interval> unit = intervalOfUnit(parts[0].asText());
    return std::max<double>(ms, unit ? unit->longestMs() : msPerDay);
  }
  if (expr.getKind() == ExprKind::Cast && isa<DateType>(expr.getCastType()))
    return std::max<double>(ms, msPerDay);
  // As in floor(epoch(ts) / 300).
  bool divides =
      function == "divide" || (expr.getKind() == ExprKind::Binary &&
                               expr.getOperator() == BinaryOperator::Div);
  return divides && ms == 0 ? parts[1].asNumber().value_or(0) * msPerSecond
                            : ms;
}

void trackProjection(ProjectOp project, Estimate &out, const Estimate &input) {
  SchemaType row = schemaOf(project.getInput());
  out.values.clear();
  out.bucket = {};
  for (auto [name, expr] :
       llvm::zip(project.getColumns().getAsRange<ColumnAttr>(),
                 project.getExprs().getAsRange<ExprAttr>())) {
    SmallVector<ColumnAttr> read = columnsReadBy(expr);
    ColumnAttr only = read.size() == 1 ? read[0] : nullptr;
    double ms = 0;
    if (only && (only == row.getTime() || only == input.bucket))
      ms =
          std::max(bucketMsOf(expr), only == input.bucket ? input.bucketMs : 0);
    if (ms <= 0 || out.rowsPerMs <= 0) {
      if (std::optional<double> values = valuesOf(expr, row, input))
        out.values[name] = *values;
    } else if (out.bucket && out.bucketMs <= ms) {
      // A wider bucket adds no groups to a narrower one.
      out.values[name] = 1;
    } else {
      if (out.bucket)
        out.values[out.bucket] = 1;
      std::tie(out.bucket, out.bucketMs) = std::pair(name, ms);
    }
  }
}

} // namespace

ColumnValues::ColumnValues(ModuleOp module) {
  for (auto join : module.getOps<JoinOp>())
    for (ExprAttr term : conjunctsOf(join.getPredicateAttr())) {
      if (!isEquality(term))
        continue;
      ColumnAttr left = term.getOperands()[0].asColumn(),
                 right = term.getOperands()[1].asColumn();
      if (!left || !right)
        continue;
      if (!schemaOf(join.getLhs()).getField(left))
        std::swap(left, right);
      auto note = [&](Value rows, ColumnAttr own, Value other,
                      ColumnAttr theirs) {
        if (!schemaOf(rows).getField(own) || !schemaOf(other).getField(theirs))
          return;
        TableColumn origin = tableColumnOf(rows, own);
        std::optional<double> values = joinableValues(other, theirs);
        // A table that is joined to itself says nothing new of its keys.
        if (!origin || !values ||
            tableColumnOf(other, theirs).scan.getSourceAttr() ==
                origin.scan.getSourceAttr())
          return;
        auto [entry, isNew] = joined.try_emplace(
            {origin.scan.getSourceAttr(), origin.column}, *values);
        entry->second = std::min(entry->second, *values);
      };
      note(join.getLhs(), left, join.getRhs(), right);
      note(join.getRhs(), right, join.getLhs(), left);
    }
}

void ColumnValues::trackScan(ScanOp scan, Estimate &out) const {
  FieldAttr time = timeFieldOf(scan.getType());
  for (ColumnAttr column : scan.getType().getColumns()) {
    auto key = joined.find({scan.getSourceAttr(), column});
    if (std::optional<double> values = statedValues(out.source, column))
      out.values[column] = *values;
    else if (key != joined.end())
      out.values[column] = key->second;
  }
  if (time && isa<DateType>(time.getType()) &&
      out.source.getRowsPerSecondAttr() && out.rowsPerMs > 0)
    std::tie(out.bucket, out.bucketMs) = std::pair(time.getColumn(), msPerDay);
  // A column that is tested for one value has just that one.
  for (ExprAttr term : conjunctsOf(scan.getPredicateAttr()))
    if (term.getKind() == ExprKind::In ||
        (isEquality(term) && columnsReadBy(term).size() == 1))
      if (ColumnAttr column = term.getOperands()[0].asColumn())
        out.values[column] = term.getOperands().size() - 1;
}

void ColumnValues::track(Operation *op, Estimate &out,
                         const Estimator &estimator) const {
  if (!isRelation(op->getResult(0)))
    return;
  if (auto scan = dyn_cast<ScanOp>(op))
    trackScan(scan, out);
  else if (auto project = dyn_cast<ProjectOp>(op))
    trackProjection(project, out, estimator.of(project.getInput()));
  else if (auto join = dyn_cast<JoinOp>(op))
    out.values.insert_range(estimator.of(join.getRhs()).values);
}

} // namespace asap
