// The natives for counters' windows, sliding windows, running totals and
// Exponential Histograms.

#include "dialects/asap/KeptWindow.h"
#include "dialects/asap/Windows.h"
#include "dialects/catalog/Measures.h"
#include "rules/natives/Windows.h"
#include <bit>
#include <numeric>

using namespace mlir;

namespace asap {
namespace {

/// How many sliding windows a sample may go into: where panes would do as well,
/// and where they would not.
constexpr int64_t maxActive = 12, maxActiveWithoutMerging = 60;
/// Fewer panes than this are as quickly merged as two totals are subtracted.
constexpr int64_t manyPanes = 8;
constexpr int64_t usualBucketsPerSize = 16;

std::optional<RelativeWindow> seriesWindowOf(Match &match, SummaryAggOp build,
                                             StringRef form) {
  return pre::isRelation(build.getInput())
             ? std::nullopt
             : summarizedWindowOf(match, build, form);
}

bool suffersFromMerging(Match &match, SummaryEstimateOp estimate) {
  FamilyAttr family = familyOf(estimate.getInput());
  Question question = match.memo().guarantees().ask(estimate.getInput(),
                                                    estimate.getStatistic());
  auto bound = [&] {
    constexpr double anyFailure = 0.01;
    ErrorBound found = family.getFamily().bound(family.getParams().vec(),
                                                question, anyFailure);
    return std::tuple(found.unknown, found.error, found.evidence);
  };
  auto unmerged = bound();
  question.merged = true;
  return bound() != unmerged;
}

Attribute measureFromEnds(Match &match, pre::AggregateOp aggregate) {
  if (pre::isRelation(aggregate) || !aggregate.getScalars().empty() ||
      !match.deployment().allowsWindow("counter"))
    return {};
  pre::MeasureAttr measure = aggregate.getMeasure();
  return catalog::measure(measure.getName()).is(catalog::Measure::FromEnds)
             ? measure
             : nullptr;
}

bool canSlide(Match &match, SummaryAggOp build) {
  return slidingWindowOf(build) && seriesWindowOf(match, build, "sliding");
}

Attribute eachSlide(Match &match, SummaryAggOp build) {
  auto window = seriesWindowOf(match, build, "sliding");
  if (!window)
    return {};
  return match.slot([&] {
    SmallVector<Attribute> answers;
    for (int64_t slide :
         match.index().alignmentsOf(build, window->length, window->offset))
      if (slide >= msPerSecond && slide < window->length)
        answers.push_back(match.getI64IntegerAttr(slide));
    return answers;
  });
}

bool fewAreActive(Match &match, SummaryAggOp build, IntegerAttr length,
                  IntegerAttr slide) {
  bool merges = build.getFamily().getFamily().mergeRule() != MergeRule::None &&
                llvm::none_of(build->getUsers(), [&](Operation *user) {
                  auto estimate = dyn_cast<SummaryEstimateOp>(user);
                  return estimate && suffersFromMerging(match, estimate);
                });
  return slide.getInt() > 0 &&
         length.getInt() / slide.getInt() <=
             (merges ? maxActive : maxActiveWithoutMerging);
}

Attribute shorterLength(Match &match, IntegerAttr length, IntegerAttr slide) {
  auto holdsFew = [](int64_t whole, int64_t part) {
    return part > 0 && whole > part && whole % part == 0 &&
           whole / part <= maxActive;
  };
  for (int64_t part : llvm::reverse(paneLevels))
    if (holdsFew(length.getInt(), part) && holdsFew(part, slide.getInt()))
      return match.getI64IntegerAttr(part);
  return {};
}

bool panesSubtract(Match &, PanesOp panes) {
  return formOf(panes) == WindowForm::Tumbling && panes.getType().isSeries() &&
         subtractsExactly(panes.getFamily().getFamily());
}

bool holdsManyPanes(Match &, IntegerAttr length, PanesOp panes) {
  return length.getInt() / panes.getWidth() >= manyPanes;
}

/// It goes by all the windows over the same rows, so that they share one.
Attribute narrowestBucket(Match &match, SummaryAggOp build) {
  auto window = seriesWindowOf(match, build, "exponential");
  if (!window)
    return {};
  const Index::Peers &peers = match.index().peersOf(build);
  int64_t width = paneLevels[0];
  for (int64_t alignment : peers.alignments)
    if (std::gcd(width, alignment) >= msPerSecond)
      width = std::gcd(width, alignment);
  for (int64_t level : paneLevels)
    if (4 * usualBucketsPerSize * level <= peers.shortest)
      width = level;
  return 4 * width <= window->length ? match.getI64IntegerAttr(width) : nullptr;
}

Attribute bucketsPerSize(Match &match, SummaryAggOp build, IntegerAttr width) {
  if (width.getInt() <= 0)
    return {};
  // Few enough that the oldest buckets are wider than the newest.
  uint64_t panes = match.index().peersOf(build).reach / width.getInt();
  return match.getI64IntegerAttr(
      std::clamp<int64_t>(std::bit_floor(panes / 4), 1, usualBucketsPerSize));
}

} // namespace

std::vector<Native> windowFormNatives() {
  using enum Native::Kind;
  return {
      define("SuffersFromMerging", Constraint, suffersFromMerging),
      define("MeasureFromEnds", Constraint, measureFromEnds),
      define("CanSlide", Constraint, canSlide),
      define("EachSlide", Constraint, eachSlide),
      define("FewAreActive", Constraint, fewAreActive),
      define("ShorterLength", Constraint, shorterLength),
      define("SubtractsExactly", Constraint, panesSubtract),
      define("HoldsManyPanes", Constraint, holdsManyPanes),
      define("NarrowestBucket", Constraint, narrowestBucket),
      define("BucketsPerSize", Constraint, bucketsPerSize),
  };
}

} // namespace asap
