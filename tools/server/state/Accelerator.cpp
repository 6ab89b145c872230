#include "tools/server/state/Accelerator.h"

#include "mlir/IR/BuiltinOps.h"
#include "passes/target/serve/UpstreamFacts.h"
#include "tools/server/state/Answering.h"
#include "tools/server/state/Audit.h"
#include "llvm/Support/FormatVariadic.h"

#include <filesystem>
#include <set>

namespace asap::server {
namespace {

using namespace std::chrono_literals;

constexpr int64_t surveyEvery = 10 * msPerMinute;

class PlanningAccelerator final : public Accelerator {
public:
  PlanningAccelerator(Planner &planner, mlir::ModuleOp module,
                      upstream::Api &api, AcceleratorOptions options)
      : planner(planner), link(api, std::move(options)) {
    llvm::raw_string_ostream(workload) << module;
    if (link.options.replanEvery)
      learning.emplace(link);
  }

  Answered<QueryAnswer> answer(const QueryRequest &request) override {
    if (learning)
      learning->observe(request);
    std::shared_ptr<ServedPlan> plan = current();
    if (!plan)
      return tl::unexpected(Forward{"starting"});
    return answering.answer(*plan, request);
  }

  std::chrono::milliseconds maintain() override {
    std::shared_ptr<ServedPlan> plan = keepPlanCurrent();
    if (!plan)
      return 1s;
    bool isBusy = false;
    for (const std::shared_ptr<Feed> &feed : plan->feeds) {
      Timer timer;
      bool isFilling = feed->whyNotReady().has_value();
      isBusy |= feed->advance();
      feed->save(/*isLast=*/false);
      (isFilling ? fillingSeconds : upkeepSeconds) += timer.seconds();
    }
    keepWithinMemory(*plan);
    if (isBusy)
      return 0ms;
    Timer timer;
    bool canAudit = audit.takeTurn(*plan, answering.asWrittenSeconds());
    upkeepSeconds += timer.seconds();
    return canAudit
               ? 10ms
               : std::min(2000ms,
                          std::chrono::milliseconds(
                              link.options.replanEvery.value_or(msPerHour)));
  }

  void requestPlan() override { isPlanRequested = true; }

  void save() override {
    if (learning)
      learning->save(learning->workload());
    if (std::shared_ptr<ServedPlan> plan = current())
      for (const std::shared_ptr<Feed> &feed : plan->feeds)
        feed->save(/*isLast=*/true);
  }

  Status status() override {
    Status status{.spentSeconds = upkeepSeconds,
                  .fillingSeconds = fillingSeconds,
                  .memoryLimitBytes = link.options.memoryBytes,
                  .upstreamReads = link.reads,
                  .failedUpstreamReads = link.failedReads,
                  .samplesRead = link.samplesRead};
    link.addMismatchesTo(status.audit);
    status.audit.slicesChecked = audit.slicesChecked;
    if (double seconds = audit.sweepSeconds; seconds > 0)
      status.audit.sweepSeconds = seconds;
    std::shared_ptr<ServedPlan> plan = current();
    if (!plan) {
      std::lock_guard lock(mutex);
      status.waitingFor = waitingFor;
      return status;
    }
    status.upstreamVersion = plan->setup.version;
    status.lateness = plan->setup.lateness;
    status.predictedCores = plan->cores;
    status.predictedAsWrittenCores = plan->asWrittenCores;
    status.keptStepBytes = plan->leftovers->keptRuns.bytes();
    for (const std::shared_ptr<Feed> &feed : plan->feeds) {
      Feed::Report report = feed->report();
      status.sampleBytes += report.status.memoryBytes;
      status.diskBytes += report.diskBytes;
      if (!report.diskProblem.empty())
        status.diskProblem = report.diskProblem;
      status.feeds.push_back(std::move(report.status));
    }
    answering.describe(*plan, status);
    return status;
  }

private:
  std::shared_ptr<ServedPlan> current() {
    std::lock_guard lock(mutex);
    return served;
  }

  void adopt(std::shared_ptr<ServedPlan> plan, const std::string &why = "") {
    std::lock_guard lock(mutex);
    served.swap(plan);
    if (why != std::exchange(waitingFor, why) && !why.empty())
      link.warn("forwarding every query: " + why);
  }

  /// Whether the learned workload has changed, if it is time to look.
  bool learn(bool isRequested) {
    if (!learning || (!isRequested && link.steadyNow() < nextLearning))
      return false;
    nextLearning = link.steadyNow() + *link.options.replanEvery;
    std::vector<LearnedQuery> seen = learning->workload();
    if (seen == learned)
      return false;
    learned = std::move(seen);
    learning->save(learned);
    return true;
  }

