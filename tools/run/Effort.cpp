#include "tools/run/Effort.h"

#include "dialects/pre/Ops.h"

using namespace mlir;

namespace asap::run {

constexpr int64_t maxEvaluations = 1'000'000'000;
constexpr int64_t maxNestedSteps = 1'000'000'000;

static double countEvaluations(pre::QueryOp query,
                               const runtime::Schedule &schedule) {
  auto pointsIn = [](int64_t span, std::optional<int64_t> step) {
    int64_t count = 1 + (step ? span / *step : 0);
    return static_cast<double>(count);
  };
  return pointsIn(schedule.end - schedule.start, query.getEvery()) *
         pointsIn(query.getRange().value_or(0), query.getStep());
}

LogicalResult checkEffort(ModuleOp module, const runtime::Schedule &schedule) {
  // How many steps the innermost subquery beneath an op takes for one of the
  // op's results. A lone subquery has the runtime's own, lower limit.
  struct Steps {
    double any = 0, nested = 0;
  };
  DenseMap<Operation *, Steps> stepsOf;
  for (Operation &op : module.getOps()) {
    Steps steps;
    for (Value input : op.getOperands()) {
      Steps below = stepsOf.lookup(input.getDefiningOp());
      steps = {std::max(steps.any, below.any),
               std::max(steps.nested, below.nested)};
    }
    if (auto subquery = dyn_cast<pre::SubqueryOp>(op)) {
      double own = std::max(1.0, static_cast<double>(subquery.getLength()) /
                                     static_cast<double>(subquery.getStep()));
      steps = {std::max(steps.any, 1.0) * own, steps.any * own};
    }
    stepsOf[&op] = steps;

    auto query = dyn_cast<pre::QueryOp>(op);
    if (!query || !query.getInput())
      continue;
    if (steps.nested > maxNestedSteps)
      return query.emitError("cannot run '")
             << query.getQueryName()
             << "': its nested subqueries have more than " << maxNestedSteps
             << " steps; give them longer steps";
    if (countEvaluations(query, schedule) > maxEvaluations)
      return query.emitError("cannot run '")
             << query.getQueryName() << "': it has more than " << maxEvaluations
             << " evaluations; bring --start nearer to --end, or give it a "
                "longer 'every' or 'step'";
  }
  return success();
}

} // namespace asap::run
