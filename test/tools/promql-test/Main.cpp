// `asap-promql-test`: runs scripts in Prometheus's test notation, with each
// query as written and as planned.

#include "dialects/pre/Duration.h"
#include "dialects/pre/Ops.h"
#include "test/tools/promql-test/Expectation.h"
#include "test/tools/promql-test/Needs.h"
#include "test/tools/support/TestPlanner.h"
#include "tools/runtime/storage/Labels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace asap;
using namespace asap::test;
using llvm::formatv;
using runtime::Evaluation;
using runtime::Schedule;
namespace cl = llvm::cl;

namespace {
cl::list<std::string> scripts(cl::Positional, cl::OneOrMore,
                              cl::desc("FILE.test..."));
cl::opt<bool> unplanned("unplanned", cl::desc("Run queries only as written"));
cl::opt<bool> candidates("candidates",
                         cl::desc("Also run every candidate of each memo"));
cl::opt<bool> noSkips("no-skips", cl::desc("Count a skip as a wrong answer"));
cl::opt<bool> listSkips("list-skips", cl::desc("Print each skip"));
cl::opt<std::string> version("prometheus-version", cl::init("3"),
                             cl::desc("Read PromQL as this release does"));
cl::opt<unsigned> minPassed("min-passed", cl::init(1),
                            cl::desc("Fail if fewer evaluations pass"));

std::string mlirString(llvm::StringRef text) {
  std::string out = "\"";
  llvm::raw_string_ostream stream(out);
  llvm::printEscapedString(text, stream);
  return out + '"';
}

/// A repeating query over dense data with cheap memory, where panes pay.
std::string workloadFor(const Eval &eval, const Storage &storage) {
  std::set<std::string_view> metrics;
  for (const LabelSet &labels : storage.samples.series())
    metrics.insert(runtime::labelValue(labels, metricNameLabel));
  metrics.erase("");
  std::string text = "pre.deployment memory_gb_second 0.000001 "
                     "prometheus_version " +
                     mlirString(version) + "\n";
  for (std::string_view metric : metrics)
    text +=
        "pre.source @" + mlirString(metric) + " series 1000 interval 10ms\n";
  text += "pre.query @eval every 10s";
  if (int64_t range = eval.times.end - eval.times.start)
    text += " range " + formatDuration(range) + " step " +
            formatDuration(eval.times.step);
  return text + " text promql " + mlirString(eval.query);
}

class Runner {
public:
  explicit Runner(TestPlanner &planner) : planner(planner) {}

  /// Fails if the script cannot be read.
  mlir::LogicalResult runScript(const std::string &path);
  /// Prints the totals, and says whether they are good.
  bool finish() const;

private:
  using Difference = std::optional<std::string>;

  void judge(const Eval &eval, const Storage &storage, llvm::StringRef path);
  Difference runAsWritten(mlir::ModuleOp lowered, const Eval &eval,
                          const Storage &storage);
  Difference runPlans(mlir::ModuleOp lowered, const Eval &eval,
                      const Storage &storage);
  Difference run(mlir::ModuleOp module, const Eval &eval,
                 const Storage &storage);

