// The part of the cost model that follows how raw samples are stored. A series'
// newest samples, its head, are held as they came. Older ones are compressed,
// and the oldest of those are in files.

#include "dialects/asap/KeptWindow.h"
#include "dialects/catalog/Measures.h"
#include "passes/select/CostModel.h"

using namespace mlir;

namespace asap {

constexpr double headSamples = 112, headSampleBytes = 16;
/// Compressed: a whole number that grows steadily, and any other value.
constexpr double counterSampleBytes = 1.6, floatSampleBytes = 8.4;
constexpr double timeInMemory = 2 * msPerHour;
/// What stays in memory to find a compressed sample.
constexpr double indexBytes = 0.15;

static bool isCounter(pre::SourceOp source) {
  if (!source)
    return false;
  if (source.getMetricType())
    return *source.getMetricType() == pre::MetricType::Counter;
  StringRef name = source.getSymName();
  return name.ends_with("_total") || name.ends_with("_count") ||
         name.ends_with("_bucket");
}

/// The time that the head of each of these series covers.
static double headLength(const Estimate &series) {
  return headSamples * series.count / series.rowsPerMs;
}

Usage CostModel::retainingSamples(Value scan, int64_t span) const {
  // A table, like any data at rest, is kept whatever the plan.
  if (facts.arrival == pre::Arrival::AtRest || pre::isRelation(scan))
    return {};
  const Estimate &series = rows.of(scan);
  // Each arrival reaches its series twice: to add samples, and to drop old
  // ones.
  double ns = series.rowsPerMs * units.series.keep +
              rows.arrivalsPerMs(scan) * 2 * units.series.select;
  double head = std::min<double>(span, headLength(series));
  double inMemory = std::clamp<double>(timeInMemory, head, span);
  double packedBytes =
      isCounter(series.source) ? counterSampleBytes : floatSampleBytes;
  return {.ingestCores = ns * 1e-6,
          .rawBytes = series.rowsPerMs * (head * headSampleBytes +
                                          (inMemory - head) * packedBytes +
                                          (span - head) * indexBytes),
          .diskBytes = series.rowsPerMs * (span - inMemory) * packedBytes};
}

double CostModel::decodingNs(Value range) const {
  auto window = asWritten(range).getDefiningOp<pre::TimeRangeOp>();
  if (!window || pre::isRelation(window) ||
      window.getKind() != pre::RangeKind::Range)
    return 0;
  const Estimate &series = rows.of(range);
  return series.count * std::fdim(series.rowsEach, headSamples) *
         units.series.decode;
}

double CostModel::counterWindowNs(CounterWindowOp window) const {
  const Estimate &series = rows.of(window.getInput());
  bool isInHead =
      double(window.getOffset() + window.getLength()) <= headLength(series);
  // MetricsQL also reads 20 samples, to find the usual gap between them.
  bool findsGap = catalog::measure(window.getMeasure().getName())
                      .is(catalog::Measure::GathersSteps);
  double lookups = (isInHead ? 0 : 1) + (findsGap ? 4 : 0);
  // It stands for two ops: the selector and its function.
  return units.series.op +
         series.count * (units.series.select + units.series.item +
                         lookups * units.series.ends);
}

double CostModel::slidingNs(MaterializeOp kept, const Context &reader) const {
  const EngineCosts &unit = units.series;
  const Estimate &states = rows.of(kept);
  auto length = double(slidingWindowOf(kept)->length);
  // Both ends move, unless it is quicker to start again.
  auto movedBy = [&](double time) { return std::min(2 * time, length); };
  double step = movedBy(double(reader.period));
  double moved = reader.evaluations * step;
  // A run that repeats steps first goes back to its earliest.
  if (reader.newEvaluations() < reader.evaluations)
    moved += movedBy(double(reader.reach));
  StateCosts each = costsOf(kept, step / 2);
  return reader.evaluations *
             (unit.op + states.count * (2 * (unit.select + unit.state) +
                                        unit.edge + each.mergeNs)) +
         moved * states.rowsPerMs * (each.updateNs + unit.decode);
}

} // namespace asap
