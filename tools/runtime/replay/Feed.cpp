#include "tools/runtime/replay/Feed.h"

#include "dialects/pre/Duration.h"

namespace asap::runtime {

/// Few enough samples to stay in the cache until they are stored.
static constexpr size_t samplesPerDelivery = 1 << 15;

Feed::Feed(Program &program, const SampleSource &source, const History &history,
           Stopwatch &stopwatch)
    : store(program.store), statistics(program.context.statistics),
      source(source), cursor(source.replay()), stopwatch(stopwatch),
      span(source.span()) {
  const std::vector<LabelSet> &series = source.series();
  for (size_t i = 0; i < series.size(); ++i)
    if (const Route *route = store.routeOf(series[i]))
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
  store.setLoaded(loaded);
}

void Feed::loadBatch(int64_t until) {
  stopwatch.charge(&statistics.loadingCpu);
  for (size_t i = 0; i < selected.size(); ++i) {
    auto [index, route, cutoff] = selected[i];
    if (loaded >= cutoff || route->neededAfter > until)
      continue;
    if (route->neededAfter > loaded)
      cursor->skip(index, route->neededAfter);
    SampleRun run = cursor->pull(index, std::min(until, cutoff));
    if (run.times.empty())
      continue;
    pulled.push_back({i, run.times.size()});
    times.insert(times.end(), run.times.begin(), run.times.end());
    values.insert(values.end(), run.values.begin(), run.values.end());
    if (times.size() >= samplesPerDelivery) {
      deliver();
      stopwatch.charge(&statistics.loadingCpu);
    }
  }
  deliver();
  store.setLoaded(loaded = until);
}

void Feed::deliver() {
  stopwatch.charge(&statistics.ingestionCpu);
  auto &ids = labelIds.get(store.labels);
  ids.resize(selected.size());
  std::vector<Arrival> arrivals;
  arrivals.reserve(pulled.size());
  size_t from = 0;
  for (auto [i, count] : pulled) {
    if (!ids[i])
      ids[i] = store.labels.intern(source.series()[selected[i].index]);
    arrivals.push_back({*ids[i],
                        selected[i].route,
                        {{&times[from], count}, {&values[from], count}}});
    from += count;
  }
  store.ingest(arrivals);
  statistics.samplesIngested += from;
  pulled.clear();
  times.clear();
  values.clear();
}

} // namespace asap::runtime
