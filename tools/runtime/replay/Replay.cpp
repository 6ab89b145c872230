#include "tools/runtime/replay/Replay.h"

#include "tools/runtime/exec/KeptSteps.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/replay/Alerts.h"
#include "tools/runtime/replay/Feed.h"
#include "tools/runtime/replay/Recorder.h"
#include "tools/runtime/replay/WarmUp.h"

#include <llvm/ADT/SetVector.h>

namespace asap::runtime {

namespace {

using Chains = llvm::SmallSetVector<const ChainSpec *, 2>;

/// For each query, the chains that it reads and that reading fills.
std::vector<Chains> findLazyChains(const Program &program) {
  std::vector<Chains> ofOperator, ofQuery;
  for (const Operator &op : program.operators) {
    Chains chains;
    for (const ChainPtr &chain : op.chains)
      if (chain->filling != ChainSpec::Filling::AtIngestion)
        chains.insert(chain.get());
    for (OperatorId input : op.inputs)
      chains.insert_range(ofOperator[input]);
    ofOperator.push_back(std::move(chains));
  }
  ofQuery.reserve(program.queries.size());
  for (const Query &query : program.queries)
    ofQuery.push_back(query.root ? ofOperator[*query.root] : Chains());
  return ofQuery;
}

class Replay {
public:
  Replay(const std::shared_ptr<const Program> &compiled, Storage &storage,
         std::vector<Demand> demands, const SampleSource &source,
         const Schedule &schedule, Agenda &agenda, const History &history,
         const Observer &observer)
      : program(*compiled), storage(storage), evaluator(compiled),
        context(evaluator.context()), statistics(context.statistics),
        demands(std::move(demands)), chainsOfQuery(findLazyChains(program)),
        schedule(schedule), agenda(agenda), observer(observer),
        feed(storage, statistics, source, history, stopwatch),
        recorder(program, storage, evaluator, history) {
    for (auto [index, query] : llvm::enumerate(program.queries))
      if (query.alert)
        alerts.try_emplace(index, query, context.labels);
  }

  /// Returns the alerts that wait, and whose first run failed.
  std::vector<size_t> runWarmUp();
  Statistics runAll();

private:
  void beginRun(int64_t now, bool reportsLoading);
  void endRun(int64_t now);
  void countAllAsBackfill();
  void runQuery(size_t index, int64_t now);
  /// Takes the result of a query's expression, and gives that of the query.
  Shared<Vector> runRule(size_t index, Shared<Vector> result, int64_t now);
  /// Gives the evaluator a snapshot that has all that the query reads.
  void prepare(size_t index);
  Evaluation evaluate(size_t index, const Moment &at);
  void measureMemory();
  void collectLabels(int64_t now);
  void report(bool backfilling, double share);

  const Program &program;
  Storage &storage;
  Evaluator evaluator;
  Context &context;
  Statistics &statistics;
  std::vector<Demand> demands;
  std::vector<Chains> chainsOfQuery;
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
  storage.setPresent(now, agenda.isWarmUp(now));
  for (auto [id, steps] : evaluator.keptSteps())
    steps->beginRun(now, demands[id].times.earliest(now));
  feed.loadUpTo(storage.neededUpTo(now), [&](double share) {
    if (reportsLoading)
      report(true, share);
  });
}

void Replay::endRun(int64_t now) {
  stopwatch.charge(&statistics.queryCpu);
  for (auto [id, steps] : evaluator.keptSteps())
    steps->endRun();
  evaluator.end();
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
        prepare(index);
        runRule(index, evaluator.rowsOf(index, agenda.firstMoment(rule, now)),
                now);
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

Statistics Replay::runAll() {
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
  return statistics;
}

void Replay::runQuery(size_t index, int64_t now) {
  const Query &query = program.queries[index];
  Moment at = agenda.firstMoment(query, now);
  // The first step takes a snapshot for this query.
  context.snapshot = {};
  // Reading the clock takes longer than a kept step does, so steps are handed
  // over in batches.
  constexpr size_t batchRows = 1024;
  for (bool hasStep = true; hasStep;) {
    stopwatch.charge(&statistics.queryCpu);
    std::vector<Evaluation> batch;
    for (size_t rows = 0; hasStep && rows < batchRows; at.time += at.step) {
      Evaluation &evaluation = batch.emplace_back(evaluate(index, at));
      evaluation.runTime = now;
      statistics.failedEvaluations +=
          evaluation.kind == Evaluation::Kind::Error;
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

void Replay::prepare(size_t index) {
  // What no snapshot shares is changed in place.
  context.snapshot = {};
  for (const ChainSpec *chain : chainsOfQuery[index])
    statistics.samplesRead += storage.catchUp(*chain);
  context.snapshot = storage.snapshot();
}

Evaluation Replay::evaluate(size_t index, const Moment &at) {
  const Query &query = program.queries[index];
  if (!context.snapshot.storesVersion)
    prepare(index);
  if (!query.root || query.kind == Evaluation::Kind::Matrix)
    return evaluator.evaluate(index, at);
  Evaluation evaluation{query.index, at.time, at.time, query.kind};
  try {
    Shared<Vector> rows = runRule(index, evaluator.rowsOf(index, at), at.time);
    if (query.alert)
      evaluation.alerts = alerts.at(index).list();
    evaluator.addElements(*rows, evaluation);
  } catch (const EvaluationError &error) {
    evaluation.kind = Evaluation::Kind::Error;
    evaluation.text = error.what();
  }
  return evaluation;
}

void Replay::measureMemory() {
  auto raise = [](size_t &peak, size_t now) { peak = std::max(peak, now); };
  Storage::Usage usage = storage.usage();
  usage.stateBytes += evaluator.context().keptBytes;
  for (auto [id, steps] : evaluator.keptSteps())
    usage.stateBytes += steps->bytes();
  raise(statistics.peakDiskBytes, usage.diskBytes);
  raise(statistics.peakSampleBytes, usage.sampleBytes);
  raise(statistics.peakStateBytes, usage.stateBytes);
  raise(statistics.peakBytes, usage.sampleBytes + usage.stateBytes);
  raise(statistics.peakSeries, usage.series);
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
    labelsInUse = context.labels.size();
  if (context.labels.size() <= 2 * labelsInUse + tooFewToMatter)
    return;
  LabelColumn live;
  recorder.listRemembered(live);
  for (const auto &[index, own] : alerts)
    own.listRemembered(live);
  for (auto [id, steps] : evaluator.keptSteps())
    steps->listLabels(live);
  context.labels.keepOnly(live);
  countUntil.reset();
}

} // namespace

std::optional<Statistics> run(const std::shared_ptr<const Program> &program,
                              const SampleSource &source,
                              const Schedule &schedule,
                              const Observer &observer,
                              std::set<size_t> &fullyWarmed) {
  Agenda agenda(program->queries, schedule);
  History history(program->queries, source, schedule.start);
  int64_t since = schedule.rulesSince.value_or(source.span().first);
  Reads reads = warmUp(*program, agenda, history, since, fullyWarmed);
  Storage storage(Storage::Mode::Replaying);
  storage.require(std::move(reads.needs));

  Replay replay(program, storage, std::move(reads.demands), source, schedule,
                agenda, history, observer);
  bool isTooShort = false;
  for (size_t alert : replay.runWarmUp())
    if (agenda.warmUpOf(alert) - program->queries[alert].every >= since)
      isTooShort |= fullyWarmed.insert(alert).second;
  if (isTooShort)
    return std::nullopt;
  return replay.runAll();
}

} // namespace asap::runtime
