// Lowers windows, subqueries and the functions that roll them up.

#include "dialects/catalog/Measures.h"
#include "passes/frontend/metricsql/Lowering.h"

#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

using namespace mlir;
using namespace asap::pre;
using asap::promql::Shift;

namespace asap::metricsql {

/// How far before a window VictoriaMetrics looks for the previous sample.
static constexpr int64_t lookBehind = 5 * msPerMinute;
/// In seconds, as in PromQL.
static constexpr double maxTimestamp = 1e15;

int64_t Lowering::lengthOf(Source source, const Duration &duration,
                           bool isSigned) {
  double length = duration.at(frame.step);
  if (std::abs(length) <= double(maxDuration) && (isSigned || length >= 0))
    return std::llround(length);
  reject(
      source.position,
      "a window or a step is from 0 to 292 years, and so is an offset's size");
  return 0;
}

Shift Lowering::shiftOf(const Expr &argument) {
  Shift shift{lengthOf(argument, argument.offset, /*isSigned=*/true)};
  if (argument.kind != Expr::Window || argument.operands.size() == 1)
    return shift;
  ExprAttr time = lowerNode(argument.operands[1]).scalar;
  if (time == makeCall(context, "start"))
    shift.anchor = Shift::Anchor::Start;
  else if (time == makeCall(context, "end"))
    shift.anchor = Shift::Anchor::End;
  else if (time && std::abs(time.asNumber().value_or(NAN)) <= maxTimestamp)
    shift.at = int64_t(*time.asNumber() * msPerSecond);
  else
    reject(argument.operands[1].position,
           "not supported: '@' with anything but a time in seconds, start() or "
           "end()");
  return shift;
}

int64_t Lowering::checkReach(Source source, int64_t length) {
  if (length > maxDuration)
    reject(source.position, "the window reaches back more than 292 years");
  return std::min(length, maxDuration);
}

Lowering::Windows Lowering::lowerWindows(const Expr &argument) {
  const Expr &inner =
      argument.kind == Expr::Window ? argument.operands[0] : argument;
  Shift moved = shiftOf(argument);
  Windows windows{
      .length = lengthOf(argument, argument.window.value_or(Duration()), false),
      .isInstant = frame.isInstant || moved.isPinned()};

  if (inner.kind == Expr::Selector && !argument.isSubquery) {
    windows.samples = shift(inner, scan(inner, inner.matchers), moved);
    // The millisecond is because VictoriaMetrics includes the earliest time.
    Value range = create<TimeRangeOp>(
        inner, windows.samples, RangeKind::Range,
        checkReach(argument,
                   std::max(windows.length, frame.step) + lookBehind + 1));
    windows.reaching = {.rows = range,
                        .all = range,
                        .carriesName = true,
                        .keepsName = true,
                        .metric = metricOf(inner.matchers).value_or(""),
                        .mayBeInfinite = samplesMayBeInfinite};
  } else {
    lowerSubquery(argument, inner, moved, windows);
  }
  return windows;
}

/// VictoriaMetrics widens a subquery by a step at each end, and then outward to
/// multiples of the step. The extra points decide which series exist, and how
/// far apart their points usually are.
void Lowering::lowerSubquery(const Expr &argument, const Expr &inner,
                             Shift moved, Windows &windows) {
  auto seconds = [&](double ms) { return number(ms / msPerSecond); };
  int64_t step = lengthOf(argument, argument.step.value_or(Duration()), false);
  step = step != 0 ? step : frame.step;
  int64_t reach = checkReach(argument, windows.length + lookBehind + 2 * step);
  windows.lead = 2 * step - 1;

  ExprAttr start = frame.start, end = frame.end;
  if (moved.isPinned())
    start = end =
        moved.at
            ? seconds(double(*moved.at))
            : makeCall(context,
                       moved.anchor == Shift::Anchor::Start ? "start" : "end");
  // The last multiple of the step up to `time + by`. The half millisecond keeps
  // rounding from losing one.
  auto aligned = [&](ExprAttr time, int64_t by) {
    time =
        compute(Operator::Add, time, seconds(double(by - moved.offset) + 0.5));
    time =
        makeCall(context, "floor", compute(Operator::Div, time, seconds(step)));
    return compute(Operator::Mul, time, seconds(step));
  };
  Frame within = {.start = aligned(start, step - reach),
                  .end = aligned(end, windows.lead),
                  .step = step,
                  .isSubquery = true};
  // The windows of a graph's steps must leave no stretch of time out.
  int64_t length = std::max(reach, windows.isInstant ? 0 : frame.step);

  llvm::SaveAndRestore outer(frame, within);
  windows.reaching = lowerSeries(inner);
  windows.reaching.all = everSeen(argument, windows.reaching.all);
  ExprAttr first = compute(Operator::Sub, within.start, seconds(0.5));
  moved.offset -= windows.lead;
  changeBoth(windows.reaching, [&](Value input) {
    if (length > reach)
      input = create<FilterOp>(
          argument, input, Reads(),
          makeBinary(Operator::Gt, makeCall(context, "time"), first));
    Value steps = create<SubqueryOp>(
        argument, input, checkReach(argument, length + windows.lead), step);
    return shift(argument, steps, moved);
  });
}

Lowering::Result Lowering::rollUp(Source source, const Windows &windows,
                                  StringRef measure, bool isPlain,
                                  bool keepsName, ArrayRef<ExprAttr> parameters,
                                  const Reads &reads) {
  auto perSeries = ReductionAttr::get(context, ReductionKind::PerEntity);
  Result result = windows.reaching;
  result.keepsName &= keepsName;
  result.mayBeInfinite |=
      !parameters.empty() && measure == "quantile" &&
      !(std::abs(parameters[0].asNumber().value_or(NAN) - 0.5) <= 0.5);
  SmallVector<ExprAttr> arguments = stepArguments(windows.isInstant);
  arguments.push_back(number(double(windows.length) / msPerSecond));
  auto withLead = [&](SmallVector<ExprAttr> all) {
    if (windows.lead != 0)
      all.push_back(number(double(windows.lead) / msPerSecond));
    return all;
  };
  result.all = aggregate(source, result.all, {}, perSeries, "metricsql_exists",
                         withLead(arguments));

  if (!isPlain || !windows.samples || result.metric.empty()) {
    llvm::append_range(arguments, parameters);
    result.rows =
        aggregate(source, result.rows, reads, perSeries,
                  ("metricsql_" + measure).str(), withLead(arguments));
    return result;
  }

  // PromQL's own measure, which families and panes can answer.
  Value range =
      create<TimeRangeOp>(source, windows.samples, RangeKind::Range,
                          windows.length != 0 ? windows.length : frame.step);
  arguments = {sampleValue()};
  llvm::append_range(arguments, parameters);
  result.rows = aggregate(source, range, reads, perSeries, measure, arguments);
  result.mayBeNaN =
      result.mayBeInfinite &&
      llvm::is_contained({"sum", "avg", "stddev", "stdvar", "quantile"},
                         measure);
  result.carriesName =
      catalog::measure(measure).is(catalog::Measure::KeepsName);
  if (!result.carriesName)
    result.all = relabel(source, result.all, promql::nameLabel, text(""));
  return result;
}

Lowering::Result Lowering::lowerRollup(const Expr &call) {
  const FunctionInfo &function = *call.function;
  size_t rolled = function.signature.find('r');
  Windows windows = lowerWindows(call.operands[rolled]);
  bool keepsName = function.keepsName || call.keepsNames;

  if (function.kind == FunctionInfo::RollupRate) {
    SmallVector<Result, 3> parts;
    for (StringRef statistic : {"min", "max", "avg"}) {
      Result part = rollUp(call, windows, ("rollup_rate_" + statistic).str(),
                           /*isPlain=*/false, keepsName);
      changeBoth(part, [&](Value input) {
        return relabel(call, input, "rollup", text(statistic));
      });
      part.isBare = false;
      parts.push_back(settle(call, part));
    }
    return combine(call, parts);
  }

  Reads reads;
  SmallVector<ExprAttr, 1> parameters;
  if (call.operands.size() > 1)
    parameters.push_back(lowerParameter(call.operands[1 - rolled], reads));
  else if (function.measure == "quantile")
    parameters.push_back(number(0.5));
  // In a graph, an empty window between two samples has 0 distinct values.
  bool isPlain = function.kind == FunctionInfo::PlainRollup ||
                 (function.measure == "cardinality" && windows.isInstant);
  return rollUp(call, windows, function.measure, isPlain, keepsName, parameters,
                reads);
}

/// An instant query that is only a selector and a window lists its samples.
Value Lowering::lowerRawSamples(const Expr &root, QueryOp query) {
  Windows windows = lowerWindows(root);
  if (query.getRecords() || query.getAlert())
    reject(root.position, "a rule must give one value for each series, and a "
                          "window on the whole query gives several");
  else if (!windows.samples || windows.length == 0)
    reject(root.position,
           "not supported: a subquery as the whole of an instant "
           "query; roll it up, or give the query a 'range'");
  else
    return create<TimeRangeOp>(root, windows.samples, RangeKind::Range,
                               windows.length);
  return windows.reaching.rows;
}

} // namespace asap::metricsql
