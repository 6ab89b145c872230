#include "dialects/asap/Weights.h"

#include "dialects/catalog/Functions.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/Expr.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace asap {
namespace {

using pre::BinaryOperator, pre::ColumnAttr, pre::ExprAttr, pre::ExprKind;

bool keepsSign(BinaryOperator op) {
  using enum BinaryOperator;
  return op == Add || op == Mul || op == Div;
}

/// Follows an expression down to where its sign is decided. Each step either
/// fails, or leaves simpler expressions that must all be non-negative.
class SignProof {
public:
  explicit SignProof(bool allowsArithmetic)
      : allowsArithmetic(allowsArithmetic) {}

  bool run(Value rows, ExprAttr expr) {
    require(rows, expr);
    for (size_t i = 0; i < claims.size(); ++i) {
      auto [value, claimed] = claims[i];
      Operation *op = value.getDefiningOp();
      if (!(claimed.asColumn() ? descend(op, claimed.asColumn())
                               : splitExpr(op, value, claimed)))
        return false;
    }
    return true;
  }

private:
  /// A null `expr` is the weight 1.
  bool require(Value rows, ExprAttr expr) {
    if (expr)
      claims.insert({rows, expr});
    return true;
  }

  /// `expr` reads the columns of `rows`, and the scalars of `owner`.
  bool splitExpr(Operation *owner, Value rows, ExprAttr expr) {
    if (expr.asColumn())
      return require(rows, expr);
    if (std::optional<double> constant = expr.asNumber())
      return *constant >= 0;
    if (!allowsArithmetic)
      return false;
    auto allOperands = [&] {
      return llvm::all_of(expr.getOperands(), [&](ExprAttr operand) {
        return splitExpr(owner, rows, operand);
      });
    };
    switch (expr.getKind()) {
    case ExprKind::Binary:
      return keepsSign(expr.getOperator()) && allOperands();
    case ExprKind::Cast:
      // A decimal constant is a cast of its text.
      if (StringAttr text = expr.getOperands()[0].asText())
        return isa<pre::DecimalType>(expr.getCastType()) &&
               !text.getValue().contains('-');
      return expr.getCastType().isF64() && allOperands();
    case ExprKind::Call:
      return catalog::function(expr.getFunction())
                 .is(catalog::Function::NonNegative) ||
             (expr.getFunction() == "coalesce" && allOperands());
    case ExprKind::Scalar: {
      Value read = owner->getOperand(bool(rows) + expr.getScalarIndex());
      return require(read, pre::makeColumn(lastColumnOf(read)));
    }
    default:
      return false;
    }
  }

  static ColumnAttr lastColumnOf(Value rows) {
    return pre::isRelation(rows) ? pre::schemaOf(rows).getColumns().back()
                                 : ColumnAttr::getValue(rows.getContext());
  }

  static bool isPromised(pre::ScanOp scan, ColumnAttr column) {
    auto source = scan.getSource()
                      ? SymbolTable::lookupNearestSymbolFrom<pre::SourceOp>(
                            scan, scan.getSourceAttr())
                      : nullptr;
    if (!source)
      return false;
    if (source.getRange())
      if (auto range =
              source.getRangeAttr().getAs<DenseF64ArrayAttr>(column.getName()))
        return range[0] >= 0;
    return source.getMetricType() == pre::MetricType::Counter;
  }

  bool throughStatistic(StringRef name, Value rows, ExprAttr argument,
                        std::optional<double> parameter) {
    using enum catalog::Measure::Sign;
    catalog::Measure::Sign sign = catalog::measure(name).sign;
    if (sign == Count || (sign == NonNegative && allowsArithmetic))
      return true;
    // A quantile below 0 is -Inf.
    return (sign == OfInput ||
            (sign == Interpolated && allowsArithmetic && parameter >= 0.0)) &&
           require(rows, argument);
  }

