// Lowers PromQL's functions and aggregators.

#include "dialects/catalog/Functions.h"
#include "passes/frontend/PromQLLowering.h"

#include <cmath>
#include <numbers>

using namespace mlir;
using namespace asap::pre;
using asap::promql::ValueType;
using Function = asap::promql::FunctionInfo;

namespace asap {

static constexpr const char *bucketLabel = "le";

static StringRef stringOf(const promql::Expr &literal) {
  return literal.as<promql::String>()->value;
}

/// As Go's `math.Min`, where -Inf wins over NaN and -0 is less than 0.
static double goMin(double a, double b) {
  if (a == -INFINITY || b == -INFINITY)
    return -INFINITY;
  if (std::isnan(a) || std::isnan(b))
    return NAN;
  return a < b || (a == b && std::signbit(a)) ? a : b;
}

Value PromQLLowering::lowerCall(const Expr &call, const Function &function) {
  if (call.as<promql::Call>()->hasOldName && !semantics.hasHoltWinters())
    reject(call.position, "unknown function 'holt_winters': Prometheus 3 calls "
                          "it 'double_exponential_smoothing'");
  switch (function.kind) {
  case Function::Math:
  case Function::Date:
  case Function::Round:
    return lowerMath(call, function);
  case Function::Clamp:
    return lowerClamp(call);
  case Function::PerSeries:
    return lowerMeasure(call, function.measure,
                        ReductionAttr::get(context, ReductionKind::PerEntity),
                        sampleValue());
  case Function::Buckets:
    return lowerMeasure(call, function.measure,
                        grouping(/*by=*/false, {bucketLabel}),
                        {sampleValue(), makeColumn(label(bucketLabel))});
  case Function::BucketQuantiles:
    return lowerQuantiles(call);
  case Function::Absent:
    return lowerAbsent(call);
  case Function::Info:
    return lowerInfo(call);
  case Function::LabelJoin:
  case Function::LabelReplace: {
    auto given = llvm::map_to_vector(llvm::drop_begin(call.operands), stringOf);
    return create<RelabelOp>(
        call, lowerVector(call.operands[0]), label(given[0]),
        function.kind == Function::LabelJoin
            ? joinedLabels(given[1], ArrayRef(given).drop_front(2))
            : replacedLabel(given[0], given[1], given[2], patternOf(given[3])));
  }
  case Function::Sort:
  case Function::SortByLabel:
    return lowerSort(call, function);
  case Function::Timestamp: {
    // Anything but a selector stamps its samples with the evaluation time.
    ExprAttr stamp = makeColumn(ColumnAttr::getTimestamp(context));
    return project(call, lowerVector(call.operands[0]),
                   call.operands[0].as<promql::Selector>()
                       ? makeCall(context, "seconds", stamp)
                       : makeCall(context, "time"));
  }
  case Function::ToVector: {
    Reads reads;
    ExprAttr value = lowerScalar(call.operands[0], reads);
    return create<VectorFromScalarOp>(call, reads, value);
  }
  case Function::PerGroup:
  case Function::Sample:
  case Function::Pi:
  case Function::ToScalar:
  case Function::StartTimestamp:
    break;
  }
  llvm_unreachable("an aggregator, a scalar, or refused by the parser");
}

ExprAttr PromQLLowering::lowerScalarCall(const Expr &call, Reads &reads) {
  const Function &function = *call.as<promql::Call>()->function;
  if (function.kind == Function::Pi)
    return number(std::numbers::pi);
  if (function.kind == Function::ToScalar) {
    reads.push_back(lowerVector(call.operands[0]));
    return makeScalar(context, reads.size() - 1);
  }

  SmallVector<ExprAttr> arguments;
  for (const Expr &operand : call.operands)
    arguments.push_back(lowerScalar(operand, reads));
  if (arguments.size() == 2 && arguments[0].asNumber() &&
      arguments[1].asNumber()) {
    double a = *arguments[0].asNumber();
    double b = *arguments[1].asNumber();
    if (function.name == "min_of")
      return number(goMin(a, b));
    if (function.name == "max_of")
      return number(-goMin(-a, -b));
  }
  return makeCall(context, function.name, arguments);
}

Value PromQLLowering::lowerAggregation(const Expr &expr,
                                       const promql::Aggregation &aggregation) {
  std::vector<std::string> keys = aggregation.labels;
  // `without` leaves out the name anyway.
  if (aggregation.without)
    std::erase(keys, promql::nameLabel);
  ReductionAttr reduction = grouping(!aggregation.without, keys);
  StringRef name = aggregation.aggregator->name;
  if (aggregation.aggregator->kind == Function::PerGroup)
    return lowerMeasure(expr, name, reduction, sampleValue());

  Value input = lowerVector(expr.operands[1]);
  Reads reads;
  ExprAttr amount = lowerScalar(expr.operands[0], reads);
  return create<SeriesSampleOp>(expr, input, reads, reduction,
                                *symbolizeSampleKind(name), amount);
}

Value PromQLLowering::lowerMath(const Expr &call, const Function &function) {
  if (call.operands.empty())
    return create<VectorFromScalarOp>(
        call, Reads(),
        makeCall(context, function.name, makeCall(context, "time")));

  Value input = lowerVector(call.operands[0]);
  Reads reads;
  SmallVector<ExprAttr> arguments = {sampleValue()};
  for (const Expr &operand : llvm::drop_begin(call.operands))
    arguments.push_back(lowerScalar(operand, reads));
  if (function.kind == Function::Round && arguments.size() == 1)
    arguments.push_back(number(1));
  return project(call, input, makeCall(context, function.name, arguments),
                 reads);
}

Value PromQLLowering::lowerClamp(const Expr &call) {
  Value input = lowerVector(call.operands[0]);
  Reads reads;
  ExprAttr min = lowerScalar(call.operands[1], reads);
  ExprAttr max = lowerScalar(call.operands[2], reads);

  // Crossed bounds give no series, whereas a bound of NaN gives NaN.
  if (!min.asNumber() || !max.asNumber())
    input = create<FilterOp>(call, input, reads,
                             makeNot(makeBinary(BinaryOperator::Lt, max, min)));
  else if (*max.asNumber() < *min.asNumber())
    input = create<FilterOp>(call, input, reads, makeBool(context, false));
  ExprAttr capped = makeCall(context, "clamp_max", {sampleValue(), max});
  return project(call, input, makeCall(context, "clamp_min", {capped, min}),
                 reads);
}

/// The call's one vector is the input, and its other arguments follow
/// `columns`.
Value PromQLLowering::lowerMeasure(const Expr &call, StringRef name,
                                   ReductionAttr reduction,
                                   ArrayRef<ExprAttr> columns) {
  Value input;
  Reads reads;
  SmallVector<ExprAttr> arguments(columns);
  for (const Expr &operand : call.operands) {
    if (operand.type == ValueType::Instant || operand.type == ValueType::Range)
      input = lowerVector(operand);
    else
      arguments.push_back(lowerScalar(operand, reads));
  }
  return aggregate(call, input, reads, reduction, name, arguments);
}

Value PromQLLowering::lowerQuantiles(const Expr &call) {
  Value buckets = lowerVector(call.operands[0]);
  SmallVector<Value> branches;
  for (const Expr &operand : llvm::drop_begin(call.operands, 2)) {
    Reads reads;
    ExprAttr quantile = lowerScalar(operand, reads);
    Value estimate =
        aggregate(call, buckets, reads, grouping(/*by=*/false, {bucketLabel}),
                  "histogram_quantile",
                  {sampleValue(), makeColumn(label(bucketLabel)), quantile});
    StringRef name = stringOf(call.operands[1]);
    if (std::optional<double> constant = quantile.asNumber()) {
      branches.push_back(
          create<RelabelOp>(call, estimate, label(name),
                            text(catalog::formatOpenMetrics(*constant))));
      continue;
    }
    // Only count_values turns a number into a label. Its one series has the
    // value 1.
    ReductionAttr all = grouping(/*by=*/true, {});
    Value counted =
        aggregate(call, create<VectorFromScalarOp>(call, reads, quantile), {},
                  all, "count_values", {sampleValue(), text(name)});
    Value labelled = create<RelabelOp>(
        call, counted, label(name),
        makeCall(context, "openmetrics_float", makeColumn(label(name))));
    branches.push_back(create<BinaryOp>(
        call, estimate, labelled, BinaryOperator::Mul, false, all,
        ManySideAttr::get(context, ManySide::Left),
        builder.getArrayAttr(label(name)), DivisionGuardAttr()));
  }
  return branches.size() == 1 ? branches[0]
                              : create<ConcatOp>(call, ValueRange(branches),
                                                 /*key=*/ArrayAttr());
}

Value PromQLLowering::lowerSort(const Expr &call, const Function &function) {
  SmallVector<ColumnAttr> columns;
  for (const Expr &operand : llvm::drop_begin(call.operands))
    columns.push_back(label(stringOf(operand)));
  // No series has the label "", so all tie and their label sets decide.
  if (columns.empty())
    columns.push_back(function.kind == Function::Sort
                          ? ColumnAttr::getValue(context)
                          : label(""));
  SmallVector<Attribute> keys;
  for (ColumnAttr column : columns)
    keys.push_back(
        SortKeyAttr::get(context, column, function.name.ends_with("_desc")));
  return create<SortOp>(call, lowerVector(call.operands[0]),
                        builder.getArrayAttr(keys), /*partition=*/ArrayAttr());
}

} // namespace asap
