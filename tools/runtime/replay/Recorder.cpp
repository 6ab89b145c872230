#include "tools/runtime/replay/Recorder.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace asap::runtime {

Recorder::Recorder(Program &program, const History &history)
    : program(program), history(history) {
  Store &store = program.store;
  for (size_t i = 0; i < program.queries.size(); ++i) {
    const Query &query = program.queries[i];
    if (query.outputs.empty())
      continue;
    auto relabel = [&query](LabelSet labels) {
      setLabel(labels, metricNameLabel, query.records);
      for (const auto &[name, value] : query.labels)
        setLabel(labels, name, value);
      return labels;
    };
    auto route = [&store](const LabelSet &labels) {
      return store.routeOf(labels);
    };
    rules.emplace(
        i, Rule{mapLabels(store.labels, relabel), {store.labels, route}});
  }
}

Shared<Vector> Recorder::relabel(size_t rule, const Vector &result) {
  Vector named{rules.at(rule).relabel(result.labels), result.values};
  program.store.labels.requireDistinct(named.labels);
  return share(std::move(named));
}

LabelColumn Recorder::findEnded(size_t rule, const LabelColumn &current) {
  Store &store = program.store;
  std::optional<LabelColumn> &previous = rules.at(rule).previous;
  bool isFirst = !previous;
  LabelColumn ended = std::exchange(previous, current).value_or(LabelColumn());
  // History that none of its rules carries on ends here.
  auto hasRecorded = [&](size_t other) {
    return rules.at(other).previous.has_value();
  };
  if (isFirst)
    for (const History::Series *series : history.seriesOf(rule))
      if (LabelId id = store.labels.intern(*series->labels);
          store.lastTimeOf(id) <= series->lastTime &&
          llvm::all_of(series->rules, hasRecorded))
        ended.push_back(id);
  LabelIndex &present = store.labels.scratchIndex();
  for (LabelId id : current)
    present.insert(id, 0);
  std::erase_if(ended, [&](LabelId id) {
    return present.find(id) != LabelIndex::none ||
           store.lastTimeOf(id) == -never;
  });
  return ended;
}

void Recorder::record(size_t rule, const Vector &result, int64_t now) {
  if (now < history.takeoverOf(rule))
    return;
  Store &store = program.store;
  Vector samples{result.labels, result.values};
  for (LabelId id : findEnded(rule, result.labels))
    samples.add(id, staleMarker());
  const auto &routes = rules.at(rule).toRoutes(samples.labels);
  std::vector<Arrival> arrivals;
  llvm::SmallPtrSet<const Route *, 4> touched;
  for (size_t row = 0; row < samples.size(); ++row) {
    // Of two rules that write one series at one time, the first wins.
    if (!routes[row] || store.lastTimeOf(samples.labels[row]) >= now)
      continue;
    arrivals.push_back({samples.labels[row],
                        routes[row],
                        {{&now, 1}, {&samples.values[row], 1}}});
    touched.insert(routes[row]);
  }
  for (const Route *route : touched)
    for (const Scan *scan : route->scans)
      for (Node *reader : program.scanReaders[scan])
        reader->invalidate();
  store.ingest(arrivals);
  program.context.statistics.samplesIngested += arrivals.size();
}

void Recorder::listRemembered(LabelColumn &live) const {
  for (const auto &[index, rule] : rules)
    if (rule.previous)
      llvm::append_range(live, *rule.previous);
}

} // namespace asap::runtime
