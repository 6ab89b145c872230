#include "tools/facts/FileFacts.h"

#include "tools/facts/Sampling.h"
#include "tools/runtime/data/SeriesText.h"

#include "llvm/ADT/DenseSet.h"

namespace asap::facts {
namespace {

struct Life {
  const LabelSet *labels;
  TimeSpan span;
};

/// From its first sample until its next would be due, or a stale marker.
std::optional<TimeSpan> spanOf(SampleRun samples, int64_t interval) {
  auto first = std::ranges::find_if_not(samples.values, isStaleMarker);
  if (first == samples.values.end())
    return std::nullopt;
  // promtool writes a stale marker as NaN.
  bool hasEnded =
      first + 1 != samples.values.end() && std::isnan(samples.values.back());
  int64_t linger = hasEnded ? 0 : interval;
  return TimeSpan{samples.times[first - samples.values.begin()],
                  samples.times.back() + linger - 1};
}

/// The latest of the times that most lives include.
int64_t findBusiestTime(llvm::ArrayRef<Life> lives) {
  std::map<int64_t, int64_t> changes;
  for (const Life &life : lives) {
    ++changes[life.span.first];
    --changes[life.span.last + 1];
  }
  std::pair<int64_t, int64_t> most = {0, 0};
  int64_t alive = 0;
  for (auto [time, change] : changes)
    most = std::max(most, {alive += change, time});
  return most.second;
}

void count(llvm::ArrayRef<Life> lives, Source &source) {
  struct Values {
    llvm::DenseSet<llvm::StringRef> seen;
    int64_t series = 0;
  };
  std::map<std::string, Values> labels;
  int64_t time = findBusiestTime(lives), series = 0;
  for (const Life &life : lives) {
    if (time < life.span.first || time > life.span.last)
      continue;
    ++series;
    for (const auto &[name, value] : *life.labels) {
      Values &values = labels[name];
      values.seen.insert(value);
      ++values.series;
    }
  }
  source.series = series;
  // The series that lack a label make a group too.
  for (const auto &[name, values] : labels)
    if (isCountable(name))
      source.distinct[name] = values.seen.size() + (values.series < series);
  if (series < std::ssize(lives))
    source.remarks.push_back("Over all the data it has " +
                             std::to_string(lives.size()) + " series.");
}

} // namespace

std::vector<Source> measureFiles(const LoadedData &data,
                                 const std::optional<Wanted> &wanted) {
  const MemorySource &samples = *data.source;
  std::map<std::string, std::vector<size_t>> metrics;
  for (auto [index, labels] : llvm::enumerate(samples.series())) {
    auto name = std::ranges::find(labels, metricNameLabel, &Label::first);
    if (!wanted || wanted->contains(name->second))
      metrics[name->second].push_back(index);
  }

  std::vector<Source> sources;
  for (const auto &[name, indices] : metrics) {
    Source source{.name = name};
    Sampling sampling;
    for (size_t index : indices)
      sampling.add(samples.samples(index));
    sampling.describe(source, data.types);

    // With one sample each, series count as they would for an instant selector.
    std::vector<Life> lives;
    for (size_t index : indices)
      if (auto span = spanOf(samples.samples(index),
                             source.interval.value_or(lookback)))
        lives.push_back({&samples.series()[index], *span});
    if (lives.empty())
      continue;
    count(lives, source);
    if (sampling.least <= sampling.greatest)
      source.remarks.push_back("Its values were from " +
                               formatSampleValue(sampling.least) + " to " +
                               formatSampleValue(sampling.greatest) + ".");
    sources.push_back(std::move(source));
  }
  return sources;
}

} // namespace asap::facts
