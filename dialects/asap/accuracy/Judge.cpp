// Derives a value's guarantee from the estimates beneath it, and holds it
// against a budget.

#include "dialects/asap/Windows.h"
#include "dialects/asap/accuracy/Composition.h"
#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/asap/accuracy/ReadChecks.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/Syntax.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace asap {

using llvm::formatv;
using pre::AccuracyAttr;

Uncertainty GuaranteeAnalysis::estimating(Operation *op,
                                          ArrayRef<Estimated> columns) const {
  auto aggregate = dyn_cast<pre::AggregateOp>(op);
  Operation *build = aggregate ? op : buildOf(op->getOperand(0));
  Value rows = build->getOperand(0);
  auto keys = cast<pre::ReductionAttr>(*build->getInherentAttr("reduction"));
  for (Operation *step = op;
       step != build && !step->hasTrait<trait::MergesPanes>();
       step = step->getOperand(0).getDefiningOp())
    if (auto merge = dyn_cast<SummaryMergeOp>(step);
        merge && merge.getRollup()) {
      keys = merge.getRollupAttr();
      break;
    }

  Uncertainty own;
  own.mostRows = mostTuples(rows, keys.getKeys(),
                            keys.getKind() != pre::ReductionKind::By);
  own.sources[op].outputs = own.mostRows;
  own.sources[op].times = columns.size();
  for (const Estimated &column : columns) {
    if (column.statistic == "topk")
      own.rows = Uncertainty::Rows::TopK;
    using enum catalog::Measure::Sign;
    bool neverNegative = llvm::is_contained(
        {Count, NonNegative}, catalog::measure(column.statistic).sign);
    Promises promised = aggregate ? promisesOf(rows, column.read)
                                  : promisesOf(op->getOperand(0));
    own.columns[column.written] = {column.metric, column.error,
                                   neverNegative || promised.minValue >= 0};
  }
  return own;
}

ErrorBound GuaranteeAnalysis::ownBound(SummaryEstimateOp estimate,
                                       double failure) const {
  FamilyAttr family = familyOf(estimate.getInput());
  StatisticAttr statistic = estimate.getStatistic();
  Question question = ask(estimate.getInput(), statistic);
  auto claim = [&] {
    return family.getFamily().bound(family.getParams().vec(), question,
                                    failure);
  };
  ErrorBound claimed = claim();
  // The runtime trusts the state only for values of one sign, either one.
  if (!claimed.isKnown() && checkOf(estimate, *this) == ReadCheck::Sign &&
      canCheckSign(estimate)) {
    double least = std::exchange(question.promises.minValue, 0);
    ErrorBound ofPositive = claim();
    question.promises.minValue = least;
    question.promises.maxValue = 0;
    claimed = claim();
    if (claimed.isKnown() &&
        (!ofPositive.isKnown() || ofPositive.error > claimed.error))
      claimed = ofPositive;
  }
  // Where only a merge voids the bound, measurements may stand in for it.
  if (!claimed.isKnown() && std::exchange(question.merged, false) &&
      claim().isKnown())
    claimed.evidence = Evidence::Measured;
  ErrorBound bound =
      model.correct(claimed, family, statistic.getName(), failure);
  // Each sample that is left out moves a value's rank by at most one.
  bound.error += omittedShareOf(estimate.getInput());
  return bound;
}

GuaranteeAnalysis::Derivation
GuaranteeAnalysis::derive(Value value, AccuracyAttr budget) const {
  Derivation found;
  auto composeAt = [&](double failure) {
    found.estimates.clear();
    found.uncertainty = compose(
        value, budget.getTolerant(),
        [&](Operation *op) -> std::optional<Uncertainty> {
          auto estimate = dyn_cast<SummaryEstimateOp>(op);
          if (!estimate)
            return std::nullopt;
          const ErrorBound &bound = found.estimates[estimate] =
              ownBound(estimate, failure);
          return estimating(
              op, Estimated{estimate.getStatistic().getName(),
                            {},
                            estimate.getType().getFields().back().getColumn(),
                            bound.metric,
                            bound.isKnown() ? bound.error : 0});
        });
  };
  auto countOf = [&](SummaryEstimateOp estimate) {
    return found.uncertainty.sources.lookup(estimate).count(budget.getScope() ==
                                                            pre::Scope::Result);
  };

  // The chances of failure add up, so the values that can fail split the
  // budget.
  composeAt(budget.getFailure());
  double fallible = 0;
  for (auto &[estimate, bound] : found.estimates)
    fallible += bound.failure > 0 ? countOf(estimate) : 0;
  if (fallible > 1 && std::isfinite(fallible))
    composeAt(budget.getFailure() / fallible);
  for (auto &[estimate, bound] : found.estimates) {
    found.evidence = std::max(found.evidence, bound.evidence);
    found.failure += bound.failure > 0 ? countOf(estimate) * bound.failure : 0;
  }
  // Rounding must not push the shares past the whole.
  if (found.failure <= budget.getFailure() * (1 + 1e-12))
    found.failure = std::min(found.failure, budget.getFailure());
  return found;
}

