#include "dialects/asap/accuracy/Composition.h"

#include "dialects/asap/Visit.h"
#include "dialects/asap/Weights.h"
#include "dialects/asap/accuracy/ReadChecks.h"
#include "dialects/asap/accuracy/Rescoring.h"
#include "dialects/pre/Expr.h"

using namespace mlir;

namespace asap {

using pre::ColumnAttr, pre::ExprAttr, pre::ExprKind;
using Rows = Uncertainty::Rows;

Derived Uncertainty::worst() const {
  if (!unknown.empty())
    return tl::unexpected(unknown);
  Derived error = compared;
  for (const auto &[column, own] : columns)
    error = error.and_then(
        [&](const ValueError &soFar) { return either(soFar, own); });
  return error;
}

namespace {

/// Applies one op's contract to what is uncertain about its inputs.
class Step {
public:
  Step(Operation *op, ArrayRef<const Uncertainty *> inputs, bool tolerant)
      : op(op), inputs(inputs), tolerant(tolerant),
        value(ColumnAttr::getValue(op->getContext())), out(*inputs[0]) {
    for (const Uncertainty *input : inputs.drop_front()) {
      for (auto [source, reliance] : input->sources) {
        auto [entry, isNew] = out.sources.try_emplace(source, reliance);
        entry->second.onAll |= reliance.onAll;
        entry->second.times += isNew ? 0 : reliance.times;
      }
      out.rows = std::max(out.rows, input->rows);
      keep(either(out.compared, input->compared), out.compared);
      out.mostRows = INFINITY;
      if (!input->unknown.empty())
        out.unknown = input->unknown;
    }
  }

  Uncertainty run() {
    // An estimated top-k may only be renamed, ordered and cut short.
    if (out.rows == Rows::TopK &&
        !isa<pre::ProjectOp, pre::SortOp, pre::LimitOp, MaterializeOp>(op))
      refuse("nothing can be computed from an estimated top-k");
    // Other errors are of one statistic of some rows, and not of a series'
    // value. They survive a new name, which MetricsQL gives a quantile.
    auto relabel = dyn_cast<pre::RelabelOp>(op);
    bool renames = relabel && relabel.getLabel().getName() == "__name__";
    if (out.rows != Rows::TopK && !isa<MaterializeOp>(op) && !renames &&
        pre::schemaOf(op->getResult(0)).isSeries())
      for (const Uncertainty *input : inputs)
        if (Derived error = input->worst().and_then(expectValueMetric); !error)
          refuse(error.error());
    if (out.unknown.empty())
      visitOperator(op, [this]<typename Op>(Op known) {
        if constexpr (Op::getErrorRule() == ErrorRule::OwnError)
          apply(known);
        else if (Op::getErrorRule() == ErrorRule::NoBound ||
                 mentionsEstimate(op->getPropertiesAsAttribute()))
          refuseOp();
      });
    return std::move(out);
  }

private:
  void refuse(const Twine &why) {
    if (out.unknown.empty())
      out.unknown = why.str();
  }
  void refuseOp() {
    refuse("no error bound is carried through " + op->getName().getStringRef());
  }

  void keep(const Derived &error, ValueError &slot) {
    if (error)
      slot = *error;
    else
      refuse(error.error());
  }

  void set(ColumnAttr column, const Derived &error) {
    out.columns.erase(column);
    if (!error || !error->isExact())
      keep(error, out.columns[column]);
  }

  bool mentionsEstimate(Attribute attribute) const {
    return attribute &&
           attribute
               .walk([&](ColumnAttr column) {
                 bool found =
                     llvm::any_of(inputs, [&](const Uncertainty *input) {
                       return input->columns.contains(column);
                     });
                 return found ? WalkResult::interrupt() : WalkResult::advance();
               })
               .wasInterrupted();
  }

  /// An exact column has a sign too: it may be added to an estimate.
  ValueError errorOfColumn(size_t input, ColumnAttr column) const {
    const auto &estimates = inputs[input]->columns;
    if (estimates.contains(column))
      return estimates.lookup(column);
    return {.nonNegative = isNonNegativeTerm(op->getOperand(input), column)};
  }

