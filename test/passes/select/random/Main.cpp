// `asap-select-test`: plans seeded workloads under each cost model, with limits
// near what their plans take. The solver must do as well as trying every plan,
// and the order of the queries must not matter.

#include "dialects/asap/Ops.h"
#include "passes/Pipeline.h"
#include "passes/select/Predictions.h"
#include "passes/select/Select.h"
#include "test/passes/select/random/Workloads.h"
#include "test/tools/support/TestPlanner.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace asap;
using namespace asap::test;
using llvm::formatv;
using solver::Search;
namespace cl = llvm::cl;

namespace {
cl::opt<uint64_t> firstSeed("seed", cl::init(1), cl::desc("The first seed"));
cl::opt<uint64_t> seedCount("count", cl::init(1),
                            cl::desc("How many seeds to run"));
cl::opt<int> shuffled("shuffle", cl::value_desc("QUERIES"),
                      cl::desc("Compare orders of so many queries, in place "
                               "of the two searches"));

/// A cost model with its limits, and each query's latency bound by its name.
struct Constraints {
  pre::CostModelKind model = pre::CostModelKind::Usage;
  pre::Objective objective = pre::Objective::Latency;
  std::optional<double> cores, memoryGb, diskGb;
  std::map<std::string, int64_t> latencies;

  void applyTo(ModuleOp memo) const {
    Builder builder(memo);
    auto number = [&](std::optional<double> value) {
      return value ? builder.getF64FloatAttr(*value) : nullptr;
    };
    pre::DeploymentOp deployment = *memo.getOps<pre::DeploymentOp>().begin();
    deployment.setModel(model);
    deployment.setObjective(objective);
    deployment.setMaxCoresAttr(number(cores));
    deployment.setMaxMemoryGbAttr(number(memoryGb));
    deployment.setMaxDiskGbAttr(number(diskGb));
    for (auto query : memo.getOps<pre::QueryOp>())
      if (auto at = latencies.find(query.getQueryName().str());
          at != latencies.end())
        query.setLatencyAttr(builder.getI64IntegerAttr(at->second));
  }
};

/// A plan, or why there is none.
struct Outcome {
  Module plan;
  std::string error;

  PlanOp summary() const { return *plan.get().getOps<PlanOp>().begin(); }
  double cost() const { return summary().getCost().convertToDouble(); }
  double used(StringRef resource) const {
    return summary().getUsage().getAs<FloatAttr>(resource).getValueAsDouble();
  }
  auto queries() const { return plan.get().getOps<pre::QueryOp>(); }
  std::set<StringRef> rejected() const {
    std::set<StringRef> names;
    for (auto query : queries())
      if (query.getRejected())
        names.insert(query.getQueryName());
    return names;
  }
  std::string text() const {
    return plan ? llvm::to_string(*plan.get()) : error;
  }
};

double latencyOf(pre::QueryOp query) {
  return query->getAttrOfType<FloatAttr>(latencyAttrName).getValueAsDouble();
}

Outcome select(ModuleOp memo, const Constraints &constraints,
               Search search = Search::Optimal) {
  Outcome outcome{memo.clone()};
  constraints.applyTo(*outcome.plan);
  ScopedDiagnosticHandler handler(memo.getContext(), [&](Diagnostic &message) {
    outcome.error = message.str();
  });
  if (failed(runSelect(*outcome.plan, search)))
    outcome.plan = nullptr;
  return outcome;
}

/// Each model, with limits around what the fastest and the smallest plan take.
std::vector<Constraints> drawConstraints(ModuleOp memo, Random &random) {
  using enum pre::CostModelKind;
  using enum pre::Objective;
  Outcome fast = select(memo, {Cluster, Latency}),
          small = select(memo, {Cluster, Memory});
  auto around = [&](double a, double b) {
    return drawAcrossDecades(random, 0.9 * std::min(a, b) + 1e-12,
                             1.1 * std::max(a, b) + 1e-12);
  };
  auto limit = [&](StringRef resource, double unit) -> std::optional<double> {
    if (random.oneIn(2))
      return std::nullopt;
    return around(fast.used(resource), small.used(resource)) / unit;
  };
  std::vector<Constraints> all = {{Usage},
                                  {Provisioned},
                                  {Cluster, Latency},
                                  {Cluster, Memory},
                                  {Cluster, Pareto}};
  for (Constraints &constraints : all) {
    for (auto [a, b] : llvm::zip(fast.queries(), small.queries()))
      if (a.getInput() && random.oneIn(2))
        constraints.latencies[a.getQueryName().str()] =
            std::ceil(around(latencyOf(a), latencyOf(b)));
    if (constraints.model != Cluster)
      continue;
    constraints.cores = limit("peak_cores", 1);
    constraints.memoryGb = limit("peak_memory_bytes", 1e9);
    constraints.diskGb = limit("disk_bytes", 1e9);
  }
  return all;
}

bool keepsTo(const Outcome &outcome, const Constraints &constraints) {
  auto within = [](double used, std::optional<double> most) {
    return !most || used <= *most * (1 + 1e-8);
  };
  return within(outcome.used("peak_cores"), constraints.cores) &&
         within(outcome.used("peak_memory_bytes") / 1e9,
                constraints.memoryGb) &&
         within(outcome.used("disk_bytes") / 1e9, constraints.diskGb) &&
         llvm::all_of(outcome.queries(), [&](pre::QueryOp query) {
           return !query.getInput() ||
                  within(latencyOf(query), query.getLatency());
         });
}

/// A hash of each query's plan by its name, whatever the ops' order.
std::map<std::string, uint64_t> shapesOf(const Outcome &outcome) {
  DenseMap<Value, uint64_t> hashes;
  std::map<std::string, uint64_t> shapes;
  for (Operation &op : outcome.plan.get().getOps()) {
    std::string text = formatv("{0} {1}", op.getName().getStringRef(),
                               op.getPropertiesAsAttribute());
    for (Value input : op.getOperands())
      text += " " + std::to_string(hashes.at(input));
    if (auto query = dyn_cast<pre::QueryOp>(op))
      shapes[query.getQueryName().str()] = hashes.lookup(query.getInput());
    else if (op.getNumResults() == 1)
      hashes[op.getResult(0)] = llvm::xxh3_64bits(text);
  }
  return shapes;
}

class Tester {
public:
  explicit Tester(TestPlanner &planner) : planner(planner) {}

