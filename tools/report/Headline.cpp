#include "tools/report/Headline.h"

#include "dialects/pre/Served.h"
#include "passes/target/TargetKind.h"
#include "tools/report/Terminal.h"
#include "tools/report/Words.h"

using namespace mlir;

namespace asap {

using llvm::formatv;

/// A smaller change is well inside the error of the predictions.
constexpr double notableChange = 0.005;

std::string howMuchLess(double amount, double other) {
  return amount > 0 && other >= 1.5 * amount
             ? words::number(other / amount) + " times less"
             : words::number(100 * (1 - amount / other)) + "% less";
}

namespace {
/// One resource, in the plan and in the queries as written.
struct Change {
  double planned = 0, written = 0;

  Change(PlanOp plan, ArrayRef<StringRef> keys) {
    for (StringRef key : keys) {
      planned += plan.getUsage().getAs<FloatAttr>(key).getValueAsDouble();
      written +=
          plan.getBaselineUsage().getAs<FloatAttr>(key).getValueAsDouble();
    }
  }

  bool isNotable() const {
    return std::abs(planned - written) > notableChange * written;
  }

  /// `format` spells an amount, for where a ratio would say nothing.
  std::string describe(const std::string &what,
                       std::string (*format)(double)) const {
    if (!isNotable())
      return "the same " + what;
    if (planned < written)
      return howMuchLess(planned, written) + " " + what;
    if (written == 0)
      return format(planned) + " more " + what;
    return (planned >= 1.5 * written
                ? words::number(planned / written) + " times more "
                : words::number(100 * (planned / written - 1)) + "% more ") +
           what;
  }
};
} // namespace

/// What a reader needs besides CPU and memory, if anything.
static std::string remarkOn(const Overview &overview) {
  if (overview.facts.model == pre::CostModelKind::Cluster)
    return formatv(overview.facts.objective == pre::Objective::Memory
                       ? " At the peak it needs {0}, against {1}."
                       : " One run of each takes {0} in all, against {1}.",
                   overview.inGoalUnit(overview.cost),
                   overview.inGoalUnit(overview.baseline));
  if (overview.cost <= 1.001 * overview.baseline)
    return "";
  return llvm::any_of(overview.planned,
                      [](const Overview::Query &query) {
                        auto bound = pre::QueryOp(query.op).getLatency();
                        return bound && query.writtenMs > *bound;
                      })
             ? " It costs more, but as written they would miss a latency bound."
             : " It costs more, but this deployment cannot run them as "
               "written.";
}

std::string savingOf(const Overview &overview, PlanOp plan) {
  Change cpu(plan, {"query_cores", "ingest_cores"}),
      memory(plan, {"raw_bytes", "state_bytes"});
  std::string other = pre::isServed(overview.facts) ? "Prometheus alone."
                                                    : "the queries as written.";
  if (!cpu.isNotable() && !memory.isNotable())
    return "The plan takes the same CPU and memory as " + other +
           remarkOn(overview);
  auto perMinute = [](double cores) {
    return words::milliseconds(cores * msPerMinute) + " a minute";
  };
  return "The plan takes " + cpu.describe("CPU", perMinute) + " and " +
         memory.describe("memory", words::bytes) +
         (memory.isNotable() ? " than " : " as ") + other + remarkOn(overview);
}

std::string runnerOf(const Overview &overview, ModuleOp module) {
  if (targetKindOf(module) == TargetKind::Serve)
    return "`asap serve` runs the plan in front of a Prometheus, whose CPU is "
           "counted too.";
  if (targetKindOf(module) == TargetKind::Sql) {
    auto name = overview.facts.target.getAs<StringAttr>("name");
    return formatv("Both are priced on {0}, which runs the plan from the files "
                   "that `asap export` writes.",
                   name ? terminal::printable(name) : "the target");
  }
  size_t onTables =
      llvm::count_if(overview.planned, [](const Overview::Query &query) {
        return pre::isRelation(pre::QueryOp(query.op).getInput());
      });
  if (onTables == 0)
    return "Both are priced on ASAP's own runtime, where `asap run` runs the "
           "plan. To speed up a Prometheus, see `--target serve` and `--target "
           "prometheus`.";
  return formatv("Both are priced on {0}, where `asap run` runs the plan. For "
                 "your own engine, give `--target`.",
                 onTables == overview.planned.size()
                     ? "ASAP's bundled DuckDB"
                     : "ASAP's own runtime and DuckDB");
}

} // namespace asap
