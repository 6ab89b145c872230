#include "tools/run/SyntheticData.h"

#include "dialects/pre/AlertMetrics.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "passes/select/AssumedSeries.h"
#include "tools/run/NativeHistograms.h"
#include "tools/run/WantedLabels.h"
#include "tools/runtime/compile/Expressions.h"
#include "tools/runtime/data/Synthetic.h"
#include "tools/runtime/data/SyntheticHistograms.h"

#include <sys/resource.h>
#include <unistd.h>

namespace asap::run {

namespace {
using Spans = std::map<std::string, TimeSpan>;

void addLabels(MetricSpec &metric, const Wants &wants, pre::SourceOp source) {
  for (const Want &want : wants) {
    // Every series has an instance of its own, which is what joins on it
    // expect.
    if (want.kind == Want::Kind::Counter ||
        want == Want{Want::Kind::Label, "instance"})
      continue;
    LabelSpec &label = metric.labels[want.label];
    if (want.kind == Want::Kind::Value)
      label.values.push_back(want.text);
    else if (want.kind == Want::Kind::Pattern)
      label.regexes.push_back(want.text);
  }
  if (source && source.getDistinct())
    for (mlir::NamedAttribute fact : source.getDistinctAttr())
      if (fact.getName() != "value")
        metric.labels.try_emplace(fact.getName().str());

  // Unless there are series enough for every combination, the default would
  // leave several matchers together with nothing to select.
  double combinations = 1;
  for (auto &[name, label] : metric.labels) {
    label.distinct =
        source ? pre::declaredDistinct(source, name).value_or(0) : 0;
    combinations *=
        double(label.distinct ? label.distinct : pre::defaultDistinct);
  }
  for (auto &[name, label] : metric.labels)
    if (label.distinct == 0 && combinations <= double(metric.series) &&
        std::ssize(label.values) + std::ssize(label.regexes) <
            pre::defaultDistinct)
      label.distinct = pre::defaultDistinct;
}

SelectorSpec describeSelector(pre::ExprAttr condition,
                              llvm::ArrayRef<pre::ExprAttr> all) {
  std::map<std::string, llvm::SmallVector<pre::ExprAttr>> termsByLabel;
  for (pre::ExprAttr term : pre::conjunctsOf(condition)) {
    std::set<std::string> labels;
    term.walk(
        [&](pre::ColumnAttr label) { labels.insert(label.getName().str()); });
    if (labels.size() == 1)
      termsByLabel[*labels.begin()].push_back(term);
  }
  SelectorSpec selector;
  for (const auto &[label, terms] : termsByLabel)
    selector.tests[label] = [label, test = runtime::compileTest(pre::makeAnd(
                                        terms))](const std::string &value) {
      return test(value.empty() ? LabelSet() : LabelSet{{label, value}});
    };
  for (auto [index, other] : llvm::enumerate(all))
    if (!hasMatchersOf(condition, other))
      selector.rivals.push_back(index);
  return selector;
}

MetricSpec describe(const std::string &name, const Wants &wants,
                    pre::SourceOp source, const AssumedSeries &assumed) {
  MetricSpec metric{name, pre::defaultSeries, pre::defaultInterval};
  metric.counter = wants.contains({Want::Kind::Counter}) ||
                   name.ends_with("_total") || name.ends_with("_bucket");
  if (source) {
    metric.series = int64_t(source.getSeries().value_or(metric.series));
    metric.intervalMs = source.getInterval().value_or(metric.intervalMs);
    metric.steady = source.getSteady();
    if (source.getMetricType())
      metric.counter = *source.getMetricType() == pre::MetricType::Counter;
    if (auto range = pre::promisedRange(source))
      std::tie(metric.min, metric.max) = *range;
  }
  llvm::ArrayRef<pre::ExprAttr> selectors = assumed.selectorsOf(name);
  for (pre::ExprAttr condition : selectors)
    metric.selectors.push_back(describeSelector(condition, selectors));
  if (!selectors.empty())
    metric.series = int64_t(std::ceil(assumed.ownSeriesOf(name)));
  addLabels(metric, wants, source);
  return metric;
}

/// What is needed of a metric, by its name or by selectors that give none.
std::optional<TimeSpan> spanOf(const Spans &spans, const std::string &metric) {
  std::optional<TimeSpan> all;
  for (const std::string &key : {metric, std::string()})
    if (auto found = spans.find(key); found != spans.end())
      all = TimeSpan{
          std::min(all.value_or(found->second).first, found->second.first),
          std::max(all.value_or(found->second).last, found->second.last)};
  return all;
}

tl::expected<void, std::string> checkMemory(const SyntheticSpec &spec,
                                            const Spans &held, int64_t now) {
  constexpr double bytesPerSample = 20, bytesPerSeries = 1000;
  double total = 0, most = 0;
  std::string largest;
  for (const MetricSpec &metric : spec.metrics) {
    TimeSpan span = spanOf(held, metric.name).value_or(TimeSpan{now, now});
    // Under an offset, the samples since the window wait for their turn.
    int64_t length = std::max(span.last, now) - span.first + 1;
    double bytes = double(metric.allSeries()) *
                   (bytesPerSeries + bytesPerSample * double(length) /
                                         double(metric.intervalMs));
    total += bytes;
    if (std::exchange(most, std::max(most, bytes)) < bytes)
      largest = llvm::formatv(
          "'{0}', with {1} series sampled every {2} over {3}", metric.name,
          metric.allSeries(), formatDuration(metric.intervalMs),
          formatDuration(length));
  }
  double memory =
      double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  if (rlimit cap; getrlimit(RLIMIT_AS, &cap) == 0)
    memory = std::min(memory, double(cap.rlim_cur));
  if (total <= memory / 2)
    return {};
  return tl::unexpected(
      llvm::formatv("the synthetic samples would take about {0:F0} GB, more "
                    "than half of the {1:F0} GB available. The most is for "
                    "{2}: give it fewer series or a longer interval under "
                    "'sources'",
                    total / 1e9, memory / 1e9, largest)
          .str());
}

/// The metrics that the workload's own rules write.
std::set<std::string> findWritten(mlir::ModuleOp module) {
  std::set<std::string> written;
  for (auto rule : module.getOps<pre::QueryOp>()) {
    if (rule.getInput() && rule.getRecords())
      written.insert(rule.getRecords()->str());
    if (rule.getInput() && rule.getAlert())
      for (std::string_view metric : pre::alertMetrics)
        written.emplace(metric);
  }
  return written;
}

/// A window that is partly empty costs less than it would in production.
void warnOfShortWarmUp(mlir::ModuleOp module,
                       const std::set<std::string> &written,
                       runtime::Schedule schedule) {
  std::optional<int64_t> since =
      std::exchange(schedule.rulesSince, std::nullopt);
  for (const auto &[name, span] :
       runtime::findNeededSpans(module, schedule).value_or(Spans()))
    if (since && span.first < *since && written.contains(name))
      llvm::errs() << "asap: warning: '" << name << "' is read "
                   << formatDuration(schedule.start - span.first + 1)
                   << " back, but on synthetic data rules have run for only "
                   << formatDuration(schedule.start - *since)
                   << ", so those windows are partly empty and cost less\n";
}

} // namespace

tl::expected<std::unique_ptr<SampleSource>, std::string>
synthesize(mlir::ModuleOp module, const runtime::Schedule &schedule,
           uint64_t seed) {
  auto needed = runtime::findNeededSpans(module, schedule);
  // What one run needs is what is held at once.
  auto held = runtime::findNeededSpans(
      module, runtime::Schedule::atInstants({schedule.end}));
  if (!needed || !held)
    return tl::unexpected(needed ? held.error() : needed.error());

  SyntheticSpec spec{.span = {schedule.start, schedule.end}, .seed = seed};
  llvm::StringMap<pre::SourceOp> sources;
  for (auto source : module.getOps<pre::SourceOp>())
    sources[source.getSymName()] = source;
  std::set<std::string> written = findWritten(module);
  warnOfShortWarmUp(module, written, schedule);
  std::set<std::string> natives = findNativeHistograms(module);
  std::erase_if(natives, [](const std::string &name) {
    return name.ends_with("_bucket");
  });
  AssumedSeries assumed(module);
  for (const auto &[name, wants] : findWants(module)) {
    std::optional<TimeSpan> span = spanOf(*needed, name);
    MetricSpec metric = describe(name, wants, sources.lookup(name), assumed);
    if (!span || metric.series == 0 || written.contains(name))
      continue;
    if (natives.contains(name)) {
      metric.counter = true;
      metric.labels.erase("le");
    }
    spec.metrics.push_back(std::move(metric));
    spec.span = {std::min(spec.span.first, span->first),
                 std::max(spec.span.last, span->last)};
  }
  return checkMemory(spec, *held, schedule.end).and_then([&] {
    return makeSyntheticSource(spec).map(
        [&](std::unique_ptr<SampleSource> &&floats) {
          return withHistograms(std::move(floats), natives);
        });
  });
}

} // namespace asap::run
