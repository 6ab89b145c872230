#include "tools/runtime/data/Synthetic.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/data/SyntheticLabels.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <cfloat>
#include <set>

namespace asap {
namespace {
/// Load and gaps are drawn anew for each block of this many scrapes.
constexpr int64_t blockScrapes = 256;
/// A counter resets once in each period of at most this many scrapes.
constexpr int64_t longestResetPeriod = 4096;
/// One target in this many is replaced at some point.
constexpr int64_t churnOneIn = 8;

/// Independent random streams of one target.
enum Stream : uint8_t { Offset, Churn, Gap, Reset, Scale, Load, Noise, Slow };

/// Uniform in [0, 1).
double uniform(uint64_t key, uint64_t index) {
  return static_cast<double>(mixBits(key, index) >> 11) * 0x1p-53;
}

/// Scrapes are numbered from 0, the first in the span.
struct Series {
  const MetricSpec *metric;
  uint64_t key;
  int64_t firstTime;
  /// It lives for the scrapes in [begin, end).
  int64_t begin, end;
  /// Its last scrape is a stale marker.
  bool isReplaced;
  /// The share of a histogram's buckets that are at or below this one.
  double bucketShare;
  int64_t buckets;
};

/// The samples of one series within one block.
class Block {
public:
  Block(const Series &series, int64_t block, int64_t resetPeriod)
      : series(series), metric(*series.metric), resetPeriod(resetPeriod),
        noise(stream(Noise)) {
    uint64_t gap = mixBits(stream(Gap), block);
    if (gap % 8 == 0 && !metric.steady) {
      int64_t longest = mixBits(gap, 0) % 8 == 0 ? 48 : 4;
      gapBegin = block * blockScrapes + mixBits(gap, 1) % blockScrapes;
      gapEnd = std::min<int64_t>(gapBegin + 1 + mixBits(gap, 2) % longest,
                                 (block + 1) * blockScrapes);
      gapIsMarked = mixBits(gap, 3) % 2 == 0;
    }

    floor = std::isfinite(metric.min) ? metric.min
            : metric.max > 0 ? 0
                             : std::max(2 * metric.max - 1000, -DBL_MAX);
    if (metric.counter && metric.max > 0)
      floor = std::max(floor, 0.0);
    double room = metric.max - floor;
    double size = uniform(stream(Scale), 0);
    if (metric.counter) {
      double perScrape = (0.2 + 50 * size * size * size) *
                         static_cast<double>(metric.intervalMs) / msPerSecond;
      // Resets are under two periods apart, and load is under twice the mean.
      scale = std::min(perScrape, room / double(8 * resetPeriod)) /
              double(series.buckets);
    } else {
      scale = std::min(room / 8, 50.0) * (0.25 + size) *
              (0.75 + uniform(stream(Load), block) / 2);
    }
  }

  void append(int64_t scrape, std::vector<int64_t> &times,
              std::vector<double> &values) {
    bool inGap = scrape >= gapBegin && scrape < gapEnd;
    bool isStale = (series.isReplaced && scrape + 1 == series.end) ||
                   (gapIsMarked && scrape == gapBegin);
    if (inGap && !isStale)
      return;
    times.push_back(series.firstTime + scrape * metric.intervalMs);
    if (isStale) {
      values.push_back(staleMarker());
      return;
    }
    double value = metric.counter ? counter(scrape) : gauge(scrape);
    values.push_back(std::min(floor + value, metric.max));
  }

private:
  uint64_t stream(Stream which) const { return mixBits(series.key, which); }

  /// Log-logistic: the 99th percentile is ten times the median.
  double gauge(int64_t scrape) const {
    double u = uniform(noise, scrape);
    return scale * std::sqrt(u / (1 - u)) * series.bucketShare;
  }

