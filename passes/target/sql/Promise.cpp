#include "passes/target/sql/Promise.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/accuracy/Guarantee.h"
#include "passes/select/explain/Quantities.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace asap {

static PlanOp summaryOf(ModuleOp plan) {
  return *plan.getOps<PlanOp>().begin();
}

/// Notes on each query of `plan` the `unpromised` tables whose panes it reads
/// in `trial`. Returns whether there are any.
static bool noteReaders(ModuleOp plan, ModuleOp trial,
                        const llvm::StringSet<> &unpromised) {
  llvm::StringMap<pre::QueryOp> queries;
  for (auto query : plan.getOps<pre::QueryOp>())
    queries[query.getQueryName()] = query;
  bool isAnyRead = false;
  for (auto tried : trial.getOps<pre::QueryOp>()) {
    if (!tried.getInput())
      continue;
    anyUpstream(tried.getInput(), [&](Operation *op) {
      auto panes = dyn_cast<PanesOp>(op);
      StringRef table = panes ? *scanOf(panes).getSource() : "";
      if (unpromised.contains(table)) {
        isAnyRead = true;
        queries[tried.getQueryName()].addNote(
            "it would read stored panes if '" + table + "' were append_only");
      }
      return false;
    });
  }
  return isAnyRead;
}

LogicalResult planAndPricePromise(ModuleOp workload,
                                  function_ref<LogicalResult(ModuleOp)> plan) {
  OwningOpRef<ModuleOp> trial = workload.clone();
  llvm::StringSet<> unpromised;
  for (auto source : trial->getOps<pre::SourceOp>())
    if (source.getTable() && !source.getAppendOnly()) {
      unpromised.insert(source.getSymName());
      source.setAppendOnly(true);
    }
  if (failed(plan(workload)))
    return failure();
  // The workload has had its messages, and the trial's would repeat them.
  ScopedDiagnosticHandler quiet(workload.getContext(), [](Diagnostic &) {});
  if (unpromised.empty() || failed(plan(*trial)))
    return success();

  PlanOp summary = summaryOf(workload);
  double cost = summary.getCost().convertToDouble(),
         promised = summaryOf(*trial).getCost().convertToDouble();
  if (promised <= 0 || promised >= cost ||
      !noteReaders(workload, *trial, unpromised))
    return success();
  std::string saving = cost >= 1.5 * promised
                           ? words::number(cost / promised) + " times"
                           : words::number(100 * (1 - promised / cost)) + "%";
  Builder builder(workload);
  SmallVector<Attribute> assumptions = {builder.getStringAttr(
      "rows may change. If none is ever updated or deleted, --append-only "
      "would cost " +
      saving + " less")};
  llvm::append_range(assumptions, summary.getAssumptionsAttr());
  summary.setAssumptionsAttr(builder.getArrayAttr(assumptions));
  return success();
}

} // namespace asap
