#include "tools/runtime/data/MemorySource.h"

#include <algorithm>

namespace asap {
namespace {
class MemoryCursor final : public SampleCursor {
public:
  explicit MemoryCursor(const MemorySource &source)
      : source(source), next(source.series().size()) {}

  SampleRun pull(size_t series, int64_t until) override {
    auto [times, values, histograms] = source.samples(series);
    size_t begin = next[series];
    std::span<const int64_t> rest = times.subspan(begin);
    size_t count = std::ranges::upper_bound(rest, until) - rest.begin();
    next[series] += count;
    return {rest.first(count), values.subspan(begin, count),
            histograms.empty() ? histograms : histograms.subspan(begin, count)};
  }

  void skip(size_t series, int64_t until) override { pull(series, until); }

private:
  const MemorySource &source;
  std::vector<size_t> next;
};
} // namespace

size_t MemorySource::addSeries(const LabelSet &labels) {
  auto [entry, isNew] = indices.try_emplace(labels, labelSets.size());
  if (isNew) {
    labelSets.push_back(labels);
    columns.emplace_back();
  }
  return entry->second;
}

void MemorySource::add(size_t series, int64_t time, double value,
                       HistogramPtr histogram) {
  auto &[times, values, histograms] = columns[series];
  bool hasHistograms = histogram || !histograms.empty();
  if (hasHistograms)
    histograms.resize(times.size());
  auto index = times.empty() || time > times.back()
                   ? std::ssize(times)
                   : std::ranges::lower_bound(times, time) - times.begin();
  if (index == std::ssize(times) || times[index] != time) {
    times.insert(times.begin() + index, time);
    values.emplace(values.begin() + index);
    if (hasHistograms)
      histograms.emplace(histograms.begin() + index);
  }
  values[index] = histogram ? histogramMarker() : value;
  if (hasHistograms)
    histograms[index] = std::move(histogram);
}

void MemorySource::assign(size_t series, std::vector<int64_t> times,
                          std::vector<double> values,
                          std::vector<HistogramPtr> histograms) {
  columns[series] = {std::move(times), std::move(values),
                     std::move(histograms)};
}

TimeSpan MemorySource::span() const {
  TimeSpan all{INT64_MAX, INT64_MIN};
  for (const Columns &series : columns) {
    if (series.times.empty())
      continue;
    all.first = std::min(all.first, series.times.front());
    all.last = std::max(all.last, series.times.back());
  }
  return all.first <= all.last ? all : TimeSpan{};
}

std::unique_ptr<SampleCursor> MemorySource::replay() const {
  return std::make_unique<MemoryCursor>(*this);
}

} // namespace asap
