#include "passes/target/serve/UpstreamCosts.h"

using namespace mlir;

namespace asap::serve {
namespace {

// Nanoseconds of Prometheus 3.5's CPU, as test/bench/upstream_costs.py fits
// them.
constexpr double requestNs = 230'000;
/// To find one series of a selector, and to decode one of its samples.
constexpr double selectNs = 4800, decodeNs = 77;
/// For each row that an operator takes in at each step, and for each sample in
/// that row's window.
constexpr double rowNs = 79, windowSampleNs = 1.2;
/// To write one series' labels, and one point, as JSON.
constexpr double writeSeriesNs = 1000, writePointNs = 130;

// Nanoseconds of our own, to send a request and parse the reply.
constexpr double callNs = 100'000, parseSeriesNs = 1000, parsePointNs = 60;

/// Prometheus shares nothing between the parts of a query, so it is a tree.
double evaluationNs(Value value, Steps steps, const Estimates &estimates) {
  value = asWritten(value);
  Operation *op = value.getDefiningOp();
  const Estimate &out = estimates.of(value);
  if (auto selector = dyn_cast<pre::TimeRangeOp>(op)) {
    // It decodes all from the first window's start to the last one's end.
    double span = double(selector.getLength()) + (steps.count - 1) * steps.step;
    return out.count * selectNs + span * out.rowsPerMs * decodeNs;
  }
  if (auto subquery = dyn_cast<pre::SubqueryOp>(op)) {
    auto step = double(subquery.getStep());
    double span = double(subquery.getLength()) + (steps.count - 1) * steps.step;
    return evaluationNs(subquery.getInput(), {span / step + 1, step},
                        estimates);
  }
  double ns = 0;
  for (Value input : op->getOperands()) {
    const Estimate &rows = estimates.of(input);
    ns += evaluationNs(input, steps, estimates);
    if (isa<pre::TimeShiftOp>(op))
      continue;
    ns += steps.count * rows.count * rowNs;
    if (pre::schemaOf(input).getKind() == pre::ResultKind::Range)
      ns += steps.count * rows.rows() * windowSampleNs;
  }
  return ns;
}

} // namespace

double queryNs(Value value, Steps steps, const Estimates &estimates) {
  return requestNs + evaluationNs(value, steps, estimates) +
         estimates.of(value).count *
             (writeSeriesNs + steps.count * writePointNs);
}

double readingNs(Value value, Steps steps, const Estimates &estimates) {
  return callNs + estimates.of(value).count *
                      (parseSeriesNs + steps.count * parsePointNs);
}

double fetchNs(const Estimate &samples, double span) {
  return requestNs + callNs +
         samples.count * (selectNs + writeSeriesNs + parseSeriesNs) +
         span * samples.rowsPerMs * (decodeNs + writePointNs + parsePointNs);
}

} // namespace asap::serve