  /// Increases by about 1 a scrape, at a pace that changes with each block.
  static double progress(uint64_t key, int64_t scrape) {
    int64_t block = floorToMultiple(scrape, blockScrapes) / blockScrapes;
    double from = 0.8 * uniform(~key, block);
    double to = 1 + 0.8 * uniform(~key, block + 1);
    double within =
        double(scrape - block * blockScrapes) + uniform(key, scrape);
    return (double(block) + from) * blockScrapes + (to - from) * within;
  }

  int64_t resetIn(int64_t period) const {
    return period * resetPeriod +
           static_cast<int64_t>(mixBits(stream(Reset), period) % resetPeriod);
  }

  double counter(int64_t scrape) {
    if (scrape >= nextReset) {
      int64_t period = scrape / resetPeriod;
      period -= resetIn(period) > scrape;
      nextReset = resetIn(period + 1);
      lastReset = resetIn(period);
      if (series.begin > 0)
        lastReset = std::max(lastReset, series.begin);
      progressAtReset = progress(noise, lastReset);
    }
    double events =
        std::floor(scale * (progress(noise, scrape) - progressAtReset));
    if (series.buckets == 1)
      return events;
    // Fast and slow events have loads of their own, so quantiles move. Whole
    // weights keep the buckets cumulative in every increase too.
    uint64_t slow = stream(Slow);
    double slowEvents = std::floor(
        scale / 8 * (progress(slow, scrape) - progress(slow, lastReset)));
    auto buckets = static_cast<double>(series.buckets);
    return events *
               std::min(std::round(2 * series.bucketShare * buckets), buckets) +
           slowEvents * std::round(series.bucketShare * buckets);
  }

  const Series &series;
  const MetricSpec &metric;
  int64_t resetPeriod;
  uint64_t noise;
  double floor = 0, scale = 0;
  int64_t gapBegin = 0, gapEnd = 0;
  bool gapIsMarked = false;
  int64_t lastReset = 0, nextReset = INT64_MIN;
  double progressAtReset = 0;
};

class SyntheticSource final : public SampleSource {
public:
  explicit SyntheticSource(SyntheticSpec wanted) : spec(std::move(wanted)) {
    for (const MetricSpec &metric : spec.metrics) {
      SyntheticLabels labels(metric);
      Taken taken;
      for (size_t selector = 0; selector < labels.selectorCount(); ++selector)
        addSeriesOf(metric, labels, selector, taken);
    }
  }

  const std::vector<LabelSet> &series() const override { return labelSets; }
  TimeSpan span() const override {
    return labelSets.empty() ? TimeSpan{} : spec.span;
  }
  std::unique_ptr<SampleCursor> replay() const override {
    return std::make_unique<Cursor>(*this);
  }

private:
  class Cursor final : public SampleCursor {
  public:
    explicit Cursor(const SyntheticSource &source) : source(source) {
      next.reserve(source.all.size());
      for (const Series &series : source.all)
        next.push_back(series.begin);
    }

    SampleRun pull(size_t index, int64_t until) override {
      const Series &series = source.all[index];
      int64_t scrape = next[index];
      skip(index, until);
      times.clear();
      values.clear();
      while (scrape < next[index]) {
        int64_t number = scrape / blockScrapes;
        int64_t end = std::min(next[index], (number + 1) * blockScrapes);
        Block block(series, number, source.resetPeriod(*series.metric));
        for (; scrape < end; ++scrape)
          block.append(scrape, times, values);
      }
      return {times, values};
    }

    void skip(size_t index, int64_t until) override {
      const Series &series = source.all[index];
      int64_t due =
          scrapesUntil(series, std::min(until, source.spec.span.last));
      next[index] = std::clamp(due, next[index], series.end);
    }

  private:
    const SyntheticSource &source;
    std::vector<int64_t> next;
    std::vector<int64_t> times;
    std::vector<double> values;
  };

  static int64_t scrapesUntil(const Series &series, int64_t time) {
    if (time < series.firstTime)
      return 0;
    return (time - series.firstTime) / series.metric->intervalMs + 1;
  }

