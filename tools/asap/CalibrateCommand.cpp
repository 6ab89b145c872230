// `asap calibrate`: times small workloads on the embedded runtimes, and fits
// the cost model's unit costs to them.

#include "dialects/pre/Duration.h"
#include "dialects/support/Number.h"
#include "passes/select/UnitCosts.h"
#include "passes/target/sql/Emitter.h"
#include "tools/asap/Output.h"
#include "tools/calibrate/Fit.h"
#include "tools/calibrate/Predict.h"
#include "tools/calibrate/Probes.h"
#include "tools/run/Progress.h"
#include "tools/run/SyntheticData.h"
#include "tools/runtime/tables/SyntheticRows.h"
#include "tools/runtime/tables/TableRuntime.h"

#include "tools/asap/Session.h"
#include "llvm/Support/Format.h"

using namespace mlir;

namespace asap::calibrate {
namespace {

template <typename T>
using Result = tl::expected<T, std::string>;

/// Memory that is nearly free makes for fine panes, and a higher price for
/// coarse ones with raw edges. With no panes, a sketch is built at each run,
/// and a rate read from its ends. Backfill is left out of the measurements, and
/// so is spread thin.
constexpr const char *deployments[] = {
    "pre.deployment windows [\"tumbling\", \"sliding\", \"exponential\"] "
    "no_query_state memory_gb_second 1.0e-6 horizon 100000d\n",
    "pre.deployment windows [\"tumbling\", \"sliding\", \"exponential\"] "
    "no_query_state memory_gb_second 0.01 horizon 100000d\n",
    "pre.deployment windows [\"counter\"] no_query_state\n"};

/// A shared machine is faster or slower for seconds on end. So each plan's
/// median time counts, from rounds that lie far apart.
constexpr size_t rounds = 3;

/// A fixed time with no round number in it.
constexpr int64_t start = 1'735'689'600'000 - 43 * msPerMinute;

class Calibration {
public:
  /// Every round adds the same plans in the same order.
  void startRound() { next = 0; }
  Result<void> add(ModuleOp written, ArrayRef<OwningOpRef<ModuleOp>> plans);
  std::string finish() const;

private:
  using Replay = llvm::function_ref<Result<runtime::Statistics>(ModuleOp)>;
  Result<void> observe(ModuleOp plan, int64_t minutes, Replay replay);