  /// Plans at the start, and again if what the plan rests on has changed.
  std::shared_ptr<ServedPlan> keepPlanCurrent() {
    std::shared_ptr<ServedPlan> plan = current();
    bool isRequested = isPlanRequested.exchange(false);
    if (isRequested) {
      measured = {};
      nextAttempt = INT64_MIN;
    }
    isOutdated |= learn(isRequested) || isRequested || !plan || plan->isWorn();
    for (const std::shared_ptr<Feed> &feed : feedsOf(plan.get()))
      if (std::optional<Feed::Obstacle> obstacle = feed->report().obstacle) {
        measured.obstacles[feed->spec.selector.spell()] = *obstacle;
        isOutdated = true;
      }
    // An upstream that has been away may be back with other flags.
    bool mayHaveChanged = link.failedReads != failuresAtSurvey ||
                          link.steadyNow() >= lastSurvey + surveyEvery;
    if (auto present = link.lastPresent(); plan && present)
      mayHaveChanged |= !plan->setup.fits(*present);
    if (!(isOutdated || mayHaveChanged) || link.steadyNow() < nextAttempt)
      return plan;

    auto setup = surveySetup(link);
    nextAttempt =
        link.steadyNow() +
        std::min(msPerSecond, link.options.replanEvery.value_or(msPerSecond));
    if (!setup) {
      if (!plan)
        adopt(nullptr, setup.error());
      return plan;
    }
    if (!setup->obstacle.empty()) {
      nextAttempt += msPerMinute;
      adopt(nullptr, setup->obstacle);
      return nullptr;
    }
    failuresAtSurvey = link.failedReads;
    lastSurvey = link.steadyNow();
    if (plan && plan->setup != *setup) {
      adopt(plan = nullptr,
            "the upstream's version, settings or clock changed");
      answering.forgetChecks();
    } else if (!isOutdated) {
      return plan;
    }
    return replan(*setup, plan);
  }

  std::shared_ptr<ServedPlan> replan(const Setup &setup,
                                     std::shared_ptr<ServedPlan> earlier) {
    Timer timer;
    auto plan = ServedPlan::make(planner, workload, learned, link, setup,
                                 measured, earlier.get());
    fillingSeconds += timer.seconds();
    if (!plan) {
      // Planning that fails must not keep a core busy.
      nextAttempt += int64_t(20 * msPerSecond * std::min(timer.seconds(), 3.0));
      if (!earlier)
        adopt(nullptr, plan.error());
      return earlier;
    }
    isOutdated = false;
    answering.forgetQueriesNotIn(**plan);
    removeOtherFiles(**plan);
    size_t forwarded =
        llvm::count_if((*plan)->queries,
                       [](const PlannedQuery &query) { return query.forward; });
    // Steady traffic changes the cadences, and seldom the plan.
    if (!earlier || earlier->feeds != (*plan)->feeds ||
        earlier->queries.size() != (*plan)->queries.size())
      link.inform(llvm::formatv(
          "planned for the upstream{0}: {1} of {2} queries use state, and {3} "
          "selectors are followed",
          setup.version.empty() ? "" : ", version " + setup.version,
          (*plan)->queries.size() - forwarded, (*plan)->queries.size(),
          (*plan)->feeds.size()));
    adopt(*plan);
    return *plan;
  }

  void removeOtherFiles(const ServedPlan &plan) const {
    namespace fs = std::filesystem;
    std::set<fs::path> used;
    for (const std::shared_ptr<Feed> &feed : plan.feeds)
      used.insert(fs::path(feed->filePath()).filename());
    std::error_code error, ignored;
    for (fs::directory_iterator file(link.options.stateFolder, error), end;
         !error && file != end; file.increment(error))
      if (file->path().extension() == feedExtension &&
          !used.contains(file->path().filename()))
        fs::remove(file->path(), ignored);
  }

  /// The plan fits by its estimates, but series may have multiplied since.
  void keepWithinMemory(const ServedPlan &plan) {
    uint64_t total = 0, most = 0;
    Feed *largest = nullptr;
    for (const std::shared_ptr<Feed> &feed : plan.feeds) {
      uint64_t bytes = feed->report().status.memoryBytes;
      total += bytes;
      if (bytes > most)
        std::tie(most, largest) = std::pair(bytes, feed.get());
    }
    if (double(total) > serve::stateShare * double(link.options.memoryBytes))
      largest->giveUp({{"memory"}, "its samples do not fit in --memory"});
  }

  Planner &planner;
  std::string workload;
  Link link;
  Answering answering{link};
  Audit audit{link};
  std::optional<Learning> learning;
  std::atomic<bool> isPlanRequested = false;
  std::atomic<double> fillingSeconds = 0, upkeepSeconds = 0;

  /// Only `maintain` uses these. The times are on the steady clock.
  Measurements measured;
  std::vector<LearnedQuery> learned;
  bool isOutdated = true;
  int64_t lastSurvey = 0, nextAttempt = INT64_MIN, nextLearning = INT64_MIN;
  uint64_t failuresAtSurvey = 0;

  std::mutex mutex;
  std::shared_ptr<ServedPlan> served;
  std::string waitingFor = "the workload is being planned";
};

} // namespace

std::unique_ptr<Accelerator> Accelerator::create(Planner &planner,
                                                 mlir::ModuleOp workload,
                                                 upstream::Api &upstream,
                                                 AcceleratorOptions options) {
  return std::make_unique<PlanningAccelerator>(planner, workload, upstream,
                                               std::move(options));
}

} // namespace asap::server