  bool run(uint64_t seed) {
    Random random(seed);
    SmallWorkload workload =
        makeSmallWorkload(random, shuffled ? shuffled : 2 + random.oneIn(4));
    Module memo = memoOf(workload), other;
    if (shuffled) {
      for (int i = shuffled - 1; i > 0; --i)
        std::swap(workload.queries[i], workload.queries[random.below(i + 1)]);
      other = memoOf(workload);
    }
    bool isWhole = true;
    for (const Constraints &constraints : drawConstraints(*memo, random)) {
      Outcome ours = select(*memo, constraints);
      Outcome theirs = shuffled
                           ? select(*other, constraints)
                           : select(*memo, constraints, Search::Exhaustive);
      if (StringRef(theirs.error).contains("too many plans")) {
        isWhole = false;
        break;
      }
      if (!agree(ours, theirs, constraints)) {
        llvm::errs() << "error: --seed=" << seed << ": these differ\n"
                     << ours.text() << '\n'
                     << theirs.text() << '\n';
        return false;
      }
      tally(ours, *memo, constraints);
    }
    ++(isWhole ? agreed : tooLarge);
    return true;
  }

  void print() const {
    llvm::outs() << formatv(
        "{0} workloads agree under every cost model, and {1} have too many "
        "plans to try\n"
        "{2} selections: {3} store state, {4} pay for a limit, {5} reject a "
        "query, {6} fit no cluster\n",
        agreed, tooLarge, selections, storing, limited, rejecting, impossible);
  }

private:
  Module memoOf(const SmallWorkload &workload) {
    Module memo = planner.memo(*planner.lower(
        workload.facts + llvm::join(workload.queries, ""), "random.mlir"));
    if (!memo)
      llvm::report_fatal_error("a random workload cannot be planned");
    return memo;
  }

  static bool agree(const Outcome &ours, const Outcome &theirs,
                    const Constraints &constraints) {
    if (!ours.plan || !theirs.plan)
      return ours.error == theirs.error &&
             StringRef(ours.error).contains("the nearest plan");
    return keepsTo(ours, constraints) && ours.rejected() == theirs.rejected() &&
           std::abs(ours.cost() - theirs.cost()) <= 1e-9 * theirs.cost() &&
           (!shuffled || shapesOf(ours) == shapesOf(theirs));
  }

  void tally(const Outcome &outcome, ModuleOp memo,
             const Constraints &constraints) {
    ++selections;
    impossible += !outcome.plan;
    if (!outcome.plan)
      return;
    storing += outcome.used("state_bytes") + outcome.used("disk_bytes") > 0;
    rejecting += !outcome.rejected().empty();
    if (constraints.objective != pre::Objective::Pareto)
      limited +=
          outcome.cost() >
          select(memo, {constraints.model, constraints.objective}).cost() *
              (1 + 1e-9);
  }

  TestPlanner &planner;
  uint64_t agreed = 0, tooLarge = 0, selections = 0, storing = 0, limited = 0,
           rejecting = 0, impossible = 0;
};
} // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::ParseCommandLineOptions(argc, argv,
                              "Checks selection on random workloads\n");
  std::unique_ptr<TestPlanner> planner = TestPlanner::create();
  if (!planner)
    return 1;
  Tester tester(*planner);
  for (uint64_t seed = firstSeed; seed - firstSeed < seedCount; ++seed)
    if (!tester.run(seed))
      return 1;
  tester.print();
  return 0;
}