  bool throughAggregate(pre::AggregateOp aggregate, ColumnAttr column) {
    for (auto measure : aggregate.getMeasures().getAsRange<pre::MeasureAttr>())
      if (ArrayRef<ExprAttr> given = measure.getArguments();
          !pre::isRelation(aggregate) || measure.getOutput() == column)
        return throughStatistic(measure.getName(), aggregate.getInput(),
                                given.empty() ? nullptr : given[0],
                                given.size() > 1 ? given[1].asNumber()
                                                 : std::nullopt);
    return require(aggregate.getInput(), pre::makeColumn(column));
  }

  /// `read` gives an exact statistic of a state or of a population.
  bool throughRead(Operation *read, StatisticAttr statistic,
                   ColumnAttr column) {
    Value state = read->getOperand(0);
    Operation *build = buildOf(state);
    if (column != pre::schemaOf(read->getResult(0)).getColumns().back())
      return require(build->getOperand(0), pre::makeColumn(column));
    auto population = dyn_cast<MaintainPopulationOp>(build);
    ArrayRef<double> given = statistic.getArguments();
    return isa<SummaryAggOp, WindowMergeOp, RangeMergeOp, SummarySliceOp,
               SummaryMergeOp, MaintainPopulationOp>(
               asWritten(state).getDefiningOp()) &&
           throughStatistic(statistic.getName(), build->getOperand(0),
                            population ? pre::makeColumn(population.getColumn())
                                       : updateOf(state).getWeight(),
                            given.empty() ? std::nullopt
                                          : std::optional(given[0]));
  }

  bool throughOperator(pre::BinaryOp binary, ExprAttr value) {
    BinaryOperator kind = binary.getKind();
    if (kind == BinaryOperator::Or || keepsSign(kind))
      require(binary.getRhs(), value);
    else if (!isSetOperator(kind) && !isComparison(kind))
      return false;
    return require(binary.getLhs(), value);
  }

  /// Moves from a column of `op` to what must be non-negative in its inputs.
  bool descend(Operation *op, ColumnAttr column) {
    ExprAttr same = pre::makeColumn(column);
    if (auto scan = dyn_cast<pre::ScanOp>(op))
      return isPromised(scan, column);
    if (auto vector = dyn_cast<pre::VectorFromScalarOp>(op))
      return allowsArithmetic && splitExpr(op, {}, vector.getExpr());
    if (auto project = dyn_cast<pre::ProjectOp>(op)) {
      if (ExprAttr expr = project.getExprOf(column))
        return splitExpr(op, project.getInput(), expr);
      return require(project.getInput(), same);
    }
    if (auto aggregate = dyn_cast<pre::AggregateOp>(op))
      return throughAggregate(aggregate, column);
    if (auto window = dyn_cast<CounterWindowOp>(op))
      return throughStatistic(window.getMeasure().getName(), window.getInput(),
                              same, std::nullopt);
    if (auto finalize = dyn_cast<FinalizeOp>(op))
      return throughRead(op, finalize.getStatistic(), column);
    if (auto evaluate = dyn_cast<EvaluatePopulationOp>(op))
      return throughRead(op, evaluate.getStatistic(), column);
    if (auto binary = dyn_cast<pre::BinaryOp>(op))
      return allowsArithmetic && throughOperator(binary, same);
    if (auto join = dyn_cast<pre::JoinOp>(op))
      return allowsArithmetic && llvm::any_of(op->getOperands(), [&](Value in) {
               return pre::schemaOf(in).getField(column) && require(in, same);
             });
    // An estimate may stray below zero.
    if (auto choice = dyn_cast<ChoiceOp>(op))
      return !choice.getBudget() && require(choice.getInput(), same);
    return op->hasTrait<trait::KeepsValues>() &&
           require(op->getOperand(0), same);
  }

  bool allowsArithmetic;
  llvm::SmallSetVector<std::pair<Value, ExprAttr>, 8> claims;
};

} // namespace

bool isNonNegative(Value rows, ExprAttr weight) {
  return SignProof(/*allowsArithmetic=*/false).run(rows, weight);
}

bool isNonNegativeTerm(Value rows, ColumnAttr column) {
  return SignProof(/*allowsArithmetic=*/true)
      .run(rows, pre::makeColumn(column));
}

} // namespace asap
