// Natives that find the statistics of how often each value occurs in arithmetic
// over counts.

#include "rules/natives/Relational.h"
#include <numbers>

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

bool isOne(ExprAttr expr) {
  if (expr.getKind() != ExprKind::Cast)
    return expr.asNumber() == 1.0;
  ExprAttr value = expr.getOperands()[0];
  if (!isNumeric(expr.getCastType()) || expr.getCastType().isF32())
    return false;
  StringRef text = value.asText() ? value.asText().getValue() : "";
  return isOne(value) || (text.consume_front("1.") && text.ltrim('0').empty());
}

/// The column whose value `expr` has, perhaps in a wider type.
ColumnAttr widenedColumn(ExprAttr expr) {
  ArrayRef<ExprAttr> parts = expr.getOperands();
  if (expr.getKind() == ExprKind::Cast && expr.getCastType().isF64())
    return widenedColumn(parts[0]);
  if (isBinary(expr, BinaryOperator::Mul) &&
      (isOne(parts[0]) || isOne(parts[1])))
    return widenedColumn(parts[isOne(parts[0]) ? 1 : 0]);
  return expr.asColumn();
}

bool isRowCount(ColumnAttr column, AggregateOp counts) {
  return llvm::any_of(
      counts.getMeasures().getAsRange<MeasureAttr>(), [&](MeasureAttr measure) {
        return measure.getName() == "count" && measure.getArguments().empty() &&
               !measure.getDistinct() && !measure.getFilter() &&
               measure.getOutput() == column;
      });
}

ExprAttr summandOf(Match &, AggregateOp aggregate, ProjectOp project) {
  if (!isPlainRelation(aggregate) || !isPlainRelation(project) ||
      aggregate.getMeasures().size() != 1)
    return {};
  for (ColumnAttr key : aggregate.getReduction().getKeys())
    if (project.getExprOf(key) != makeColumn(key))
      return {};
  ExprAttr summand =
      project.getExprOf(argumentOf(aggregate.getMeasure(), "sum"));
  return summand && typeIn(summand, schemaOf(project.getInput())).isF64()
             ? summand
             : nullptr;
}

ArrayAttr ofExtraKey(Match &match, StringAttr name, AggregateOp counts,
                     ArrayAttr keys) {
  SmallVector<ColumnAttr> extra(counts.getReduction().getKeys());
  if (extra.size() != keys.size() + 1)
    return {};
  llvm::erase_if(extra,
                 [&](Attribute key) { return llvm::is_contained(keys, key); });
  if (extra.size() != 1)
    return {};
  auto measure =
      MeasureAttr::get(match.getContext(), name, makeColumn(extra[0]));
  return llvm::is_contained(keys, measure.getOutput())
             ? nullptr
             : match.getArrayAttr(measure);
}

bool isSquaredCount(Match &, ExprAttr summand, AggregateOp counts) {
  ArrayRef<ExprAttr> parts = summand.getOperands();
  auto isCount = [&](ExprAttr part) {
    return isRowCount(widenedColumn(part), counts);
  };
  if (isBinary(summand, BinaryOperator::Pow))
    return isCount(parts[0]) && parts[1].asNumber() == 2.0;
  return isBinary(summand, BinaryOperator::Mul) && llvm::all_of(parts, isCount);
}

/// Recognises multiples of p log p, where p is a count over the total.
struct ShareTerms {
  AggregateOp counts;
  ColumnAttr total;

  /// 1 for p, -1 for its inverse, and otherwise 0.
  int powerOf(ExprAttr expr) const {
    if (expr.getKind() == ExprKind::Cast && expr.getCastType().isF64())
      return powerOf(expr.getOperands()[0]);
    if (!isBinary(expr, BinaryOperator::Div))
      return 0;
    ArrayRef<ExprAttr> parts = expr.getOperands();
    if (isOne(parts[0]))
      return -powerOf(parts[1]);
    ColumnAttr above = widenedColumn(parts[0]), below = widenedColumn(parts[1]);
    if (below == total && isRowCount(above, counts))
      return 1;
    return above == total && isRowCount(below, counts) ? -1 : 0;
  }

  /// `expr` as a multiple of log2(p), or 0.
  double logsIn(ExprAttr expr) const {
    if (expr.getKind() == ExprKind::Negate)
      return -logsIn(expr.getOperands()[0]);
    double scale = isCall(expr, "log2") ? 1 : 0;
    if (isCall(expr, "ln"))
      scale = std::numbers::ln2;
    if (isCall(expr, "log10"))
      scale = std::numbers::ln2 * std::numbers::log10e;
    return scale == 0 ? 0 : scale * powerOf(expr.getOperands()[0]);
  }

