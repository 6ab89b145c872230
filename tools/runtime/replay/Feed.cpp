#include "tools/runtime/replay/Feed.h"

#include "dialects/pre/Duration.h"

namespace asap::runtime {

/// Few enough samples to stay in the cache until they are stored.
static constexpr size_t samplesPerDelivery = 1 << 15;

Feed::Feed(Storage &storage, Statistics &statistics, const SampleSource &source,
           const History &history, Stopwatch &stopwatch)
    : storage(storage), statistics(statistics), source(source),
      cursor(source.replay()), stopwatch(stopwatch), span(source.span()) {
  const std::vector<LabelSet> &series = source.series();
  for (size_t i = 0; i < series.size(); ++i)
    if (const Route *route = storage.routeOf(series[i]))
      selected.push_back({i, route, history.cutoffOf(i)});
}

void Feed::loadUpTo(int64_t until, const std::function<void(double)> &onBatch) {
  int64_t first = never, last = std::min(until, span.last);
  for (const Selected &series : selected)
    first = std::min(first, series.route->neededAfter);
  first = std::max({first, loaded, span.first - 1});
  // Panes close between batches, so that few are open at once.
  int64_t batch = std::max(msPerHour, (last - first) / 1024);
  for (int64_t time = first; time < last;) {
    time = std::min(last, time + batch);
    loadBatch(time);
    onBatch(double(time - first) / double(last - first));
  }
  stopwatch.charge(&statistics.ingestionCpu);
  loaded = std::max(loaded, until);
  storage.setLoaded(loaded);
}

void Feed::loadBatch(int64_t until) {
  stopwatch.charge(&statistics.loadingCpu);
  for (size_t i = 0; i < selected.size(); ++i) {
    auto [index, route, cutoff, ref] = selected[i];
    if (loaded >= cutoff || route->neededAfter > until)
      continue;
    if (route->neededAfter > loaded)
      cursor->skip(index, route->neededAfter);
    SampleRun run = cursor->pull(index, std::min(until, cutoff));
    if (run.times.empty())
      continue;
    pulled.push_back(
        {i, run.times.size(), {run.histograms.begin(), run.histograms.end()}});
    times.insert(times.end(), run.times.begin(), run.times.end());
    values.insert(values.end(), run.values.begin(), run.values.end());
    if (times.size() >= samplesPerDelivery) {
      deliver();
      stopwatch.charge(&statistics.loadingCpu);
    }
  }
  deliver();
  storage.setLoaded(loaded = until);
}

void Feed::deliver() {
  stopwatch.charge(&statistics.ingestionCpu);
  std::vector<Arrival> arrivals;
  arrivals.reserve(pulled.size());
  size_t from = 0;
  for (const auto &[i, count, histograms] : pulled) {
    arrivals.push_back(
        {&source.series()[selected[i].index],
         {{&times[from], count}, {&values[from], count}, histograms},
         &selected[i].ref});
    from += count;
  }
  storage.append(arrivals);
  statistics.samplesIngested += from;
  pulled.clear();
  times.clear();
  values.clear();
}

} // namespace asap::runtime