ErrorBound GuaranteeAnalysis::boundOf(Value value, double failure) const {
  Derivation found =
      derive(value, AccuracyAttr::get(value.getContext(), std::nullopt, 0.0,
                                      failure, pre::Scope::Value,
                                      Evidence::Measured, /*tolerant=*/true));
  for (auto &[estimate, bound] : found.estimates)
    if (!bound.isKnown())
      return bound;
  Derived error = found.uncertainty.worst();
  if (!error || std::isinf(found.failure))
    return {.unknown = error ? "nothing bounds how many estimates it rests on"
                             : error.error()};
  return {error->metric, error->error, found.failure, found.evidence};
}

/// Whether every estimate beneath `value` lies in a choice with a budget of its
/// own, which answers for it.
static bool delegatesEstimates(Value value) {
  llvm::SetVector<Operation *> reached;
  reached.insert(value.getDefiningOp());
  for (size_t i = 0; i < reached.size(); ++i) {
    if (isa<SummaryEstimateOp>(reached[i]))
      return false;
    if (auto choice = dyn_cast<ChoiceOp>(reached[i]);
        !choice || !choice.getBudget())
      for (Value input : reached[i]->getOperands())
        reached.insert(input.getDefiningOp());
  }
  return true;
}

GuaranteeAnalysis::Verdict GuaranteeAnalysis::judge(Value value,
                                                    AccuracyAttr budget) const {
  if (isExact(value))
    return {Verdict::Meets, ""};
  if (budget.isExact())
    return {Verdict::Misses, "an estimate cannot meet an exact target"};
  if (delegatesEstimates(value))
    return {Verdict::Meets, ""};

  Derivation found = derive(value, budget);
  StringRef name;
  for (auto &[estimate, bound] : found.estimates) {
    const Family &family = familyOf(estimate.getInput()).getFamily();
    name = family.name();
    if (auto refusal =
            refuseMetric(family, estimate.getStatistic().getName(), budget))
      return {Verdict::Misses, *refusal};
    if (!bound.isKnown())
      return {Verdict::Unknown,
              formatv("{0} has no error bound here: {1}", name, bound.unknown)};
    if (bound.evidence > budget.getEvidence())
      return {
          bound.evidence == Evidence::Measured ? Verdict::Unknown
                                               : Verdict::Misses,
          formatv(
              "{0} has a bound that is only {1}, and the target asks for {2}",
              name, nameOf(bound.evidence), nameOf(budget.getEvidence()))};
  }
  Derived error = found.uncertainty.worst();
  if (!error)
    return {Verdict::Unknown, error.error()};
  if (std::isinf(found.failure))
    return {Verdict::Unknown, formatv("{0} may fail for each value, and "
                                      "nothing bounds how many there are: "
                                      "declare the source's max_distinct",
                                      name)};
  if (error->error > budget.getError() || found.failure > budget.getFailure())
    return {Verdict::Misses,
            formatv("{0} is too small for the target: its error is {1:F4}",
                    name, error->error)};
  return {Verdict::Meets, ""};
}

AccuracyAttr GuaranteeAnalysis::guaranteeOf(Value value,
                                            AccuracyAttr budget) const {
  if (isExact(value))
    return AccuracyAttr::getExact(value.getContext());
  Derivation found = derive(value, budget);
  ValueError error = *found.uncertainty.worst();
  bool compares = found.uncertainty.rows == Uncertainty::Rows::Compared;
  if (error.isExact() && !compares)
    return AccuracyAttr::getExact(value.getContext());
  return AccuracyAttr::get(value.getContext(), error.metric, error.error,
                           found.failure, budget.getScope(), found.evidence,
                           compares);
}

SmallVector<std::string>
GuaranteeAnalysis::provenanceOf(Value value, AccuracyAttr budget) const {
  SmallVector<std::string> lines;
  if (!isExact(value))
    for (auto &[estimate, bound] : derive(value, budget).estimates) {
      lines.push_back(
          formatv("{0} from {1}: {2} error {3}, failure {4}, {5}",
                  toString(estimate.getStatistic()),
                  toString(familyOf(estimate.getInput())), nameOf(bound.metric),
                  pre::formatNumber(bound.error),
                  pre::formatNumber(bound.failure), nameOf(bound.evidence)));
      if (double share = omittedShareOf(estimate.getInput()))
        lines.back() += formatv("; {0} of the error is for the buckets at the "
                                "window's ends, which are left out",
                                pre::formatNumber(share));
    }
  return lines;
}

} // namespace asap
