// The natives for a histogram that is read without its raw edges, and whose
// boundary error takes a share of the budget.

#include "dialects/asap/Windows.h"
#include "rules/natives/Windows.h"
#include <bit>

using namespace mlir;

namespace asap {
namespace {

/// The window of a quantile that may leave out samples at its ends.
struct SteadyWindow {
  /// `offset` is that of the oldest step that a range query asks for.
  int64_t length, offset, interval;
};

std::optional<SteadyWindow> steadyWindowOf(Match &match,
                                           SummaryEstimateOp estimate) {
  auto build = estimate.getInput().getDefiningOp<SummaryAggOp>();
  if (!build || !absorbsOmissions(estimate) ||
      pre::isRelation(build.getInput()))
    return std::nullopt;
  auto window = summarizedWindowOf(match, build, "exponential");
  if (!window)
    return std::nullopt;
  pre::SourceOp source =
      match.memo()
          .guarantees()
          .originOf(window->scan, pre::ColumnAttr::getValue(match.getContext()))
          .source;
  if (!source || !source.getSteady()) {
    if (!match.deployment().rawData)
      match.prune(estimate, "without raw data, an Exponential Histogram has a "
                            "bound only for a source that is declared steady");
    return std::nullopt;
  }
  int64_t range = 0;
  for (pre::QueryOp query : match.index().readers().of(estimate))
    range = std::max(range, query.getRange().value_or(0));
  return SteadyWindow{window->length, window->offset + range,
                      *source.getInterval()};
}

const Index::Peers &peersOf(Match &match, SummaryEstimateOp estimate) {
  return match.index().peersOf(
      estimate.getInput().getDefiningOp<SummaryAggOp>());
}

Attribute eachHalfBudget(Match &match, SummaryEstimateOp estimate) {
  if (!steadyWindowOf(match, estimate))
    return {};
  return match.slot([&] {
    llvm::SmallSetVector<Attribute, 2> halves;
    for (Operation *user : estimate->getUsers())
      if (auto choice = dyn_cast<ChoiceOp>(user); choice && choice.getBudget())
        halves.insert(pre::AccuracyAttr::get(
            match.getContext(), ErrorMetric::Rank,
            choice.getBudget()->getError() / 2,
            choice.getBudget()->getFailure(), choice.getBudget()->getScope(),
            choice.getBudget()->getEvidence(), /*tolerant=*/false));
    return SmallVector<Attribute>(halves.getArrayRef());
  });
}

Attribute errorOf(Match &, pre::AccuracyAttr budget) {
  return budget.getErrorAttr();
}

Attribute eachSizeWithin(Match &match, SummaryEstimateOp estimate,
                         pre::AccuracyAttr budget) {
  return match.slot([&] {
    const GuaranteeAnalysis &accuracy = match.memo().guarantees();
    Question question =
        accuracy.ask(estimate.getInput(), estimate.getStatistic());
    question.merged = true;
    auto sizes = accuracy.sizesFor(familyOf(estimate.getInput()).getFamily(),
                                   question, budget);
    return sizes ? SmallVector<Attribute>(sizes->begin(), sizes->end())
                 : SmallVector<Attribute>();
  });
}

/// The narrowest buckets may use half of the share, which leaves the rest to
/// those that widen. The width for the shortest window serves its peers too.
Attribute eachBucketWidthWithin(Match &match, SummaryEstimateOp estimate,
                                FloatAttr share) {
  auto window = steadyWindowOf(match, estimate);
  if (!window)
    return {};
  return match.slot([&] {
    SmallVector<int64_t> widths = {msPerSecond, 5 * msPerSecond,
                                   15 * msPerSecond};
    llvm::append_range(widths, paneLevels);
    llvm::SmallSetVector<Attribute, 2> answers;
    for (int64_t length : {window->length, peersOf(match, estimate).shortest})
      for (int64_t width : llvm::reverse(widths))
        if (narrowestShare(length, width, window->interval) <=
            share.getValueAsDouble() / 2) {
          answers.insert(match.getI64IntegerAttr(width));
          break;
        }
    if (answers.empty())
      match.prune(estimate, "the window holds too few samples for an "
                            "Exponential Histogram to leave out its ends");
    return SmallVector<Attribute>(answers.getArrayRef());
  });
}

Attribute eachBucketCountWithin(Match &match, SummaryEstimateOp estimate,
                                FloatAttr share) {
  auto window = steadyWindowOf(match, estimate);
  if (!window || !(share.getValueAsDouble() > 0))
    return {};
  return match.slot([&] {
    double own = widenedShare(window->length, window->offset, /*perSize=*/1);
    llvm::SmallSetVector<Attribute, 2> answers;
    for (double atOne :
         {own, std::max(own, peersOf(match, estimate).widenedShareAtOne)})
      if (double needed = atOne / (share.getValueAsDouble() / 2);
          needed <= maxBucketsPerSize)
        answers.insert(match.getI64IntegerAttr(
            std::bit_ceil(uint64_t(std::ceil(needed)))));
    if (answers.empty())
      match.prune(estimate,
                  "the window is too far back for the boundary error of an "
                  "Exponential Histogram to meet the target");
    return SmallVector<Attribute>(answers.getArrayRef());
  });
}

} // namespace

std::vector<Native> boundaryNatives() {
  using enum Native::Kind;
  return {
      define("EachHalfBudget", Constraint, eachHalfBudget),
      define("ErrorOf", Constraint, errorOf),
      define("EachSizeWithin", Constraint, eachSizeWithin),
      define("EachBucketWidthWithin", Constraint, eachBucketWidthWithin),
      define("EachBucketCountWithin", Constraint, eachBucketCountWithin),
  };
}

} // namespace asap
