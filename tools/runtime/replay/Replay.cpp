#include "tools/runtime/replay/Replay.h"

#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/replay/Agenda.h"
#include "tools/runtime/replay/Recorder.h"

namespace asap::runtime {

namespace {

class Replay {
public:
  Replay(Program &program, const SampleSource &source, const Schedule &schedule,
         Agenda &agenda, const Observer &observer)
      : program(program), store(program.store),
        statistics(program.context.statistics), schedule(schedule),
        agenda(agenda), observer(observer),
        feed(program, source, schedule.start, stopwatch),
        recorder(program, feed.history(), schedule.start) {}

  void runAll();

private:
  void runQuery(size_t index, int64_t now);
  void evaluate(size_t index, const Moment &at, Evaluation &evaluation);
  void measureMemory();
  void collectLabels(int64_t now);
  void report(bool backfilling, double share);

  Program &program;
  Store &store;
  Statistics &statistics;
  const Schedule &schedule;
  Agenda &agenda;
  const Observer &observer;
  Stopwatch stopwatch;
  Feed feed;
  Recorder recorder;
  /// The label sets in use, as counted until `countUntil`.
  size_t labelsInUse = 0;
  std::optional<int64_t> countUntil;
};

void Replay::report(bool backfilling, double share) {
  if (!observer.onProgress)
    return;
  stopwatch.charge(nullptr);
  observer.onProgress(backfilling, share);
}

void Replay::runAll() {
  int64_t first = agenda.next();
  for (int64_t now = first; now != never; now = agenda.next()) {
    stopwatch.charge(&statistics.ingestionCpu);
    store.setPresent(now);
    for (KeptSteps *steps : program.keptSteps)
      steps->beginRun(now);
    feed.loadUpTo(store.neededUpTo(now), [&](double share) {
      if (now == first)
        report(true, share);
    });
    while (agenda.next() == now)
      runQuery(agenda.take(), now);
    stopwatch.charge(&statistics.queryCpu);
    for (KeptSteps *steps : program.keptSteps)
      steps->endRun();
    for (const std::unique_ptr<Node> &node : program.nodes)
      node->invalidate();
    collectLabels(now);
    stopwatch.charge(nullptr);
    measureMemory();
    report(false, double(now - first + 1) / double(schedule.end - first + 1));
  }
}

void Replay::runQuery(size_t index, int64_t now) {
  const Query &query = program.queries[index];
  Moment at = agenda.firstMoment(query, now);
  // Reading the clock takes longer than a kept step does, so steps are handed
  // over in batches.
  constexpr size_t batchRows = 1024;
  for (bool hasStep = true; hasStep;) {
    stopwatch.charge(&statistics.queryCpu);
    std::vector<Evaluation> batch;
    for (size_t rows = 0; hasStep && rows < batchRows; at.time += at.step) {
      Evaluation &evaluation =
          batch.emplace_back(Evaluation{query.index, now, at.time, query.kind});
      try {
        evaluate(index, at, evaluation);
      } catch (const EvaluationError &error) {
        evaluation.kind = Evaluation::Kind::Error;
        evaluation.text = error.what();
        ++statistics.failedEvaluations;
      }
      rows += 1 + evaluation.elements.size() + evaluation.windows.size();
      hasStep = at.step > 0 && at.time + at.step <= now;
    }
    statistics.evaluations += batch.size();
    stopwatch.charge(nullptr);
    for (const Evaluation &evaluation : batch)
      observer.onEvaluation(evaluation);
  }
}

void Replay::evaluate(size_t index, const Moment &at, Evaluation &evaluation) {
  const Query &query = program.queries[index];
  evaluation.text = query.text;
  if (query.matrix) {
    Shared<Matrix> matrix = query.matrix->at(at);
    for (size_t row = 0; row < matrix->labels.size(); ++row) {
      auto [times, values] = matrix->samples[row];
      evaluation.windows.push_back({store.labels.share(matrix->labels[row]),
                                    {times.begin(), times.end()},
                                    {values.begin(), values.end()}});
    }
    std::ranges::sort(evaluation.windows, [](const auto &a, const auto &b) {
      return *a.labels < *b.labels;
    });
  }
  if (!query.vector)
    return;
  Shared<Vector> result = query.vector->at(at);
  if (query.limit && result->size() > query.limit)
    throw EvaluationError("the rule gives " + std::to_string(result->size()) +
                          " series, and its group's limit is " +
                          std::to_string(query.limit));
  if (!query.records.empty()) {
    result = recorder.relabel(index, *result);
    recorder.record(index, *result, at.time);
  }
  evaluation.elements.reserve(result->size());
  for (size_t row = 0; row < result->size(); ++row)
    evaluation.elements.push_back(
        {store.labels.share(result->labels[row]), result->values[row]});
}

void Replay::measureMemory() {
  auto raise = [](size_t &peak, size_t now) { peak = std::max(peak, now); };
  size_t samples = store.sampleBytes(), state = store.stateBytes();
  for (const KeptSteps *steps : program.keptSteps)
    state += steps->bytes();
  raise(statistics.peakDiskBytes, store.diskBytes());
  raise(statistics.peakSampleBytes, samples);
  raise(statistics.peakStateBytes, state);
  raise(statistics.peakBytes, samples + state);
  raise(statistics.peakSeries, store.liveSeries().size());
}

/// Frees the label sets of series that are gone, and all that was derived from
/// them, once they may be half of the table. Every operator then rebuilds its
/// maps, so what is in use is counted until each query has run again.
void Replay::collectLabels(int64_t now) {
  constexpr size_t tooFewToMatter = 1024;
  if (!countUntil) {
    countUntil = now;
    for (const Query &query : program.queries)
      countUntil = std::max(*countUntil, now + query.every);
  }
  if (now <= *countUntil)
    labelsInUse = store.labels.size();
  if (store.labels.size() <= 2 * labelsInUse + tooFewToMatter)
    return;
  LabelColumn live = store.liveSeries();
  recorder.listRemembered(live);
  for (PaneChain &chain : store.chains)
    chain.keys.listLabels(live);
  for (const KeptSteps *steps : program.keptSteps)
    steps->listLabels(live);
  store.labels.keepOnly(live);
  countUntil.reset();
}

} // namespace

Statistics run(Program &program, const SampleSource &source,
               const Schedule &schedule, const Observer &observer) {
  Agenda agenda(program.queries, schedule);
  agenda.prepare(program);
  Replay(program, source, schedule, agenda, observer).runAll();
  return program.context.statistics;
}

} // namespace asap::runtime
