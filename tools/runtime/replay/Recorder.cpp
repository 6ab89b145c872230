#include "tools/runtime/replay/Recorder.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace asap::runtime {

Recorder::Recorder(const Program &program, Storage &storage,
                   Evaluator &evaluator, const History &history)
    : storage(storage), evaluator(evaluator), table(evaluator.context().labels),
      history(history) {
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
    auto route = [&storage](const LabelSet &labels) {
      return storage.routeOf(labels);
    };
    rules.emplace(i, Rule{mapLabels(table, relabel), {table, route}});
  }
}

Shared<Vector> Recorder::relabel(size_t rule, const Vector &result) {
  Vector named{rules.at(rule).relabel(result.labels),
               result.values,
               {},
               result.histograms};
  table.requireDistinct(named.labels);
  return share(std::move(named));
}

SeriesRef *Recorder::refOf(LabelId id) {
  std::deque<SeriesRef> &known = refs.get(table);
  known.resize(std::max<size_t>(known.size(), id + 1));
  return &known[id];
}

int64_t Recorder::lastTimeOf(LabelId id) {
  return storage.lastTimeOf(table[id], refOf(id));
}

LabelColumn Recorder::findEnded(size_t rule, const LabelColumn &current) {
  std::optional<LabelColumn> &previous = rules.at(rule).previous;
  bool isFirst = !previous;
  LabelColumn ended = std::exchange(previous, current).value_or(LabelColumn());
  // History that none of its rules carries on ends here.
  auto hasRecorded = [&](size_t other) {
    return rules.at(other).previous.has_value();
  };
  if (isFirst)
    for (const History::Series *series : history.seriesOf(rule))
      if (LabelId id = table.intern(*series->labels);
          lastTimeOf(id) <= series->lastTime &&
          llvm::all_of(series->rules, hasRecorded))
        ended.push_back(id);
  LabelIndex &present = table.scratchIndex();
  for (LabelId id : current)
    present.insert(id, 0);
  std::erase_if(ended, [&](LabelId id) {
    return present.find(id) != LabelIndex::none || lastTimeOf(id) == -never;
  });
  return ended;
}

void Recorder::record(size_t rule, const Vector &result, int64_t now) {
  if (now < history.takeoverOf(rule))
    return;
  Vector samples{result.labels, result.values, {}, result.histograms};
  for (LabelId id : findEnded(rule, result.labels))
    samples.add(id, staleMarker());
  const auto &routes = rules.at(rule).toRoutes(samples.labels);
  std::vector<Arrival> arrivals;
  llvm::SmallPtrSet<const Route *, 4> touched;
  for (size_t row = 0; row < samples.size(); ++row) {
    // Of two rules that write one series at one time, the first wins.
    if (!routes[row] || lastTimeOf(samples.labels[row]) >= now)
      continue;
    SampleRun run{{&now, 1}, {&samples.values[row], 1}};
    if (samples.histogramAt(row))
      run.histograms = {&samples.histograms[row], 1};
    LabelId id = samples.labels[row];
    arrivals.push_back({&table[id], run, refOf(id)});
    touched.insert(routes[row]);
  }
  if (arrivals.empty())
    return;
  Context &context = evaluator.context();
  for (const Route *route : touched)
    for (size_t scan : route->scans)
      evaluator.invalidate((*context.snapshot.scans)[scan].spec->key);
  // What no snapshot shares is changed in place.
  context.snapshot = {};
  storage.append(arrivals);
  context.statistics.samplesIngested += arrivals.size();
}

void Recorder::listRemembered(LabelColumn &live) const {
  for (const auto &[index, rule] : rules)
    if (rule.previous)
      llvm::append_range(live, *rule.previous);
}

} // namespace asap::runtime