  struct Timings {
    std::pair<Observation, Observation> predicted;
    /// The cores of the queries and of ingestion, in each round.
    std::vector<double> query, ingest;
  };
  /// For each plan.
  std::vector<Timings> timings;
  size_t next = 0;
};

Result<void> Calibration::observe(ModuleOp plan, int64_t minutes,
                                  Replay replay) {
  Result<runtime::Statistics> measured = replay(plan);
  if (!measured)
    return tl::unexpected(measured.error());
  if (next == timings.size())
    timings.push_back({predictCores(plan), {}, {}});
  Timings &times = timings[next++];
  times.query.push_back(measured->queryCpu / double(60 * (minutes + 1)));
  times.ingest.push_back(measured->ingestionCpu / double(60 * minutes));
  return {};
}

Result<void> Calibration::add(ModuleOp written,
                              ArrayRef<OwningOpRef<ModuleOp>> plans) {
  bool onTables = sql::isRelational(*written.getOps<pre::QueryOp>().begin());
  int64_t minutes = onTables ? 10 : 30;
  auto schedule =
      runtime::Schedule::onCadence(start, start + minutes * msPerMinute);
  auto observeAll = [&](Replay replay) {
    Result<void> status = observe(written, minutes, replay);
    for (const OwningOpRef<ModuleOp> &plan : plans)
      if (status)
        status = observe(*plan, minutes, replay);
    return status;
  };
  if (!onTables)
    return run::synthesize(written, schedule, /*seed=*/1)
        .and_then([&](const auto &source) {
          return observeAll([&](ModuleOp plan) {
            return runtime::replay(plan, *source, schedule,
                                   {[](const runtime::Evaluation &) {}});
          });
        });
  // On tables this small, more threads add a cost that large ones do not
  // repeat.
  return tables::Database::open(/*threads=*/1)
      .and_then([&](const tables::Database &database) {
        return tables::synthesize(
                   database, *written.getOps<pre::SourceOp>().begin(), schedule,
                   /*seed=*/1, /*mostRows=*/UINT32_MAX)
            .and_then([&](double) {
              return observeAll([&](ModuleOp plan) {
                return tables::replay(plan, database, schedule, {});
              });
            });
      });
}

double median(std::vector<double> values) {
  llvm::sort(values);
  return values[values.size() / 2];
}

std::string Calibration::finish() const {
  std::vector<Observation> observations;
  for (const Timings &times : timings) {
    auto [query, ingest] = times.predicted;
    query.measured = median(times.query);
    ingest.measured = median(times.ingest);
    for (const Observation &seen : {query, ingest})
      // A sliver of the whole is mostly noise.
      if (seen.measured > 0.1 * (query.measured + ingest.measured) &&
          llvm::any_of(seen.parts, [](double part) { return part > 0; }))
        observations.push_back(seen);
  }
  std::vector<double> factors = fit(observations);
  auto near = llvm::count_if(observations, [&](const Observation &seen) {
    return std::abs(std::log2(seen.predicted(factors) / seen.measured)) <= 1;
  });
  std::string text;
  llvm::raw_string_ostream os(text);
  os << "# Unit costs in nanoseconds, for deployment.calibration. They "
        "predict\n# "
     << near << " of " << observations.size()
     << " measurements within a factor of 2.\nversion: 1\n";
  UnitCosts costs = UnitCosts::defaults();
  std::string section;
  for (auto [entry, factor] : llvm::zip(costs.entries(), factors)) {
    auto [engine, name] = StringRef(entry.first).split('.');
    if (std::exchange(section, engine.str()) != engine)
      os << engine << ":\n";
    os << "  " << name << ": " << formatBrief(*entry.second * factor) << '\n';
  }
  return text;
}

class CalibrateCommand : public Command {
public:
  void addFlags(Flags &flags) override { output.addFlag(flags); }
  LogicalResult run() override;

private:
  Output output;
};

LogicalResult CalibrateCommand::run() {
  std::unique_ptr<Planner> planner = createPlanner();
  if (!planner)
    return failure();

  Calibration calibration;
  run::Progress progress;
  std::vector<std::string> probes = probeWorkloads();
  for (size_t step = 0; step < rounds * probes.size(); ++step) {
    progress.show("calibrating", /*backfilling=*/false,
                  double(step) / double(rounds * probes.size()));
    if (step % probes.size() == 0)
      calibration.startRound();
    const std::string &probe = probes[step % probes.size()];
    OwningOpRef<ModuleOp> written;
    SmallVector<OwningOpRef<ModuleOp>> plans;
    for (const char *deployment : deployments) {
      written = planner->parse(deployment + probe, "probe");
      if (!written || failed(planner->lower(*written)) ||
          failed(planner->plan(*plans.emplace_back(written->clone()))))
        return failure();
      // Any other says no more than the query as written.
      if (plans.back()->getOps<MaterializeOp>().empty() &&
          plans.back()->getOps<CounterWindowOp>().empty() &&
          plans.back()->getOps<SummaryEstimateOp>().empty())
        plans.pop_back();
    }
    if (Result<void> added = calibration.add(*written, plans); !added)
      return reportFailure(added.error());
  }
  progress.clear();
  return output.write(calibration.finish());
}

} // namespace
} // namespace asap::calibrate

std::unique_ptr<asap::Command> asap::createCalibrateCommand() {
  return std::make_unique<calibrate::CalibrateCommand>();
}
