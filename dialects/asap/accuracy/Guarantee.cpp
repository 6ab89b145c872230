#include "dialects/asap/accuracy/Guarantee.h"

#include "dialects/asap/Items.h"
#include "dialects/asap/Windows.h"
#include "dialects/asap/accuracy/Rescoring.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace asap {

using llvm::formatv;
using pre::AccuracyAttr;

bool anyUpstream(Value value, function_ref<bool(Operation *)> test) {
  llvm::SmallPtrSet<Operation *, 16> seen;
  bool found = false;
  visitInputsFirst(
      value.getDefiningOp(),
      [&](Operation *op) { return found || seen.contains(op); },
      [&](Operation *op) {
        seen.insert(op);
        found |= test(op);
      });
  return found;
}

bool isExact(Value value) {
  return !anyUpstream(value, llvm::IsaPred<SummaryEstimateOp>);
}

std::optional<std::string>
refuseMetric(const Family &family, StringRef statistic, AccuracyAttr budget) {
  ErrorMetric metric = family.findStatistic(statistic)->metric;
  if (metric == metricOf(budget))
    return std::nullopt;
  return formatv("{0} bounds {1} error, and the target is {2}", family.name(),
                 nameOf(metric), nameOf(metricOf(budget)));
}

tl::expected<SmallVector<FamilyAttr>, std::string>
GuaranteeAnalysis::sizesFor(const Family &family, const Question &question,
                            AccuracyAttr budget) const {
  ErrorTarget target;
  if (!family.isExact()) {
    if (auto refusal = refuseMetric(family, question.statistic, budget))
      return tl::unexpected(*refusal);
    target = {family.findStatistic(question.statistic)->metric,
              budget.getError(), budget.getFailure()};
  }
  SmallVector<FamilyAttr> sizes =
      model.sizesWithin(family, question.statistic, budget);
  auto params = family.sizeFor(question, target);
  if (!params && sizes.empty())
    return tl::unexpected(params.error());
  if (params)
    if (auto own = FamilyAttr::get(budget.getContext(), family, *params);
        !llvm::is_contained(sizes, own))
      sizes.push_back(own);
  return sizes;
}

Question GuaranteeAnalysis::ask(Value state, StatisticAttr statistic,
                                pre::ColumnAttr column) const {
  return {statistic.getName().str(), statistic.getArguments().vec(),
          isBuiltInParts(state, statistic) ||
              anyUpstream(state,
                          [](Operation *op) {
                            return (isa<SummaryMergeOp>(op) ||
                                    op->hasTrait<trait::MergesPanes>()) &&
                                   !readsWholeWindow(op);
                          }),
          promisesOf(state, column)};
}

static bool onlyPicksColumns(Operation *op) {
  auto project = dyn_cast<pre::ProjectOp>(op);
  return project && pre::isRelation(project) &&
         llvm::all_of(project.getExprs().getAsRange<pre::ExprAttr>(),
                      [](pre::ExprAttr expr) { return expr.asColumn(); });
}

static bool isTopK(Operation *op) {
  if (rescoredBy(op))
    return true;
  if (auto aggregate = dyn_cast<pre::AggregateOp>(op))
    return !aggregate.getMeasures().empty() &&
           aggregate.getMeasure().getName() == "topk";
  StatisticAttr statistic = statisticOf(op);
  return statistic && statistic.isTopK();
}

Operation *answerOf(Value result) {
  Operation *op = result.getDefiningOp(), *firstSort = nullptr;
  for (; isa<MaterializeOp, pre::SortOp>(op) || onlyPicksColumns(op);
       op = op->getOperand(0).getDefiningOp())
    if (!firstSort && isa<pre::SortOp>(op))
      firstSort = op;
  return !firstSort || isTopK(asWritten(op->getResult(0)).getDefiningOp())
             ? op
             : firstSort;
}

bool isEstimatedTopK(Value result) {
  Operation *answer = answerOf(result);
  return rescoredBy(answer) ||
         (isa<SummaryEstimateOp>(answer) && isTopK(answer));
}

} // namespace asap
