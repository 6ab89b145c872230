#include "test/tools/equivalence/RandomData.h"

#include "dialects/pre/Facts.h"
#include "tools/run/WantedLabels.h"
#include "tools/runtime/data/Synthetic.h"
#include "tools/runtime/data/SyntheticHistograms.h"

using asap::runtime::Schedule;

namespace asap::test {
namespace {
constexpr int64_t mostRuns = 60;
constexpr int64_t manySeries = 240;
/// For each series. A histogram is a hundred times the work of a float.
constexpr int64_t mostWithHistograms = 300;

/// Divides a minute, or is made of minutes, so that samples can hit pane edges.
int64_t chooseInterval(TimeSpan span, int64_t series,
                       int64_t samplesPerSeries) {
  int64_t samples = samplesPerSeries / (series < manySeries ? 1 : 20);
  int64_t least = (span.last - span.first) / samples + 1;
  for (int64_t ms : {100, 250, 500, 1000, 2000, 5000, 15'000, 30'000})
    if (ms >= least)
      return ms;
  return floorToMultiple(least, msPerMinute) + msPerMinute;
}

MetricSpec describe(const std::string &name, const run::Wants &wants,
                    pre::SourceOp source) {
  using Kind = run::Want::Kind;
  MetricSpec metric{.name = name, .series = 8};
  for (const run::Want &want : wants) {
    if (want.kind == Kind::Counter) {
      metric.counter = true;
      continue;
    }
    LabelSpec &label = metric.labels[want.label];
    if (want.kind != Kind::Label)
      (want.kind == Kind::Value ? label.values : label.regexes)
          .push_back(want.text);
  }
  if (metric.labels.contains("le"))
    metric.series *= metric.labels["le"].distinct = 4;
  if (!source)
    return metric;
  // Items are counted where they are promised, and a sketch needs many to err.
  if (source.getMaxDistinct()) {
    metric.series = manySeries;
    metric.labels["path"].distinct = manySeries / 3;
  }
  metric.steady = source.getSteady();
  metric.intervalMs = source.getInterval().value_or(metric.intervalMs);
  if (source.getMetricType())
    metric.counter = source.getMetricType() == pre::MetricType::Counter;
  if (auto range = pre::promisedRange(source))
    std::tie(metric.min, metric.max) = *range;
  return metric;
}

/// Adds to one synthetic series what real data has and tidy data lacks.
class Roughener {
public:
  Roughener(const MetricSpec &metric, bool mayHaveHistograms, Random &random)
      : metric(metric), random(random),
        types(mayHaveHistograms ? Types(random.below(4)) : Types::Floats) {}

  void copy(SampleRun samples, MemorySource &data, size_t series) {
    for (size_t i = 0; i < samples.times.size(); ++i) {
      if (hasOutages && random.oneIn(1500)) {
        i += random.below(random.pick({20, 300, 2000}));
        continue;
      }
      int64_t time = samples.times[i];
      if (timing != Timing::Offset)
        time = floorToMultiple(time, metric.intervalMs);
      if (timing == Timing::BesideGrid)
        time += random.below(3) - 1;
      double value = roughen(samples.values[i]);
      data.add(series, time, value, histogramFor(value));
    }
  }

private:
  enum class Timing { Offset, OnGrid, BesideGrid };
  enum class Values { Plain, Restarting, Signed, Tied, NotFinite, Stale };
  enum class Types { Floats, Histograms, Schemas, Mixed };

  /// Null if the sample stays a float.
  HistogramPtr histogramFor(double value) {
    if (types == Types::Floats || isStaleMarker(value))
      return nullptr;
    isSwitched ^= types != Types::Histograms && random.oneIn(rarity);
    if (types == Types::Mixed && isSwitched)
      return nullptr;
    return shareHistogram(syntheticHistogram(
        std::isfinite(value) ? std::abs(value) : 0, /*schema=*/isSwitched, 0));
  }

