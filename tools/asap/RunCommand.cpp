// `asap run`: replays samples and rows through a workload, planned, unplanned
// or both.

#include "dialects/pre/Duration.h"
#include "dialects/pre/Ops.h"
#include "dialects/support/Time.h"
#include "passes/target/sql/Emitter.h"
#include "tools/asap/Output.h"
#include "tools/asap/Session.h"
#include "tools/asap/TableData.h"
#include "tools/check/AsWritten.h"
#include "tools/check/Reference.h"
#include "tools/check/TableCheck.h"
#include "tools/run/Effort.h"
#include "tools/run/Progress.h"
#include "tools/run/Results.h"
#include "tools/run/Rounding.h"
#include "tools/run/StaleMarkers.h"
#include "tools/run/SyntheticData.h"
#include "tools/run/TableResults.h"
#include "tools/runtime/data/OpenMetrics.h"
#include "tools/runtime/replay/Stopwatch.h"

namespace asap::run {
namespace {
using mlir::ModuleOp;
using runtime::Schedule;
using Status = tl::expected<void, std::string>;

/// Where synthetic data ends unless told, so that a run repeats: 2025-01-01.
constexpr int64_t syntheticEnd = 1'735'689'600'000;

/// Enough to show what a plan saves, and few enough to run as written in
/// seconds.
constexpr uint64_t defaultSyntheticRows = 1'000'000;

tl::expected<uint64_t, std::string> parseWhole(llvm::StringRef text) {
  uint64_t number;
  if (text.getAsInteger(10, number))
    return tl::unexpected("expected a whole number of at least 0, found '" +
                          text.str() + "'");
  return number;
}

/// Adds what the table runtime measures.
void addCosts(runtime::Statistics &total, const runtime::Statistics &more) {
  total.backfillCpu += more.backfillCpu;
  total.ingestionCpu += more.ingestionCpu;
  total.queryCpu += more.queryCpu;
  total.evaluations += more.evaluations;
  total.failedEvaluations += more.failedEvaluations;
  total.peakSampleBytes += more.peakSampleBytes;
  total.peakStateBytes += more.peakStateBytes;
  total.peakBytes += more.peakBytes;
  total.peakDiskBytes += more.peakDiskBytes;
}

void warn(const llvm::Twine &message) {
  llvm::errs() << "asap: warning: " << message << '\n';
}

class RunCommand : public Command {
public:
  void addFlags(Flags &flags) override;
  Usage checkUsage() const override;
  mlir::LogicalResult run() override;

private:
  // Each of these reports its own failure.
  mlir::LogicalResult loadWorkload();
  mlir::LogicalResult loadData();
  mlir::LogicalResult loadSamples(LoadedData &samples);
  mlir::LogicalResult adoptSamples(LoadedData samples);
  mlir::LogicalResult synthesizeData();
  mlir::LogicalResult plan();

  void setSchedule(std::optional<TimeSpan> data);
  runtime::Observer observe(llvm::raw_ostream *os, const char *what);
  tables::Observer observeTables(llvm::raw_ostream *os, const char *what);
  Status compareSeries(llvm::raw_ostream *os, Summary &summary);
  Status compareTables(llvm::raw_ostream *os, Summary &summary);
  Status replayOne(llvm::raw_ostream &os);
  Status replayBoth(llvm::raw_ostream &os);
  void warnOfWhatDidNotRun();

  Session session;
  Output output;
  std::string dataPath, format = "text";
  bool synthetic = false, unplanned = false, compare = false, showSql = false;
  std::optional<uint64_t> seed, mostRows;
  std::optional<int64_t> at, start, end;
  NaNChoices nans;

  /// The queries before any rule, and after the normalizing ones. Null for a
  /// plan that is only to be run as it is.
  mlir::OwningOpRef<ModuleOp> written, normalized;
  /// Each is null unless a query needs it.
  std::unique_ptr<SampleSource> source;
  const tables::Database *database = nullptr;
  double tableLoadingCpu = 0;
  Schedule schedule;
  Progress progress;

