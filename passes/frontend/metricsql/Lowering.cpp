#include "passes/frontend/metricsql/Lowering.h"

#include <cmath>

using namespace mlir;
using namespace asap::pre;
using asap::promql::nameLabel;

namespace asap::metricsql {

tl::expected<Value, promql::Error> Lowering::lower(const Expr &root,
                                                   QueryOp query) {
  // An instant query has a step too, which is the lookback unless it says.
  frame = {.start = makeCall(context, "start"),
           .end = makeCall(context, "end"),
           .step = query.getStep().value_or(deployment.lookback),
           .isInstant = !query.getRange()};
  samplesMayBeInfinite = query.getTarget().isExact();
  Value result = frame.isInstant && root.kind == Expr::Window && root.window
                     ? lowerRawSamples(root, query)
                     : settle(root, lowerSeries(root)).rows;
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(*builder.getBlock())))
    if (op.use_empty() && &op != result.getDefiningOp())
      op.erase();
  return finish(result);
}

Lowering::Result Lowering::scalarResult(ExprAttr value, bool mayBeInfinite) {
  if (std::optional<double> constant = value.asNumber())
    mayBeInfinite = !std::isfinite(*constant);
  return {.scalar = value,
          .isBare = true,
          .mayBeNaN = mayBeInfinite,
          .mayBeInfinite = mayBeInfinite};
}

Lowering::Result Lowering::withRows(Result like, Value rows) {
  like.rows = like.all = rows;
  return like;
}

Lowering::Result Lowering::lowerNode(const Expr &expr) {
  switch (expr.kind) {
  case Expr::Number:
    return scalarResult(number(expr.number));
  case Expr::Span:
    return scalarResult(
        number(std::trunc(expr.span.at(frame.step)) / msPerSecond));
  case Expr::Selector:
  case Expr::Window:
    return rollUp(expr, lowerWindows(expr), "default_rollup", /*isPlain=*/false,
                  /*keepsName=*/true);
  case Expr::Binary:
    return lowerBinary(expr);
  case Expr::Call:
    return lowerCall(expr);
  default:
    llvm_unreachable("expanded, or refused by the checker");
  }
}

Lowering::Result Lowering::asSeries(Source source, Result result) {
  if (ExprAttr value = std::exchange(result.scalar, {}))
    result.rows = result.all =
        create<VectorFromScalarOp>(source, Reads(), value);
  if (std::exchange(result.mayBeNaN, false))
    result.rows = create<FilterOp>(
        source, result.rows, Reads(),
        makeBinary(Operator::Eq, sampleValue(), sampleValue()));
  return result;
}

ExprAttr Lowering::lowerParameter(const Expr &expr, Reads &reads) {
  Result result = lowerNode(expr);
  if (result.scalar)
    return result.scalar;
  reads.push_back(result.rows);
  return makeScalar(context, reads.size() - 1);
}

void Lowering::changeBoth(Result &result, Change change) {
  bool areSame = result.rows == result.all;
  result.rows = change(result.rows);
  result.all = areSame ? result.rows : change(result.all);
}

Value Lowering::relabel(Source source, Value input, StringRef name,
                        ExprAttr value) {
  return create<RelabelOp>(source, input, label(name), value);
}

Lowering::Result Lowering::settle(Source source, Result result) {
  if (!result.keepsName)
    result.metric.clear();
  if (std::exchange(result.carriesName, result.keepsName) != result.keepsName)
    changeBoth(result, [&](Value input) {
      return relabel(source, input, nameLabel, text(result.metric));
    });
  return result;
}

Lowering::Result Lowering::changeValues(Source source, Result input,
                                        bool keepsName, Change change) {
  Result result = input;
  result.keepsName &= keepsName;
  // A name that is known can be put back later, and any other is hidden.
  bool hides = result.keepsName && result.metric.empty();
  if (hides)
    input.rows =
        relabel(source, input.rows, hiddenName, makeColumn(label(nameLabel)));
  result.rows = change(input.rows);
  result.carriesName = hides;
  if (hides) {
    result.rows =
        relabel(source, result.rows, nameLabel, makeColumn(label(hiddenName)));
    result.rows = relabel(source, result.rows, hiddenName, text(""));
  } else if (input.carriesName) {
    result.all = relabel(source, input.all, nameLabel, text(""));
  }
  return result;
}

Lowering::Result Lowering::combine(Source source, ArrayRef<Result> parts) {
  Result result = parts[0];
  SmallVector<Value> rows, all;
  for (const Result &part : parts) {
    rows.push_back(part.rows);
    all.push_back(part.all);
    result.keepsName = result.carriesName |= part.keepsName;
    if (part.metric != result.metric)
      result.metric.clear();
    result.isBare &= part.isBare;
    result.mayBeNaN |= part.mayBeNaN;
    result.mayBeInfinite |= part.mayBeInfinite;
  }
  result.rows = create<ConcatOp>(source, ValueRange(rows), ArrayAttr());
  result.all = create<ConcatOp>(source, ValueRange(all), ArrayAttr());
  return result;
}

Value Lowering::matchWhole(Source source, Operator op, Value lhs, Value rhs,
                           bool namesDiffer) {
  ReductionAttr everything = grouping(/*by=*/false, {});
  if (!namesDiffer)
    return match(source, op, lhs, rhs, everything);
  lhs = relabel(source, lhs, hiddenName, makeColumn(label(nameLabel)));
  rhs = relabel(source, rhs, hiddenName, makeColumn(label(nameLabel)));
  return relabel(source, match(source, op, lhs, rhs, everything), hiddenName,
                 text(""));
}

SmallVector<ExprAttr> Lowering::stepArguments(bool isInstant) {
  ExprAttr now = makeCall(context, "time");
  return {sampleValue(), isInstant ? now : frame.start,
          isInstant ? now : frame.end,
          number(double(frame.step) / msPerSecond)};
}

Value Lowering::overGraph(Source source, Value input, StringRef measure,
                          ArrayRef<ExprAttr> parameters) {
  SmallVector<ExprAttr> arguments = stepArguments(frame.isInstant);
  llvm::append_range(arguments, parameters);
  return aggregate(source, input, {},
                   ReductionAttr::get(context, ReductionKind::PerEntity),
                   ("graph_" + measure).str(), arguments);
}

Lowering::Result Lowering::gapsOf(Source source, const Result &input) {
  return withRows(input, matchWhole(source, Operator::Unless,
                                    everSeen(source, input.all), input.rows,
                                    input.keepsName && input.metric.empty()));
}

Lowering::Result Lowering::withGaps(Source source, Result input) {
  input = settle(source, input);
  Result gaps = changeValues(
      source, gapsOf(source, input), /*keepsName=*/true,
      [&](Value rows) { return project(source, rows, number(NAN)); });
  gaps.mayBeNaN = true;
  Result result = combine(source, {input, settle(source, gaps)});
  result.all = input.all;
  return result;
}

} // namespace asap::metricsql