  double roughen(double value) {
    if (isStaleMarker(value) ||
        (values == Values::Stale && !metric.steady && random.oneIn(30)))
      return staleMarker();
    double changed = change(value);
    bool isPromised = metric.min > -INFINITY || metric.max < INFINITY;
    bool breaksPromise =
        isPromised && !(changed >= metric.min && changed <= metric.max);
    return breaksPromise ? value : changed;
  }

  double change(double value) {
    switch (values) {
    case Values::Restarting:
      if (value < origin || random.oneIn(rarity))
        origin = value;
      return value - origin;
    case Values::Signed:
      return value - 30;
    case Values::Tied:
      return std::floor(value / 25);
    case Values::NotFinite:
      return random.oneIn(10 * rarity)
                 ? random.pick<double>({NAN, INFINITY, -INFINITY})
                 : value;
    case Values::Plain:
    case Values::Stale:
      break;
    }
    return value;
  }

  const MetricSpec &metric;
  Random &random;
  Types types;
  bool isSwitched = false;
  Timing timing = Timing(random.below(3));
  Values values = random.oneIn(4) ? Values::Plain : Values(1 + random.below(5));
  bool hasOutages = random.oneIn(3) && !metric.steady;
  int64_t rarity = random.pick({5, 50, 500});
  double origin = 0;
};
} // namespace

std::vector<Schedule> makeSchedules(mlir::ModuleOp workload, Random &random) {
  int64_t shortest = msPerDay, longest = msPerSecond;
  for (auto query : workload.getOps<pre::QueryOp>()) {
    shortest = std::min(shortest, query.getEvery().value_or(shortest));
    longest = std::max(longest, query.getEvery().value_or(msPerMinute));
  }
  int64_t length =
      std::min((4 + random.below(12)) * longest, mostRuns * shortest);
  // Now and then the windows reach back before 1970.
  int64_t midnight =
      random.oneIn(8) ? 0 : (20'000 + random.below(7)) * msPerDay;
  int64_t start = midnight - random.below(length);

  std::vector<int64_t> instants = {midnight - 1, midnight, midnight + 1};
  for (int64_t grid :
       {int64_t(1), int64_t(1), msPerSecond, msPerMinute, 5 * msPerMinute})
    instants.push_back(floorToMultiple(start + random.below(length), grid));
  llvm::sort(instants);
  instants.erase(llvm::unique(instants), instants.end());
  return {Schedule::onCadence(start, start + length),
          Schedule::atInstants(instants)};
}

tl::expected<MemorySource, std::string>
makeRandomData(mlir::ModuleOp workload, std::span<const Schedule> schedules,
               int64_t samples, Random &random) {
  TimeSpan span{schedules.front().start, schedules.front().end};
  for (const Schedule &schedule : schedules) {
    auto needed = runtime::findNeededSpans(workload, schedule);
    if (!needed)
      return tl::unexpected(needed.error());
    for (const auto &[name, part] : *needed)
      span = {std::min(span.first, part.first), std::max(span.last, part.last)};
  }
  // A plan that reads too far must find something there.
  int64_t margin = (span.last - span.first) / 16 + 2 * msPerMinute;
  span = {span.first - margin, span.last + margin};

  bool hasHistograms = random.oneIn(4);
  if (hasHistograms)
    samples = std::min(samples, mostWithHistograms);
  MemorySource data;
  uint64_t seed = random.below(INT64_MAX);
  mlir::SymbolTable sources(workload);
  for (const auto &[name, wants] : run::findWants(workload)) {
    MetricSpec metric =
        describe(name, wants, sources.lookup<pre::SourceOp>(name));
    if (!metric.steady)
      metric.intervalMs = chooseInterval(span, metric.series, samples);
    auto tidy = makeSyntheticSource({{metric}, span, seed});
    if (!tidy)
      return tl::unexpected(tidy.error());
    auto source = sources.lookup<pre::SourceOp>(name);
    bool hasRange = source && pre::promisedRange(source);
    auto cursor = (*tidy)->replay();
    for (auto [index, labels] : llvm::enumerate((*tidy)->series()))
      Roughener(metric, hasHistograms && !metric.steady && !hasRange, random)
          .copy(cursor->pull(index, span.last), data, data.addSeries(labels));
  }
  return data;
}

} // namespace asap::test