  llvm::SmallVector<pre::QueryOp> queries;
  std::vector<bool> evaluated;
  uint64_t failures = 0;
  std::vector<std::string> faults;
};

void RunCommand::addFlags(Flags &flags) {
  flags.addText("--data", "PATH",
                "Replay an OpenMetrics file, or a folder of them", dataPath);
  flags.add(
      "--nan", "[METRIC=]WHAT",
      "Read NaN in --data as 'stale' or 'value' (a counter's is stale)",
      [this](llvm::StringRef text) { return nans.add(text); },
      Flags::Times::Many);
  flags.addSwitch("--synthetic",
                  "Replay data generated from the sources' facts", synthetic);
  flags.addParsed("--seed", "N", "Seed the synthetic data (default 1)", seed,
                  parseWhole);
  flags.addParsed("--rows", "N",
                  "Give a synthetic table at most N rows (default 1000000)",
                  mostRows, parseWhole);
  flags.addParsed("--at", "TIME",
                  "Run every query once, at TIME (RFC 3339 or Unix seconds)",
                  at, parseTime);
  flags.addParsed(
      "--start", "TIME",
      "Run queries on their cadence from TIME (default: the last hour)", start,
      parseTime);
  flags.addParsed("--end", "TIME", "Run queries on their cadence up to TIME",
                  end, parseTime);
  flags.addSwitch("--unplanned", "Run the queries as written", unplanned);
  flags.addSwitch("--compare",
                  "Run both ways, and report cost and observed error", compare);
  flags.addSwitch("--show-sql",
                  "Write each statement that DuckDB runs to standard error",
                  showSql);
  flags.addChoice("--format", {"text", "json"}, "How to write results", format);
  output.addFlag(flags);
  session.addFlags(flags);
}

Usage RunCommand::checkUsage() const {
  if (Usage usage = session.checkUsage(); !usage)
    return usage;
  if (synthetic && (!dataPath.empty() || session.hasTableFiles()))
    return tl::unexpected<std::string>(
        "give either --data and --table, or --synthetic");
  if (!synthetic && dataPath.empty() && !session.hasTableFiles())
    return tl::unexpected<std::string>(
        "give --data PATH, --table NAME=FILE or --synthetic");
  if (mostRows && !synthetic)
    return tl::unexpected<std::string>("--rows applies only to --synthetic");
  if (!nans.empty() && dataPath.empty())
    return tl::unexpected<std::string>("--nan applies only to --data");
  if (seed && !synthetic)
    return tl::unexpected<std::string>("--seed applies only to --synthetic");
  if (at && (start || end))
    return tl::unexpected<std::string>(
        "give either --at, or --start and --end");
  if (start && end && *start > *end)
    return tl::unexpected<std::string>("--start is after --end");
  if (unplanned && compare)
    return tl::unexpected<std::string>("give either --unplanned or --compare");
  return {};
}

mlir::LogicalResult RunCommand::loadWorkload() {
  session.promiseAppendOnly();
  if (failed(session.read()))
    return mlir::failure();
  bool isPlan = holdsPlan(session.getModule());
  // A plan written by hand may state a guarantee and no target.
  for (auto query : session.getModule().getOps<pre::QueryOp>())
    if (isPlan && query.getGuarantee() && !query.getAccuracy())
      query.setAccuracyAttr(query.getGuaranteeAttr());
  auto copy = copyAsWritten(session.getModule());
  if (!copy && (unplanned || compare))
    return reportFailure(copy.error());
  if (failed(session.lower()))
    return mlir::failure();
  if (!copy)
    return mlir::success();
  written = std::move(*copy);
  normalized = isPlan ? written->clone() : session.getModule().clone();
  return isPlan ? session.getPlanner().lower(*normalized) : mlir::success();
}

mlir::LogicalResult RunCommand::plan() {
  if (session.getTarget() == TargetKind::Serve)
    return reportFailure("a plan for the server needs its upstream: use 'asap "
                         "serve', or --target embedded");
  if (unplanned || holdsPlan(session.getModule()))
    return mlir::success();
  return session.plan();
}

void RunCommand::setSchedule(std::optional<TimeSpan> data) {
  if (at) {
    schedule = Schedule::atInstants({*at});
    return;
  }
  int64_t last = start ? *start + msPerHour : syntheticEnd;
  if (data)
    last = std::max(data->last, start.value_or(data->last));
  last = end.value_or(last);
  int64_t first = last - msPerHour;
  if (data)
    first = std::clamp(data->first, first, last);
  schedule = Schedule::onCadence(start.value_or(first), last);
}

bool readsSeries(pre::QueryOp query) {
  return query.getInput() && !sql::isRelational(query);
}

mlir::LogicalResult RunCommand::synthesizeData() {
  setSchedule(std::nullopt);
  schedule.rulesSince = schedule.start - syntheticWarmUp;
  ModuleOp module = normalized ? *normalized : session.getModule();
  if (database &&
      failed(synthesizeTables(module, *database, schedule, seed.value_or(1),
                              mostRows.value_or(defaultSyntheticRows))))
    return mlir::failure();
  if (llvm::none_of(queries, readsSeries))
    return mlir::success();
  auto made = synthesize(module, schedule, seed.value_or(1));
  if (!made)
    return reportFailure(made.error());
  source = std::move(*made);
  return mlir::success();
}

mlir::LogicalResult RunCommand::loadSamples(LoadedData &samples) {
  if (dataPath.empty())
    return reportFailure(
        "the PromQL queries have no samples: give --data PATH");
  auto loaded = readOpenMetrics(dataPath);
  if (!loaded)
    return reportPlaced(loaded.error());
  samples = std::move(*loaded);
  return mlir::success();
}

/// Comes after the schedule is set, which says what will be read.
mlir::LogicalResult RunCommand::adoptSamples(LoadedData samples) {
  ModuleOp module = normalized ? *normalized : session.getModule();
  if (Status marked = markStale(samples, nans, module, schedule); !marked)
    return reportPlaced(marked.error());
  source = std::move(samples.source);
  return mlir::success();
}

mlir::LogicalResult RunCommand::loadData() {
  LoadedData samples;
  std::optional<TimeSpan> span;
  if (!synthetic && llvm::any_of(queries, readsSeries)) {
    if (failed(loadSamples(samples)))
      return mlir::failure();
    span = samples.source->span();
  }
  if (llvm::any_of(queries, sql::isRelational)) {
    database = session.getTableFiles().getDatabase();
    if (!database)
      return mlir::failure();
  }

  runtime::Stopwatch stopwatch(CLOCK_PROCESS_CPUTIME_ID);
  stopwatch.charge(database ? &tableLoadingCpu : nullptr);
  mlir::LogicalResult loaded =
      synthetic ? synthesizeData()
                : loadTables(written ? *written : session.getModule(),
                             session.getTableFiles(), span);
  stopwatch.charge(nullptr);
  if (synthetic || failed(loaded))
    return loaded;

  // Rows with no time give nothing to replay, and `now()` means the present.
  if (!span && !at && !start && !end)
    at = std::time(nullptr) * msPerSecond;
  setSchedule(span);
  if (samples.source && failed(adoptSamples(std::move(samples))))
    return mlir::failure();
  if (span && (schedule.end < span->first ||
               (source && schedule.start > span->last + msPerHour)))
    warn("the data runs only from " + formatTime(span->first) + " to " +
         formatTime(span->last));
  return mlir::success();
}

/// Results go to `os`, unless that is null.
runtime::Observer RunCommand::observe(llvm::raw_ostream *os, const char *what) {
  auto print = format == "json" ? printJson : printText;
  return {[this, os, print](const runtime::Evaluation &evaluation) {
            evaluated[evaluation.query] = true;
            if (!os)
              return;
            failures += evaluation.kind == runtime::Evaluation::Kind::Error;
            if (os->is_displayed())
              progress.clear();
            print(*os, queries[evaluation.query].getQueryName(), evaluation);
          },
          [this, what](bool backfilling, double share) {
            progress.show(what, backfilling, share);
          }};
}

tables::Observer RunCommand::observeTables(llvm::raw_ostream *os,
                                           const char *what) {
  auto print = format == "json" ? printRowsAsJson : printRowsAsText;
  return {[this, os, print](const tables::Evaluation &evaluation) {
            evaluated[evaluation.query] = true;
            if (!os)
              return;
            failures += !evaluation.result;
            if (os->is_displayed())
              progress.clear();
            print(*os, queries[evaluation.query].getQueryName(), evaluation);
          },
          observe(os, what).onProgress,
          [this](const std::string &statement) {
            if (showSql)
              llvm::errs() << statement << ";\n";
          }};
}

Status RunCommand::replayOne(llvm::raw_ostream &os) {
  ModuleOp module = unplanned ? *written : session.getModule();
  const char *what = unplanned ? "unplanned" : "planned";
  tl::expected<runtime::Statistics, std::string> ran;
  if (source)
    ran = runtime::replay(module, *source, schedule, observe(&os, what));
  if (ran && database)
    ran = tables::replay(module, *database, schedule, observeTables(&os, what));
  return ran.map([](const runtime::Statistics &) {});
}

Status RunCommand::compareSeries(llvm::raw_ostream *os, Summary &summary) {
  auto reference = runtime::Reference::record(*written, *source, schedule,
                                              observe(nullptr, "unplanned"));
  if (!reference)
    return tl::unexpected(reference.error());
  auto checked = reference->check(session.getModule(), observe(os, "planned"));
  if (!checked)
    return tl::unexpected(checked.error());
  summary.planned = checked->statistics;
  summary.unplanned = reference->statistics();
  for (auto [query, check] : llvm::zip(summary.queries, checked->queries))
    query = {check, query.name};
  return discountRounding(*written, session.getModule(), *source, schedule,
                          summary.queries);
}

Status RunCommand::compareTables(llvm::raw_ostream *os, Summary &summary) {
  auto checked = tables::check(
      *written, *normalized, session.getModule(), *database, schedule,
      observeTables(nullptr, "unplanned"), observeTables(os, "planned"));
  if (!checked)
    return tl::unexpected(checked.error());
  addCosts(summary.planned, checked->planned);
  addCosts(summary.unplanned, checked->unplanned);
  summary.planned.loadingCpu += tableLoadingCpu;
  summary.unplanned.loadingCpu += tableLoadingCpu;
  for (auto [op, query, check] :
       llvm::zip(queries, summary.queries, checked->queries))
    if (sql::isRelational(op))
      query = {check, query.name};
  return {};
}

Status RunCommand::replayBoth(llvm::raw_ostream &os) {
  bool json = format == "json";
  Summary summary{.schedule = schedule, .hasSeries = source != nullptr};
  // What planning rejected would otherwise count against the baseline.
  for (auto [asWritten, planned] :
       llvm::zip(written->getOps<pre::QueryOp>(), queries)) {
    if (pre::QueryOp query = asWritten; planned.getRejected())
      query.reject(*planned.getRejected());
    summary.queries.push_back({{}, planned.getQueryName().str()});
  }
  Status status =
      source ? compareSeries(json ? &os : nullptr, summary) : Status();
  if (status && database)
    status = compareTables(json ? &os : nullptr, summary);
  progress.clear();
  if (!status)
    return status;
  for (size_t i = queries.size(); i-- > 0;)
    if (queries[i].getRejected())
      summary.queries.erase(summary.queries.begin() + i);
  faults = summary.findFaults();
  json ? summary.printJson(os) : summary.printText(os);
  return {};
}

void RunCommand::warnOfWhatDidNotRun() {
  for (auto [query, ran] : llvm::zip(queries, evaluated))
    if (!ran && query.getInput())
      warn("'" + query.getQueryName() + "' is not due from " +
           formatTime(schedule.start) + " to " + formatTime(schedule.end) +
           "; --at runs it at any time");
  if (failures > 0)
    warn(llvm::Twine(failures) + " of the evaluations failed");
}

mlir::LogicalResult RunCommand::run() {
  if (failed(loadWorkload()) || failed(plan()))
    return mlir::failure();
  queries = llvm::to_vector(session.getModule().getOps<pre::QueryOp>());
  if (llvm::none_of(queries,
                    [](pre::QueryOp query) { return bool(query.getInput()); }))
    return session.finish();
  if (failed(loadData()) || failed(checkEffort(session.getModule(), schedule)))
    return mlir::failure();
  evaluated.resize(queries.size());

  mlir::LogicalResult status = output.stream([&](llvm::raw_ostream &os) {
    Status ran = compare ? replayBoth(os) : replayOne(os);
    progress.clear();
    return ran ? mlir::success() : reportFailure(ran.error());
  });
  if (failed(status))
    return status;
  llvm::outs().flush();
  warnOfWhatDidNotRun();
  for (const std::string &fault : faults)
    (void)reportFailure(fault);
  return faults.empty() ? session.finish() : mlir::failure();
}

} // namespace
} // namespace asap::run

std::unique_ptr<asap::Command> asap::createRunCommand() {
  return std::make_unique<run::RunCommand>();
}