  /// `expr` as a multiple of p, or 0.
  double sharesIn(ExprAttr expr) const {
    if (expr.getKind() == ExprKind::Negate)
      return -sharesIn(expr.getOperands()[0]);
    return powerOf(expr) == 1 ? 1 : 0;
  }

  /// `expr` as a multiple of -p log2(p), or 0.
  double bitsIn(ExprAttr expr) const {
    ArrayRef<ExprAttr> parts = expr.getOperands();
    if (expr.getKind() == ExprKind::Negate)
      return -bitsIn(parts[0]);
    if (!isBinary(expr, BinaryOperator::Mul))
      return 0;
    return -sharesIn(parts[0]) * logsIn(parts[1]) -
           sharesIn(parts[1]) * logsIn(parts[0]);
  }
};

ExprAttr entropyScaleOf(Match &match, ExprAttr summand, WindowOp total,
                        AggregateOp counts) {
  if (!isRowCount(argumentOf(total.getFunction(), "sum"), counts) ||
      !total.getOrder().empty() || total.getFrameStart() || total.getFrameEnd())
    return {};
  double scale =
      ShareTerms{counts, total.getFunction().getOutput()}.bitsIn(summand);
  return scale == 0 ? nullptr : makeNumber(match.getContext(), scale);
}

ExprAttr times(ExprAttr value, double factor) {
  return factor == 1 ? value
                     : makeBinary(BinaryOperator::Mul, value,
                                  makeNumber(value.getContext(), factor));
}

ArrayAttr scaleLast(Match &match, ArrayAttr exprs, ExprAttr factor) {
  SmallVector<Attribute> scaled(exprs.getValue());
  std::optional<double> number = factor.asNumber();
  if (scaled.empty() || !isa<ExprAttr>(scaled.back()) || !number)
    return {};
  scaled.back() = times(cast<ExprAttr>(scaled.back()), *number);
  return match.getArrayAttr(scaled);
}

ArrayAttr replaceInEach(Match &match, ArrayAttr exprs,
                        function_ref<ExprAttr(ExprAttr)> replace) {
  return listOf(match, llvm::map_range(exprs, [&](Attribute expr) {
                  return replaceParts(cast<ExprAttr>(expr), replace);
                }));
}

ArrayAttr withSignsFolded(Match &match, ProjectOp project) {
  if (!isPlainRelation(project))
    return {};
  ArrayAttr exprs =
      replaceInEach(match, project.getExprs(), [&](ExprAttr part) -> ExprAttr {
        if (part.getKind() != ExprKind::Negate ||
            !isBinary(part.getOperands()[0], BinaryOperator::Mul))
          return {};
        ArrayRef<ExprAttr> factors = part.getOperands()[0].getOperands();
        std::optional<double> factor = factors[1].asNumber();
        return factor &&
                       typeIn(factors[0], schemaOf(project.getInput())).isF64()
                   ? times(factors[0], -*factor)
                   : nullptr;
      });
  return exprs == project.getExprs() ? nullptr : exprs;
}

ArrayAttr withRootAs(Match &match, ProjectOp project, AggregateOp sum,
                     ArrayAttr measures) {
  auto measure =
      measures.size() == 1 ? dyn_cast<MeasureAttr>(measures[0]) : nullptr;
  if (!measure || !isPlainRelation(project) || sum.getMeasures().size() != 1)
    return {};
  ExprAttr squares = makeColumn(sum.getMeasure().getOutput());
  ExprAttr root = makeCall(match.getContext(), "sqrt", squares);
  bool readsSquares = false;
  ArrayAttr exprs =
      replaceInEach(match, project.getExprs(), [&](ExprAttr part) {
        readsSquares |= part == squares;
        return part == root ? makeColumn(measure.getOutput()) : nullptr;
      });
  return readsSquares ? nullptr : exprs;
}

} // namespace

std::vector<Native> frequencyNatives() {
  using enum Native::Kind;
  return {
      define("SummandOf", Constraint, summandOf),
      define("OfExtraKey", Constraint, ofExtraKey),
      define("IsSquaredCount", Constraint, isSquaredCount),
      define("EntropyScaleOf", Constraint, entropyScaleOf),
      define("ScaleLast", Rewrite, scaleLast),
      define("WithSignsFolded", Constraint, withSignsFolded),
      define("WithRootAs", Constraint, withRootAs),
  };
}

} // namespace asap
