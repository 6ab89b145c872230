#include "passes/select/objective/Decision.h"

#include "dialects/pre/Served.h"
#include "passes/select/explain/Quantities.h"
#include "passes/select/objective/Pareto.h"
#include "passes/select/solver/Plan.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap {
namespace {

using llvm::formatv;
using solver::Limit, solver::NodeId, solver::Solution;
template <typename T>
using Expected = tl::expected<T, std::string>;

/// Limits the search for the latency bounds that a cluster cannot meet, as its
/// solves times the graph's nodes.
constexpr size_t maxAdmissionWork = 1'000'000;

SmallVector<Limit> capacityOf(const pre::Deployment &facts) {
  SmallVector<Limit> limits = {{Cores, facts.maxCores},
                               {Disk, facts.maxDiskGb},
                               {Memory, facts.maxMemoryGb}};
  llvm::erase_if(limits, [&](const Limit &limit) {
    bool applies = facts.model == pre::CostModelKind::Cluster ||
                   (limit.resource == Memory && pre::isServed(facts));
    return !applies || std::isinf(limit.most);
  });
  return limits;
}

Limit latencyOf(Root root) {
  return {Time, double(*root.first.getLatency()), root.second};
}

class Decider {
public:
  explicit Decider(const SelectionInput &input)
      : input(input), capacity(capacityOf(input.facts)),
        result{Problem(input, input.space.roots), goalOf(input.facts)} {}

  Expected<Decision> run() {
    Expected<void> done = rejectTooSlow().and_then([&] { return solve(); });
    if (done && !result.solution.hasPlan())
      done = admitLatencies();
    if (done && input.written)
      done =
          cpuAsWritten().and_then([&](double most) { return limitCpu(most); });
    if (done && input.facts.model == pre::CostModelKind::Cluster &&
        input.facts.objective == pre::Objective::Pareto)
      done = chooseFromFront(result);
    return done.map([&] { return std::move(result); });
  }

private:
  Problem &problem() { return result.problem; }

  /// The capacity, and the latency bounds of the queries that are `admitted`.
  SmallVector<Limit> limitsOf(function_ref<bool(pre::QueryOp)> admitted) {
    SmallVector<Limit> limits = capacity;
    for (auto [query, root] : problem().queries())
      if (query.getLatency() && admitted(query))
        limits.push_back(latencyOf({query, root}));
    return limits;
  }

  Expected<void> solve(function_ref<bool(pre::QueryOp)> admitted =
                           [](pre::QueryOp) { return true; }) {
    return problem()
        .minimize(result.goal, limitsOf(admitted))
        .map([&](Solution found) { result.solution = std::move(found); });
  }

  /// The `Cpu` of the planned queries as written.
  Expected<double> cpuAsWritten() {
    DenseSet<pre::QueryOp> planned(llvm::from_range,
                                   llvm::make_first_range(problem().queries()));
    std::vector<Root> roots = input.written->roots;
    std::erase_if(roots,
                  [&](Root root) { return !planned.contains(root.first); });
    SelectionInput written{*input.written, input.fingerprints, input.facts,
                           solver::Search::Optimal};
    Problem baseline(written, roots);
    return baseline.minimize(result.goal).map([&](const Solution &found) {
      return loadOf(baseline.graph(), found.picked)[Cpu];
    });
  }

  /// Where no plan is within `most`, as when the queries cannot run as written,
  /// the one that was found stays.
  Expected<void> limitCpu(double most) {
    Limit cap{Cpu, most};
    SmallVector<Limit> others = limitsOf([](pre::QueryOp) { return true; });
    SmallVector<Limit> limits = others;
    limits.push_back(cap);
    if (!cap.allows(result.load()[Cpu])) {
      Expected<Solution> found = problem().minimize(result.goal, limits);
      // The search may have stopped early.
      if (found && !found->hasPlan())
        found = leanestWithin(cap, others);
      if (!found)
        return tl::unexpected(found.error());
      if (found->hasPlan())
        result.solution = std::move(*found);
      else
        limits = others;
    }
    problem().setGoal(result.goal);
    problem().setLimits(limits);
    return {};
  }

  /// The plan that takes least CPU, or no plan if that is over `cap`.
  Expected<Solution> leanestWithin(const Limit &cap, ArrayRef<Limit> others) {
    return problem().minimize(Cpu, others).map([&](Solution found) {
      if (!found.hasPlan())
        return found;
      solver::Load load = loadOf(problem().graph(), found.picked);
      found.cost = cap.allows(load[Cpu]) ? load[Price] : INFINITY;
      found.lowerBound = std::min(found.cost, result.lowerBound());
      return found;
    });
  }

  void reject(pre::QueryOp query, const Twine &obstacle, const Twine &nearest,
              double ms) {
    result.rejected.emplace_back(
        query, formatv("its latency of {0} cannot be met{1}: {2} takes {3}",
                       formatDuration(*query.getLatency()), obstacle, nearest,
                       words::milliseconds(ms)));
  }

  void leaveOutRejected() {
    auto rejected =
        llvm::to_vector(llvm::make_first_range(ArrayRef(result.rejected)));
    DenseSet<pre::QueryOp> out(rejected.begin(), rejected.end());
    std::vector<Root> roots = input.space.roots;
    std::erase_if(roots, [&](Root root) { return out.contains(root.first); });
    if (roots.size() < problem().queries().size())
      problem() = Problem(input, roots);
  }

