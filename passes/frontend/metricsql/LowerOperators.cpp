// Lowers MetricsQL's binary operators.

#include "passes/frontend/metricsql/Lowering.h"

#include "dialects/pre/BareSeries.h"
#include <cmath>

using namespace mlir;
using namespace asap::pre;
using Group = asap::promql::Binary::Group;

namespace asap::metricsql {

/// Whether finite operands can give an infinity or NaN, overflow aside.
static bool isPartial(BinaryOperator op) {
  return op == BinaryOperator::Div || op == BinaryOperator::Mod ||
         op == BinaryOperator::Pow;
}

/// For an operator whose sides have labels in the query, but may lack them in
/// the data, as `sum by (absent) (m)` does.
static Value markIf(bool mayBeBare, Value matched) {
  if (mayBeBare)
    matched.getDefiningOp()->setAttr(bareMatchesAllAttrName,
                                     UnitAttr::get(matched.getContext()));
  return matched;
}

static double foldSet(StringRef name, double lhs, double rhs) {
  if (name == "default")
    return std::isnan(lhs) ? rhs : lhs;
  bool keeps = name == "and" || name == "or" ||
               (name != "unless" && std::isnan(rhs) == (name == "ifnot"));
  return keeps ? lhs : NAN;
}

Lowering::Result Lowering::lowerBinary(const Expr &expr) {
  Operator op = *symbolizeBinaryOperator(expr.op->mnemonic);
  Result lhs = lowerNode(expr.operands[0]);
  Result rhs = lowerNode(expr.operands[1]);
  auto constantOf = [](const Result &side) {
    return side.scalar ? side.scalar.asNumber() : std::nullopt;
  };
  std::optional<double> left = constantOf(lhs), right = constantOf(rhs);

  if (isSetOperator(op)) {
    if (left && right)
      return scalarResult(number(foldSet(expr.op->name, *left, *right)));
    lhs = settle(expr, asSeries(expr, lhs));
    return op == Operator::Or
               ? lowerFilling(expr, lhs, rhs)
               : lowerMembership(expr, op, lhs, asSeries(expr, rhs));
  }

  if (left && right && isComparison(op)) {
    // NaN equals itself.
    bool holds = std::isnan(*left) && std::isnan(*right)
                     ? op == Operator::Eq
                     : *compute(op, lhs.scalar, rhs.scalar).asNumber() != 0;
    return scalarResult(number(expr.returnsBool ? holds : holds ? *left : NAN));
  }
  // A filter keeps its left side's values, unless that is a number or time().
  if (isComparison(op) && !right &&
      (left || lhs.scalar == makeCall(context, "time"))) {
    std::swap(lhs, rhs);
    op = mirror(op);
  }
  if (lhs.scalar && rhs.scalar && !isComparison(op))
    return scalarResult(compute(op, lhs.scalar, rhs.scalar),
                        isPartial(op) || lhs.mayBeInfinite ||
                            rhs.mayBeInfinite);
  if (expr.grouping == Expr::Grouping::None &&
      (rhs.scalar || (lhs.scalar && !isComparison(op))))
    return lowerWithScalar(expr, op, lhs, rhs);
  lhs = asSeries(expr, lhs);
  return lowerMatching(expr, op, lhs, asSeries(expr, rhs));
}

Lowering::Result Lowering::lowerWithScalar(const Expr &expr, Operator op,
                                           const Result &lhs,
                                           const Result &rhs) {
  const Result &scalar = rhs.scalar ? rhs : lhs;
  Result series = asSeries(expr, rhs.scalar ? lhs : rhs);
  if (isComparison(op) && !expr.returnsBool) {
    series.rows = create<FilterOp>(expr, series.rows, Reads(),
                                   makeBinary(op, sampleValue(), rhs.scalar));
    return series;
  }
  ExprAttr value = rhs.scalar ? compute(op, sampleValue(), rhs.scalar)
                              : compute(op, lhs.scalar, sampleValue());
  Result result =
      changeValues(expr, series, /*keepsName=*/false,
                   [&](Value rows) { return project(expr, rows, value); });
  if (isComparison(op)) {
    result.mayBeInfinite = false;
    return result;
  }
  // Arithmetic leaves out a series that is all gaps.
  result.all = result.rows;
  bool isHarmless = std::isnormal(scalar.scalar.asNumber().value_or(NAN)) &&
                    (!isPartial(op) || (op == Operator::Div && rhs.scalar));
  if (!isHarmless)
    result.mayBeNaN = result.mayBeInfinite |=
        isPartial(op) || scalar.mayBeInfinite;
  return result;
}

ReductionAttr Lowering::matchingOf(const Expr &binary, bool ignoresHidden) {
  bool on = binary.grouping == Expr::Grouping::Only;
  std::vector<std::string> names = binary.labels;
  if (ignoresHidden && !on)
    names.emplace_back(hiddenName);
  return grouping(on, names);
}

Lowering::Result Lowering::lowerMatching(const Expr &expr, Operator op,
                                         Result lhs, Result rhs) {
  ReductionAttr matching = matchingOf(expr);
  Group group = expr.group;
  // One series with no labels goes with every series of the other side.
  if (expr.grouping == Expr::Grouping::None && lhs.isBare != rhs.isBare) {
    matching = grouping(/*by=*/true, {});
    group = lhs.isBare ? Group::Right : Group::Left;
  }
  bool filters = isComparison(op) && !expr.returnsBool;
  bool keepsName = filters && (group != Group::None ||
                               expr.grouping != Expr::Grouping::Only);
  Result &many = group == Group::Right ? rhs : lhs;
  if (filters)
    many = settle(expr, many);
  // A gap on the right differs from any value, and is not otherwise compared.
  if (expr.returnsBool || op == Operator::Ne)
    rhs = withGaps(expr, rhs);

  auto join = [&](Operator kind, Value left, Value right) {
    return markIf(expr.grouping == Expr::Grouping::None && !lhs.isBare &&
                      !rhs.isBare,
                  match(expr, kind, left, right, matching, group, expr.copied,
                        expr.returnsBool));
  };
  Result result = withRows({}, join(op, lhs.rows, rhs.rows));
  if (isComparison(op)) {
    Value left = everSeen(expr, lhs.all);
    result.all = join(Operator::Eq, left, everSeen(expr, rhs.all));
  }
  result.carriesName = result.keepsName = keepsName && many.keepsName;
  result.metric = result.keepsName ? many.metric : "";
  result.isBare = (lhs.isBare && rhs.isBare) ||
                  (group == Group::None && expr.labels.empty() &&
                   expr.grouping == Expr::Grouping::Only);
  result.mayBeInfinite =
      isPartial(op) || lhs.mayBeInfinite || rhs.mayBeInfinite;
  result.mayBeNaN = result.mayBeInfinite && !isComparison(op);
  return result;
}

/// `and`, `unless`, `if` and `ifnot`.
Lowering::Result Lowering::lowerMembership(const Expr &expr, Operator op,
                                           const Result &lhs,
                                           const Result &rhs) {
  bool isIf = expr.op->name.starts_with("if");
  ReductionAttr matching =
      rhs.isBare && isIf ? grouping(/*by=*/true, {}) : matchingOf(expr);
  auto test = [&](Operator kind, Value left, Value right) {
    return markIf(isIf && !rhs.isBare,
                  match(expr, kind, left, right, matching));
  };
  Result result = withRows(lhs, test(op, lhs.rows, rhs.rows));
  if (op == Operator::And)
    return result;
  // A series with no partner is kept even if it is all gaps.
  Value unmatched = test(op, lhs.all, everSeen(expr, rhs.all));
  Value matched = test(Operator::And, result.rows, everSeen(expr, rhs.all));
  result.all =
      create<ConcatOp>(expr, ValueRange{unmatched, matched}, ArrayAttr());
  return result;
}

/// `or` and `default` both fill the left side's gaps. They differ in which of
/// the right side's series they add.
Lowering::Result Lowering::lowerFilling(const Expr &expr, const Result &lhs,
                                        const Result &given) {
  bool isDefault = expr.op->name == "default";
  Result rhs = settle(expr, asSeries(expr, given));
  ReductionAttr everything = grouping(/*by=*/true, {});

  Result filled = changeValues(
      expr, gapsOf(expr, lhs), /*keepsName=*/true, [&](Value gaps) {
        Value source = rhs.rows;
        // Of several that match, any will do.
        if (!rhs.isBare)
          source =
              create<SeriesSampleOp>(expr, source, Reads(), matchingOf(expr),
                                     SampleKind::LimitK, number(1));
        return markIf(isDefault && !rhs.isBare,
                      match(expr, Operator::Add, project(expr, gaps, number(0)),
                            source,
                            isDefault && rhs.isBare
                                ? everything
                                : matchingOf(expr, /*ignoresHidden=*/true),
                            Group::Left));
      });

  Value seen = everSeen(expr, lhs.all);
  changeBoth(rhs, [&](Value input) {
    return match(expr, Operator::Unless, input, seen,
                 isDefault ? everything : matchingOf(expr));
  });
  Result result = combine(expr, {lhs, settle(expr, filled), rhs});
  result.all = create<ConcatOp>(expr, ValueRange{seen, rhs.all}, ArrayAttr());
  return result;
}

} // namespace asap::metricsql