  /// A short span has resets too.
  int64_t resetPeriod(const MetricSpec &metric) const {
    return std::clamp((spec.span.last - spec.span.first) / metric.intervalMs,
                      int64_t(64), longestResetPeriod);
  }

  /// By target, variant and bucket. Two selectors may ask for the same series.
  using Taken = llvm::DenseSet<std::tuple<int64_t, uint64_t, size_t>>;

  void addSeriesOf(const MetricSpec &metric, const SyntheticLabels &labels,
                   size_t selector, Taken &taken) {
    auto buckets = static_cast<int64_t>(labels.bucketCount());
    uint64_t metricKey = llvm::xxh3_64bits(metric.name);
    int64_t targets = metric.series / std::ssize(labels.bucketsOf(selector));
    for (int64_t target = 0; target < targets; ++target) {
      uint64_t variant = labels.variantOf(selector, target);
      std::vector<size_t> own = labels.bucketsOf(selector);
      if (labels.selectorCount() > 1)
        std::erase_if(own, [&](size_t bucket) {
          return !taken.insert({target, variant, bucket}).second;
        });
      // All metrics of a target are scraped, and replaced, together.
      uint64_t targetKey = mixBits(mixBits(spec.seed, 0), target);
      int64_t offset = mixBits(targetKey, Offset) % metric.intervalMs;
      Series series{.metric = &metric,
                    .key = mixBits(targetKey, metricKey + variant),
                    .firstTime = spec.span.first + offset,
                    .buckets = buckets};
      int64_t scrapes = scrapesUntil(series, spec.span.last);
      // Replacements crowd towards the end, where short windows see them.
      double age = uniform(targetKey, Churn);
      auto handover =
          static_cast<int64_t>(double(scrapes) * (1 - age * age * age));
      bool churns = !metric.steady && target % churnOneIn == 1 &&
                    handover > 0 && handover < scrapes;

      auto addSeries = [&](int64_t begin, int64_t end, bool isReplaced) {
        if (begin >= end)
          return;
        series.begin = begin;
        series.end = end;
        series.isReplaced = isReplaced;
        for (size_t bucket : own) {
          series.bucketShare = double(bucket + 1) / double(buckets);
          all.push_back(series);
          labelSets.push_back(
              labels.labelsOf(selector, target, bucket, begin > 0));
        }
      };
      addSeries(0, churns ? handover + 1 : scrapes, churns);
      if (churns)
        addSeries(handover, scrapes, false);
    }
  }

  SyntheticSpec spec;
  std::vector<Series> all;
  std::vector<LabelSet> labelSets;
};
} // namespace

tl::expected<std::unique_ptr<SampleSource>, std::string>
makeSyntheticSource(const SyntheticSpec &spec) {
  if (spec.span.first > spec.span.last)
    return tl::unexpected<std::string>(
        "cannot generate data that ends before it starts");
  int64_t total = 0;
  std::set<std::string_view> names;
  for (const MetricSpec &metric : spec.metrics) {
    auto fail = [&](const std::string &why) {
      return tl::unexpected("cannot generate '" + metric.name + "': " + why);
    };
    if (metric.name.empty() || !names.insert(metric.name).second)
      return fail("each metric needs a name of its own");
    if (metric.series < 1 || metric.intervalMs < 1)
      return fail("it needs at least one series, and an interval of at least "
                  "1ms");
    if (!(metric.min <= metric.max) || metric.min == INFINITY ||
        metric.max == -INFINITY)
      return fail("its range holds no number");
    if (metric.series > maxSyntheticSeries ||
        metric.allSeries() > maxSyntheticSeries - total)
      return fail("synthetic data has at most " +
                  std::to_string(maxSyntheticSeries) + " series in all");
    total += metric.allSeries();
  }
  return std::make_unique<SyntheticSource>(spec);
}

} // namespace asap