  /// Rejects each query that misses its bound even with the plan to itself.
  Expected<void> rejectTooSlow() {
    std::vector<NodeId> quick;
    for (auto [query, root] : problem().queries()) {
      if (!query.getLatency())
        continue;
      if (quick.empty()) {
        problem().setGoal(Time);
        quick = solver::pickGreedily(problem().graph());
      }
      Limit bound = latencyOf({query, root});
      if (bound.allows(loadOf(problem().graph(), quick, root)[Time]))
        continue;
      Problem alone(input, Root(query, problem().inSpace(root)));
      auto fastest = alone.minimize(Time);
      if (!fastest)
        return tl::unexpected(fastest.error());
      if (double ms = loadOf(alone.graph(), fastest->picked)[Time];
          !bound.allows(ms))
        reject(query, "", "its fastest plan", ms);
    }
    leaveOutRejected();
    return {};
  }

  /// Each bound can be met alone, but not all within the capacity. Imposes
  /// them one at a time, loosest first, and rejects a query whose bound fails.
  Expected<void> admitLatencies() {
    DenseSet<pre::QueryOp> admitted;
    auto isAdmitted = [&](pre::QueryOp q) { return admitted.contains(q); };
    size_t solves = 2 + maxAdmissionWork / problem().graph().size();
    for (bool isStale = true;;) {
      if (auto done = isStale ? solve(isAdmitted) : Expected<void>(); !done)
        return done;
      if (!result.solution.hasPlan())
        return tl::unexpected(whyNothingFits());
      SmallVector<Root> late;
      for (auto [query, root] : problem().queries())
        if (query.getLatency() &&
            !latencyOf({query, root}).allows(result.load(root)[Time]))
          late.emplace_back(query, root);
      if (late.empty())
        break;
      if (solves == 0) {
        for (auto [query, root] : late)
          reject(query, " by the plans that the search had time for",
                 "the best of them", result.load(root)[Time]);
        leaveOutRejected();
        isStale = true;
        continue;
      }

      --solves;
      auto [query, root] = late.front();
      Solution before = result.solution;
      admitted.insert(query);
      if (auto done = solve(isAdmitted); !done)
        return done;
      isStale = !result.solution.hasPlan();
      if (!isStale)
        continue;
      admitted.erase(query);
      reject(query,
             capacity.empty() ? " beside the other queries' bounds"
                              : " within the cluster's limits",
             "the nearest plan",
             leastLatency(root, limitsOf(isAdmitted), before));
      leaveOutRejected();
    }
    problem().setLimits(limitsOf([](pre::QueryOp) { return true; }));
    return {};
  }

  /// The latency of `root` when the time of all that it can reach is minimized.
  /// `known` is a plan within `limits`.
  double leastLatency(NodeId root, ArrayRef<Limit> limits,
                      const Solution &known) {
    problem().setLimits(limits);
    solver::Graph graph = problem().graph();
    std::vector<bool> reaches(graph.size());
    reaches[root] = true;
    for (NodeId id = graph.size(); id-- > 0;) {
      graph.setCost(id, reaches[id] ? graph.load(id)[Time] : 0);
      for (NodeId child : graph.children(id))
        reaches[child] = reaches[child] || reaches[id];
    }
    auto found = solver::solve(graph, input.search);
    double ms = loadOf(graph, known.picked, root)[Time];
    return found && found->hasPlan()
               ? std::min(ms, loadOf(graph, found->picked, root)[Time])
               : ms;
  }

  /// Says so if the least of one resource within `others` is over its limit.
  std::optional<std::string> shortfall(const Limit &limit,
                                       ArrayRef<Limit> others) {
    auto least = problem().minimize(Resource(limit.resource), others);
    if (!least || !least->hasPlan())
      return std::nullopt;
    double needed = loadOf(problem().graph(), least->picked)[limit.resource];
    if (limit.allows(needed))
      return std::nullopt;
    auto describe = [](const Limit &of) {
      return describeAmount(of.resource, of.most);
    };
    std::string within = llvm::join(llvm::map_range(others, describe), " and ");
    return formatv("the limit is {0}, and the nearest plan{1} needs {2}",
                   describe(limit), others.empty() ? "" : " within " + within,
                   describeAmount(limit.resource, needed));
  }

  std::string whyNothingFits() {
    SmallVector<std::string> reasons;
    for (const Limit &limit : capacity)
      if (auto reason = shortfall(limit, {}))
        reasons.push_back(*reason);
    for (size_t i = 1; reasons.empty() && i < capacity.size(); ++i)
      if (auto reason = shortfall(capacity[i], ArrayRef(capacity).slice(0, i)))
        reasons.push_back(*reason);
    return reasons.empty()
               ? "the search stopped before it found one within the limits"
               : "none fits the cluster: " + llvm::join(reasons, "; ");
  }

  const SelectionInput &input;
  SmallVector<Limit> capacity;
  Decision result;
};

} // namespace

Expected<Decision> decide(const SelectionInput &input) {
  return Decider(input).run();
}

Expected<Decision> decideFreely(const SelectionInput &input) {
  Problem problem(input, input.space.roots);
  Goal goal = goalOf(input.facts);
  return problem.minimize(goal).map([&](Solution solution) {
    return Decision{std::move(problem), goal, std::move(solution)};
  });
}

bool hasCapacityLimits(const pre::Deployment &facts) {
  return !capacityOf(facts).empty();
}

std::string describeAmount(size_t resource, double amount) {
  if (resource == Cores)
    return words::number(amount) + (amount == 1 ? " core" : " cores");
  return words::bytes(amount * bytesPerGb) +
         (resource == Memory ? " of memory" : " of disk");
}

} // namespace asap