  TestPlanner &planner;
  size_t passed = 0, wrong = 0, plans = 0, plansWithPanes = 0;
  std::map<std::string, size_t> skipped;
};

Runner::Difference Runner::run(mlir::ModuleOp module, const Eval &eval,
                               const Storage &storage) {
  auto [start, end, step] = eval.times;
  std::vector<Evaluation> results;
  auto statistics = runtime::replay(
      module, storage.samples,
      eval.isRange ? Schedule::overRange(start, end, step)
                   : Schedule::atInstants({start}),
      {[&](const Evaluation &result) { results.push_back(result); }});
  if (!statistics)
    return "cannot run: " + statistics.error();
  plansWithPanes += statistics->panesMerged > 0;
  return findDifference(eval, results);
}

Runner::Difference Runner::runAsWritten(mlir::ModuleOp lowered,
                                        const Eval &eval,
                                        const Storage &storage) {
  auto reason = (*lowered.getOps<pre::QueryOp>().begin()).getRejected();
  if (!reason)
    return run(lowered, eval, storage);
  // Lacking a feature is not the failure that a script expects.
  if (eval.fails && !reason->starts_with("not supported"))
    return std::nullopt;
  return "rejected: " + reason->str();
}

Runner::Difference Runner::runPlans(mlir::ModuleOp lowered, const Eval &eval,
                                    const Storage &storage) {
  if (unplanned || !(*lowered.getOps<pre::QueryOp>().begin()).getInput())
    return std::nullopt;
  std::vector<Module> all;
  if (!candidates)
    all.push_back(planner.plan(lowered));
  else if (auto found = planner.everyPlan(lowered); succeeded(found))
    all = std::move(*found);
  if (all.empty() || !all.front())
    return "planning failed";
  for (Module &plan : all) {
    ++plans;
    if (Difference difference = run(*plan, eval, storage))
      return formatv("planned: {0}\n{1}", *difference, *plan.get()).str();
  }
  return std::nullopt;
}

void Runner::judge(const Eval &eval, const Storage &storage,
                   llvm::StringRef path) {
  auto report = [&](const char *kind, const std::string &what) {
    llvm::outs() << formatv("{0}:{1}: {2}: {3}: {4}\n", path, eval.line, kind,
                            eval.query, what);
  };
  auto fail = [&](const std::string &what) {
    ++wrong;
    report("error", what);
  };
  auto skip = [&](const std::string &reason) {
    if (noSkips)
      return fail("would be skipped for " + reason);
    ++skipped[reason];
    if (listSkips)
      report("skipped", reason);
  };

  Needs needs = findNeeds(eval, storage);
  if (!needs.missing.empty())
    return skip(needs.missing);
  Module lowered = planner.lower(workloadFor(eval, storage), path);
  if (!lowered)
    return fail("lowering failed");
  Difference difference = runAsWritten(*lowered, eval, storage);
  if (difference && needs.observesNameRemoval && !noSkips)
    return skip("delayed name removal");
  if (!difference)
    difference = runPlans(*lowered, eval, storage);
  if (difference)
    return fail(*difference);
  ++passed;
}

mlir::LogicalResult Runner::runScript(const std::string &path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer) {
    llvm::errs() << path << ": error: " << buffer.getError().message() << '\n';
    return mlir::failure();
  }
  auto commands = parseScript((*buffer)->getBuffer());
  if (!commands) {
    llvm::errs() << path << ':' << commands.error() << '\n';
    return mlir::failure();
  }
  Storage storage;
  for (const Command &command : *commands) {
    if (const auto *eval = std::get_if<Eval>(&command))
      judge(*eval, storage, path);
    else if (const auto *load = std::get_if<Load>(&command))
      storage.load(*load);
    else
      storage = Storage();
  }
  return mlir::success();
}

bool Runner::finish() const {
  llvm::outs() << formatv("{0} passed, {1} wrong\n", passed, wrong);
  for (const auto &[reason, count] : skipped)
    llvm::outs() << formatv("{0} skipped: {1}\n", count, reason);
  llvm::outs() << formatv("{0} plans ran, and {1} of them merged panes\n",
                          plans, plansWithPanes);
  if (passed < minPassed)
    llvm::outs() << formatv("error: at least {0} must pass\n",
                            minPassed.getValue());
  return wrong == 0 && passed >= minPassed;
}
} // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::ParseCommandLineOptions(argc, argv,
                              "Runs scripts in Prometheus's test notation\n");
  std::unique_ptr<TestPlanner> planner = TestPlanner::create();
  if (!planner)
    return 1;
  Runner runner(*planner);
  for (const std::string &path : scripts)
    if (failed(runner.runScript(path)))
      return 1;
  return runner.finish() ? 0 : 1;
}
