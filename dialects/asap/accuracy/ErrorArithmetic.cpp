#include "dialects/asap/accuracy/ErrorArithmetic.h"

#include "dialects/catalog/Measures.h"
#include "dialects/pre/Syntax.h"
#include <cmath>

using namespace mlir;

namespace asap {

using enum ErrorMetric;
using pre::BinaryOperator, pre::ExprAttr, pre::ExprKind;

static tl::unexpected<std::string> unbounded(const Twine &why) {
  return tl::unexpected(why.str());
}

Derived expectValueMetric(const ValueError &error) {
  // From a relative error of 1 on, an estimate may have the wrong sign.
  if (error.isExact() || error.metric == Absolute ||
      (error.metric == Relative && error.error < 1))
    return error;
  return unbounded("nothing can be computed from a value with " +
                   StringRef(nameOf(error.metric)) + " error");
}

Derived either(const ValueError &a, const ValueError &b) {
  if (!a.isExact() && !b.isExact() && a.metric != b.metric)
    return unbounded(StringRef(nameOf(a.metric)) + " and " +
                     StringRef(nameOf(b.metric)) + " errors do not combine");
  return ValueError{a.isExact() ? b.metric : a.metric,
                    std::max(a.error, b.error), a.nonNegative && b.nonNegative};
}

Derived arithmetic(BinaryOperator op, const ValueError &a,
                   const ValueError &b) {
  using enum BinaryOperator;
  Derived result = either(a, b).and_then(expectValueMetric);
  if (!result)
    return result;
  result->nonNegative &= op == Add || op == Mul || op == Div;
  if (result->isExact())
    return result;

  if (result->metric == Relative) {
    if (op == Mul)
      result->error = a.error + b.error + a.error * b.error;
    else if (op == Div)
      result->error = (a.error + b.error) / (1 - b.error);
    else if (op != Add || !result->nonNegative)
      return unbounded("a relative error does not survive '" +
                       stringifyEnum(op) +
                       (op == Add ? "' of values that may cancel" : "'"));
    return result;
  }

  std::optional<double> factor =
      op == Mul && a.constant ? a.constant : b.constant;
  if (op == Add || op == Sub)
    result->error = a.error + b.error;
  else if ((op == Mul || op == Div) && factor && std::isnormal(*factor))
    result->error *= std::abs(op == Mul ? *factor : 1 / *factor);
  else
    return unbounded(
        "an absolute error survives only sums and scaling by a constant");
  return result;
}

Derived reduced(StringRef measure, const ValueError &error, double count) {
  using enum catalog::Measure::Trait;
  const catalog::Measure &info = catalog::measure(measure);
  if (!(info.traits & (KeepsError | AveragesError | SumsError)))
    return unbounded("no error bound is carried through '" + measure + "'");
  Derived result = expectValueMetric(error);
  if (!result || info.is(KeepsError))
    return result;
  if (error.metric == Relative && !error.nonNegative)
    return unbounded(
        "a relative error survives '" + measure +
        "' only over values of one sign: declare the source's range");
  if (error.metric == Absolute && info.is(SumsError)) {
    if (std::isinf(count))
      return unbounded("absolute errors add up over the values summed: declare "
                       "the source's max_distinct");
    result->error *= count;
  }
  return result;
}

Derived errorOf(ExprAttr expr, function_ref<Derived(ExprAttr)> leaf) {
  if (expr.getKind() == ExprKind::Column ||
      expr.getKind() == ExprKind::Scalar ||
      expr.getKind() == ExprKind::Exists ||
      expr.getKind() == ExprKind::InSubquery)
    return leaf(expr);
  std::optional<double> constant = expr.asNumber();
  // A decimal constant is a cast of its text.
  if (double parsed = 0;
      expr.getKind() == ExprKind::Cast &&
      isa<pre::DecimalType>(expr.getCastType()) &&
      expr.getOperands()[0].asText() &&
      !expr.getOperands()[0].asText().getValue().getAsDouble(parsed))
    constant = parsed;
  if (constant)
    return ValueError{Exact, 0, *constant >= 0, constant};

  SmallVector<ValueError, 2> operands;
  for (ExprAttr operand : expr.getOperands()) {
    Derived error = errorOf(operand, leaf);
    if (!error)
      return error;
    operands.push_back(*error);
  }
  if (expr.getKind() == ExprKind::Binary && !isComparison(expr.getOperator()))
    return arithmetic(expr.getOperator(), operands[0], operands[1]);
  if (expr.getKind() == ExprKind::Cast && expr.getCastType().isF64())
    return operands[0];
  // An estimate is NULL just when the true value is.
  if (expr.getKind() == ExprKind::Call && expr.getFunction() == "coalesce" &&
      operands.size() == 2)
    return either(operands[0], operands[1]);
  bool isAbs = expr.getKind() == ExprKind::Call && expr.getFunction() == "abs";
  if (isAbs || expr.getKind() == ExprKind::Negate) {
    operands[0].nonNegative = isAbs;
    operands[0].constant.reset();
    return expectValueMetric(operands[0]);
  }
  if (expr.getKind() == ExprKind::Call && expr.getFunction() == "sqrt" &&
      (operands[0].isExact() ||
       (operands[0].metric == Relative && operands[0].nonNegative)))
    return expectValueMetric(operands[0]).map([](ValueError root) {
      return ValueError{root.metric, 1 - std::sqrt(1 - root.error), true};
    });
  if (llvm::all_of(operands,
                   [](const ValueError &error) { return error.isExact(); }))
    return ValueError();
  return unbounded("no error bound is carried through '" +
                   (expr.getKind() == ExprKind::Call ? expr.getFunction().str()
                                                     : pre::toString(expr)) +
                   "'");
}

} // namespace asap
