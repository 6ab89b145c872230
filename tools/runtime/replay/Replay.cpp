#include "tools/runtime/replay/Replay.h"

#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/replay/Alerts.h"
#include "tools/runtime/replay/Feed.h"
#include "tools/runtime/replay/Recorder.h"
#include "tools/runtime/replay/WarmUp.h"

namespace asap::runtime {

namespace {

class Replay {
public:
  Replay(Program &program, const SampleSource &source, const Schedule &schedule,
         Agenda &agenda, const History &history, const Observer &observer)
      : program(program), store(program.store),
        statistics(program.context.statistics), schedule(schedule),
        agenda(agenda), observer(observer),
        feed(program, source, history, stopwatch), recorder(program, history) {
    for (auto [index, query] : llvm::enumerate(program.queries))
      if (query.alert)
        alerts.try_emplace(index, query, store.labels);
  }

  /// Returns the alerts that wait, and whose first run failed.
  std::vector<size_t> runWarmUp();
  void runAll();

private:
  void beginRun(int64_t now, bool reportsLoading);
  void endRun(int64_t now);
  void countAllAsBackfill();
  void runQuery(size_t index, int64_t now);
  /// Takes the result of a query's expression, and gives that of the query.
  Shared<Vector> runRule(size_t index, Shared<Vector> result, int64_t now);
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
  std::map<size_t, Alerts> alerts;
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

void Replay::beginRun(int64_t now, bool reportsLoading) {
  stopwatch.charge(&statistics.ingestionCpu);
  store.setPresent(now, agenda.isWarmUp(now));
  for (KeptSteps *steps : program.keptSteps)
    steps->beginRun(now);
  feed.loadUpTo(store.neededUpTo(now), [&](double share) {
    if (reportsLoading)
      report(true, share);
  });
}

void Replay::endRun(int64_t now) {
  stopwatch.charge(&statistics.queryCpu);
  for (KeptSteps *steps : program.keptSteps)
    steps->endRun();
  for (const std::unique_ptr<Node> &node : program.nodes)
    node->invalidate();
  collectLabels(now);
  stopwatch.charge(nullptr);
}

std::vector<size_t> Replay::runWarmUp() {
  std::vector<size_t> unsettled;
  int64_t first = agenda.next();
  for (int64_t now = first; agenda.isWarmUp(now); now = agenda.next()) {
    beginRun(now, false);
    while (agenda.next() == now) {
      size_t index = agenda.take();
      const Query &rule = program.queries[index];
      try {
        runRule(index, rule.vector->at(agenda.firstMoment(rule, now)), now);
      } catch (const EvaluationError &) {
        if (rule.alert &&
            (rule.alert->pendingFor || rule.alert->keepFiringFor) &&
            now == agenda.warmUpOf(index))
          unsettled.push_back(index);
      }
    }
    endRun(now);
    report(true, double(now - first + 1) / double(schedule.start - first));
  }
  return unsettled;
}

void Replay::countAllAsBackfill() {
  stopwatch.charge(nullptr);
  statistics = {.loadingCpu = statistics.loadingCpu,
                .backfillCpu = statistics.ingestionCpu + statistics.queryCpu,
                .samplesBackfilled = statistics.samplesIngested};
}

void Replay::runAll() {
  int64_t first = agenda.next();
  for (int64_t now = first; now != never; now = agenda.next()) {
    beginRun(now, now == first);
    if (now == first)
      countAllAsBackfill();
    while (agenda.next() == now)
      runQuery(agenda.take(), now);
    endRun(now);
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

Shared<Vector> Replay::runRule(size_t index, Shared<Vector> result,
                               int64_t now) {
  const Query &query = program.queries[index];
  if (query.alert) {
    Alerts &own = alerts.at(index);
    own.update(*result, now);
    recorder.record(index, own.samples(), now);
    return result;
  }
  if (query.limit && result->size() > query.limit)
    throw EvaluationError("the rule gives " + std::to_string(result->size()) +
                          " series, and its group's limit is " +
                          std::to_string(query.limit));
  if (!query.records.empty()) {
    result = recorder.relabel(index, *result);
    recorder.record(index, *result, now);
  }
  return result;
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
  Shared<Vector> result = runRule(index, query.vector->at(at), at.time);
  if (query.alert)
    evaluation.alerts = alerts.at(index).list();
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
  for (const auto &[index, own] : alerts)
    own.listRemembered(live);
  for (PaneChain &chain : store.chains)
    chain.keys.listLabels(live);
  for (const KeptSteps *steps : program.keptSteps)
    steps->listLabels(live);
  store.labels.keepOnly(live);
  countUntil.reset();
}

} // namespace

std::optional<Statistics> run(Program &program, const SampleSource &source,
                              const Schedule &schedule,
                              const Observer &observer,
                              std::set<size_t> &fullyWarmed) {
  Agenda agenda(program.queries, schedule);
  History history(program.queries, source, schedule.start);
  int64_t since = schedule.rulesSince.value_or(source.span().first);
  warmUp(program, agenda, history, since, fullyWarmed);
  program.store.index();

  Replay replay(program, source, schedule, agenda, history, observer);
  bool isTooShort = false;
  for (size_t alert : replay.runWarmUp())
    if (agenda.warmUpOf(alert) - program.queries[alert].every >= since)
      isTooShort |= fullyWarmed.insert(alert).second;
  if (isTooShort)
    return std::nullopt;
  replay.runAll();
  return program.context.statistics;
}

} // namespace asap::runtime