  Derived errorIn(ExprAttr expr) const {
    return errorOf(expr, [&](ExprAttr leaf) -> Derived {
      if (ColumnAttr column = leaf.asColumn())
        return errorOfColumn(0, column);
      size_t first = inputs.size() -
                     cast<OperatorOpInterface>(op).getScalarOperands().size();
      size_t index = first + leaf.getScalarIndex();
      const Uncertainty &read = *inputs[index];
      if (leaf.getKind() == ExprKind::Scalar && read.isExact())
        return errorOfColumn(
            index,
            pre::isRelation(op->getOperand(index))
                ? pre::schemaOf(op->getOperand(index)).getColumns().back()
                : value);
      if (leaf.getKind() == ExprKind::Scalar && read.rows == Rows::Exact)
        return read.worst();
      if (read.isExact() && !mentionsEstimate(leaf))
        return ValueError();
      return tl::unexpected<std::string>(
          "no error bound is carried through a subquery's rows");
    });
  }

  /// Rows are picked or ordered by a value with this error.
  void compare(const Derived &error) {
    if (error && error->isExact())
      return;
    if (!tolerant)
      return refuse(
          "it compares an estimate, which needs thresholds: tolerant");
    out.rows = Rows::Compared;
    keep(error.and_then(expectValueMetric).and_then([&](const ValueError &own) {
      return either(out.compared, own);
    }),
         out.compared);
  }

  void compareIn(ExprAttr condition) {
    ExprKind kind = condition.getKind();
    if (kind == ExprKind::And || kind == ExprKind::Or ||
        kind == ExprKind::Not) {
      for (ExprAttr term : condition.getOperands())
        compareIn(term);
    } else if (kind == ExprKind::Binary) {
      // `value = value` only drops NaN, which is near no number.
      if (condition.getOperator() == pre::BinaryOperator::Eq &&
          condition.getOperands()[0] == pre::makeColumn(value) &&
          condition.getOperands()[1] == pre::makeColumn(value))
        return;
      for (ExprAttr side : condition.getOperands())
        compare(errorIn(side));
    } else if (Derived error = errorIn(condition); !error) {
      refuse(error.error());
    }
  }

  void relyOnAll() {
    for (auto &[source, reliance] : out.sources)
      reliance.onAll = true;
  }

  void apply(pre::ProjectOp project) {
    out.columns.clear();
    for (auto [column, expr] :
         llvm::zip(project.getColumns(), project.getExprs()))
      set(cast<ColumnAttr>(column), errorIn(cast<ExprAttr>(expr)));
    // A top-k keeps its promise even if its scores are dropped.
    if (out.rows == Rows::TopK)
      keep(inputs[0]->worst(), out.compared);
  }

  void apply(pre::ScalarOp scalar) { set(value, errorIn(scalar.getExpr())); }
  void apply(pre::VectorFromScalarOp vector) {
    set(value, errorIn(vector.getExpr()));
  }
  void apply(pre::FilterOp filter) { compareIn(filter.getPredicate()); }

  void apply(pre::SortOp sort) {
    if (out.rows == Rows::TopK)
      return;
    for (auto key : sort.getKeys().getAsRange<pre::SortKeyAttr>())
      if (out.columns.contains(key.getColumn())) {
        compare(out.columns[key.getColumn()]);
        relyOnAll();
      }
    if (mentionsEstimate(sort.getPartitionAttr()))
      refuseOp();
  }

  void apply(pre::SubqueryOp subquery) {
    double steps = std::ceil(double(subquery.getLength()) / subquery.getStep());
    for (auto &[source, reliance] : out.sources)
      reliance.times *= steps;
    out.mostRows *= steps;
  }

  void apply(pre::BinaryOp binary) {
    ValueError lhs = errorOfColumn(0, value), rhs = errorOfColumn(1, value);
    pre::BinaryOperator kind = binary.getKind();
    if (kind == pre::BinaryOperator::Or) {
      if (out.rows != Rows::Exact)
        refuse(
            "'or' could take the wrong side after a comparison of estimates");
      set(value, either(lhs, rhs));
    } else if (isSetOperator(kind)) {
      if (inputs[1]->rows != Rows::Exact)
        relyOnAll();
    } else if (!isComparison(kind)) {
      set(value, arithmetic(kind, lhs, rhs));
    } else if (binary.getReturnBool()) {
      refuse("'bool' turns a small error into a large one");
    } else {
      compare(lhs);
      compare(rhs);
    }
  }

  void apply(pre::JoinOp join) {
    using enum pre::JoinKind;
    if (mentionsEstimate(join.getPredicateAttr()) || out.rows != Rows::Exact)
      return refuseOp();
    if (!llvm::is_contained({Semi, Anti, Mark}, join.getKind()))
      for (const auto &entry : inputs[1]->columns)
        out.columns.insert(entry);
  }

