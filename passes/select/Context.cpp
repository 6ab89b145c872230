#include "passes/select/Context.h"

#include "dialects/asap/KeptWindow.h"
#include "dialects/pre/Duration.h"
#include <numeric>

using namespace mlir;

namespace asap {

Context Context::of(pre::QueryOp query, int index) {
  Context context{.query = index, .grid = Grid::of(query)};
  const Grid &grid = context.grid;
  if (grid.step) {
    int64_t steps = grid.range / grid.step;
    context.evaluations = steps + 1;
  }
  // A query that runs once may run at any time.
  context.period = grid.every ? std::gcd(grid.every, grid.step) : 1;
  context.periodOffset = grid.phase - grid.range;
  context.reach = grid.range;
  return context;
}

Context Context::beneath(Operation *op) const {
  if (isa<UpstreamOp>(op))
    return {.phase = Phase::Upstream};
  Context inner = *this;
  if (auto stored = dyn_cast<MaterializeOp>(op)) {
    if (stored.getTiming() == Timing::Ingestion)
      return {.phase = Phase::Ingestion};
    if (panesOf(stored) || keepsWindow(stored))
      return stored.getKept() ? Context{.phase = Phase::Kept}
                              : Context{.phase = Phase::Batch, .grid = grid};
    inner.query = everyQuery;
    if (stored.getKept())
      inner.evaluations = newEvaluations();
  } else if (auto subquery = dyn_cast<pre::SubqueryOp>(op)) {
    // Capped, so that a cost is finite however deeply subqueries nest.
    inner.evaluations = std::min(
        inner.evaluations * (double(subquery.getLength()) / subquery.getStep()),
        1e30);
    inner.period = subquery.getStep();
    inner.periodOffset = 0;
    inner.reach += subquery.getLength();
  } else if (auto shift = dyn_cast<pre::TimeShiftOp>(op)) {
    int64_t offset = shift.getOffset().value_or(0);
    inner.detached |= shift.isPinned() || offset < 0;
    inner.reach += std::max<int64_t>(offset, 0);
  }
  return inner;
}

double Context::newEvaluations() const {
  return grid.every ? std::min(evaluations, double(grid.every) / double(period))
                    : evaluations;
}

Edges edgesOf(const Context &context, int64_t length, int64_t offset,
              int64_t paneWidth) {
  // An end falls equally often on each of the positions in a pane that are
  // `step` apart.
  int64_t step = std::gcd(context.period, paneWidth);
  auto average = [&](int64_t first) {
    return (first - floorToMultiple(first, step)) + (paneWidth - step) / 2.0;
  };
  int64_t end = context.periodOffset - offset;
  return {average(length - end), average(end)};
}

} // namespace asap
