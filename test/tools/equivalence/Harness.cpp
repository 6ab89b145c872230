#include "test/tools/equivalence/Harness.h"

#include "dialects/asap/Ops.h"
#include "dialects/pre/Facts.h"
#include "test/tools/equivalence/RandomData.h"

using namespace mlir;
using llvm::formatv;

namespace asap::test {
namespace {
/// The workload that a plan came from: its sources and the text of its queries.
std::string textOf(ModuleOp plan) {
  Module copy = plan.clone();
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(*copy->getBody()))) {
    if (auto query = dyn_cast<pre::QueryOp>(op)) {
      query.getInputMutable().clear();
      query.removeGuaranteeAttr();
    } else if (!isa<pre::SourceOp, pre::DeploymentOp>(op)) {
      op.erase();
    }
  }
  return formatv("{0}", *copy.get());
}
} // namespace

Status Harness::checkPlan(ModuleOp plan, runtime::Reference &reference) {
  auto outcome = reference.check(plan);
  if (!outcome)
    return fail("the plan cannot run: {0}", outcome.error());
  tally.panesMerged += outcome->statistics.panesMerged;

  for (auto [index, query] : llvm::enumerate(plan.getOps<pre::QueryOp>()))
    if (Status status = tally.addQuery(outcome->queries[index]); !status)
      return fail("'{0}' {1}", query.getQueryName(), status.error());
  return {};
}

/// A rule that the plan rejects records nothing, so its readers read plain
/// data.
Status Harness::dropRejected(ModuleOp written, ModuleOp plan) {
  for (auto [query, planned] :
       llvm::zip(written.getOps<pre::QueryOp>(), plan.getOps<pre::QueryOp>())) {
    if (!planned.getRejected())
      continue;
    // With raw data, the query as written is always a plan.
    if (pre::Deployment::of(written).rawData)
      return fail("'{0}' has no plan: {1}", query.getQueryName(),
                  *planned.getRejected());
    query.reject(*planned.getRejected());
    ++tally.rejected;
  }
  return {};
}

Status Harness::check(StringRef workload, StringRef name, uint64_t seed,
                      int64_t samples) {
  Module written = planner.lower(workload, name);
  std::vector<Module> candidates;
  if (written && isPlanned) {
    candidates.push_back(std::move(written));
    written = planner.lower(textOf(*candidates.front()), name);
  }
  if (!written)
    return fail("the workload is not valid");
  for (auto query : written->getOps<pre::QueryOp>())
    if (!query.getInput())
      return fail("'{0}' is rejected: {1}", query.getQueryName(),
                  query.getRejected().value_or("it has no text"));
  if (!isPlanned) {
    // A candidate that is too slow must still be right.
    for (auto query : written->getOps<pre::QueryOp>())
      query.removeLatencyAttr();
    auto found = planner.everyPlan(*written);
    if (failed(found))
      return fail("planning failed");
    candidates = std::move(*found);
  }

  if (Status status = dropRejected(*written, *candidates.front()); !status)
    return status;

  Random random(~seed);
  std::vector<runtime::Schedule> schedules = makeSchedules(*written, random);
  auto data = makeRandomData(*written, schedules, samples, random);
  if (!data)
    return fail("cannot make data: {0}", data.error());
  for (const runtime::Schedule &schedule : schedules) {
    auto reference = runtime::Reference::record(*written, *data, schedule);
    if (!reference)
      return fail("the workload cannot run: {0}", reference.error());
    for (Module &plan : candidates)
      if (Status status = checkPlan(*plan, *reference); !status)
        return fail("{0}\nthe plan:\n{1}", status.error(), *plan.get());
  }
  tally.addWorkload(candidates);
  return {};
}

} // namespace asap::test