  void reduce(StringRef measure, Value rows, ColumnAttr from, ColumnAttr to,
              pre::ReductionAttr keys) {
    if (out.rows != Rows::Exact)
      return refuse(
          "nothing can be aggregated after a comparison of estimates");
    if (keys.getKind() != pre::ReductionKind::PerEntity)
      relyOnAll();
    // An estimate is present, and not NULL, exactly when the true value is.
    if (!inputs[0]->columns.contains(from) || measure == "count")
      return;
    ValueError error = inputs[0]->columns.lookup(from);
    bool isNonNegative = error.nonNegative;
    // Checked estimates all have the same sign, or else are all exact.
    error.nonNegative =
        isNonNegative || canCheckSign(asWritten(rows).getDefiningOp());
    set(to,
        reduced(measure, error, inputs[0]->mostRows).map([&](ValueError all) {
          all.nonNegative = isNonNegative;
          return all;
        }));
  }

  void apply(pre::AggregateOp aggregate) {
    if (mentionsEstimate(aggregate.getReduction()) ||
        llvm::any_of(inputs.drop_front(),
                     [](const Uncertainty *read) { return !read->isExact(); }))
      return refuseOp();
    auto measures = aggregate.getMeasures().getAsRange<pre::MeasureAttr>();
    if (!measures.empty() && aggregate.getMeasure().picksRows()) {
      compare(errorIn(aggregate.getMeasure().getArguments()[0]));
      return relyOnAll();
    }
    out.columns.clear();
    for (pre::MeasureAttr measure : measures) {
      ArrayRef<ExprAttr> arguments = measure.getArguments();
      if (mentionsEstimate(measure) &&
          (measure.getDistinct() || measure.getFilter() ||
           arguments.size() > 1))
        return refuseOp();
      reduce(measure.getName(), aggregate.getInput(),
             arguments.empty() ? nullptr : arguments[0].asColumn(),
             pre::isRelation(aggregate) ? measure.getOutput() : value,
             aggregate.getReduction());
    }
  }

  /// The finalize that reads the state works out the error.
  void apply(SummaryAggOp build) {
    if (!build.getFamily().getFamily().isExact() ||
        build.getUpdate().getFilter() || mentionsEstimate(build.getReduction()))
      refuseOp();
  }

  void apply(FinalizeOp finalize) {
    auto build = asWritten(finalize.getInput()).getDefiningOp<SummaryAggOp>();
    if (!build)
      return refuseOp();
    out.columns.clear();
    reduce(finalize.getStatistic().getName(), build.getInput(),
           build.getUpdate().getColumn(),
           finalize.getType().getFields().back().getColumn(),
           build.getReduction());
  }

  Operation *op;
  ArrayRef<const Uncertainty *> inputs;
  bool tolerant;
  ColumnAttr value;
  Uncertainty out;
};

} // namespace

Uncertainty
compose(Value value, bool tolerant,
        function_ref<std::optional<Uncertainty>(Operation *)> sourceAt) {
  DenseMap<Operation *, Uncertainty> found;
  visitInputsFirst(
      value.getDefiningOp(), [&](Operation *op) { return found.contains(op); },
      [&](Operation *op) {
        auto inputs = llvm::map_to_vector(
            op->getOperands(), [&](Value input) -> const Uncertainty * {
              return &found.at(input.getDefiningOp());
            });
        const auto *inexact = llvm::find_if(
            inputs, [](const Uncertainty *input) { return !input->isExact(); });
        std::optional<Uncertainty> own = sourceAt(op);
        Uncertainty result;
        if (own) {
          result = std::move(*own);
          if (inexact != inputs.end())
            result.unknown = "it estimates from estimates";
        } else if (isa<ChoiceOp>(op) && isTransparent(op)) {
          result = *inputs[0];
        } else if (SummaryEstimateOp top =
                       inexact != inputs.end() ? rescoredBy(op) : nullptr) {
          // Its scores are exact, but it may miss the same items.
          result = found.at(top);
          ValueError error =
              result.columns.lookup(top.getType().getColumns().back());
          result.columns.clear();
          result.columns[pre::schemaOf(op->getResult(0)).getColumns().back()] =
              error;
        } else if (inexact != inputs.end()) {
          result = Step(op, inputs, tolerant).run();
        }
        found.try_emplace(op, std::move(result));
      });
  return found.at(value.getDefiningOp());
}

} // namespace asap
