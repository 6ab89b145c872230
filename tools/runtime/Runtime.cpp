#include "tools/runtime/Runtime.h"

#include "mlir/IR/BuiltinOps.h"
#include "tools/runtime/compile/Compile.h"
#include "tools/runtime/data/MemorySource.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/replay/Replay.h"
#include "tools/runtime/replay/WarmUp.h"
#include "tools/runtime/storage/Storage.h"

namespace asap::runtime {

tl::expected<Statistics, std::string> replay(mlir::ModuleOp module,
                                             const SampleSource &source,
                                             const Schedule &schedule,
                                             const Observer &observer) try {
  std::set<size_t> fullyWarmed;
  std::shared_ptr<const Program> program = compile(module);
  while (true)
    if (auto statistics = run(program, source, schedule, observer, fullyWarmed))
      return *statistics;
} catch (const ReplayError &error) {
  return tl::unexpected(error.what());
} catch (const std::bad_alloc &) {
  return tl::unexpected<std::string>("the replay ran out of memory");
}

/// Widens `span` to hold all that the scan will read.
static void addReads(TimeSpan &span, const Needs::OfScan &scan,
                     const Schedule &schedule) {
  span = {std::min(span.first, scan.allReads.earliestEver() + 1),
          std::max(span.last, scan.allReads.latest(schedule.end))};
}

constexpr TimeSpan noTimes = {never, -never};

tl::expected<std::map<std::string, TimeSpan>, std::string>
findNeededSpans(mlir::ModuleOp module, const Schedule &schedule) try {
  std::shared_ptr<const Program> program = compile(module);
  MemorySource none;
  Agenda agenda(program->queries, schedule);
  Reads reads =
      warmUp(*program, agenda, History(program->queries, none, schedule.start),
             schedule.rulesSince.value_or(schedule.start));
  std::map<std::string, TimeSpan> spans;
  for (const auto &[key, scan] : reads.needs.scans)
    if (!scan.allReads.empty())
      addReads(spans.try_emplace(scan.spec->metric.value_or(""), noTimes)
                   .first->second,
               scan, schedule);
  return spans;
} catch (const ReplayError &error) {
  return tl::unexpected(error.what());
}

tl::expected<std::vector<std::optional<TimeSpan>>, std::string>
findNeededSpans(mlir::ModuleOp module, const SampleSource &source,
                const Schedule &schedule) try {
  std::shared_ptr<const Program> program = compile(module);
  Agenda agenda(program->queries, schedule);
  History history(program->queries, source, schedule.start);
  Reads reads = warmUp(*program, agenda, history,
                       schedule.rulesSince.value_or(source.span().first));
  Storage storage(Storage::Mode::Replaying);
  storage.require(std::move(reads.needs));
  std::vector<std::optional<TimeSpan>> spans;
  for (auto [index, series] : llvm::enumerate(source.series())) {
    std::optional<TimeSpan> &span = spans.emplace_back();
    if (const Route *route = storage.routeOf(series)) {
      span = noTimes;
      for (size_t scan : route->scans)
        addReads(*span, storage.needOf(scan), schedule);
      span->last = std::min(span->last, history.cutoffOf(index));
    }
  }
  return spans;
} catch (const ReplayError &error) {
  return tl::unexpected(error.what());
}

} // namespace asap::runtime
