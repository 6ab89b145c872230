// What `asap plan --why` prints: a query's candidates, and what became of each.

#ifndef ASAP_TOOLS_REPORT_WHYREPORT_H
#define ASAP_TOOLS_REPORT_WHYREPORT_H

#include "passes/select/explain/Explanation.h"
#include "tools/report/Overview.h"

namespace asap {

/// A candidate in words.
struct Verdict {
  /// `chosen`, `refused`, or what it would add to the cost.
  std::string outcome;
  std::string latency;
  /// Its rules, and how many variants it stands for.
  std::string origin;
};
Verdict verdictOn(const Candidate &candidate, const PlanCost &plan);

/// Its latency and guarantee, or why it is not planned.
std::string summaryOf(pre::QueryOp query);

/// The query's notes, less those that its candidates' reasons repeat.
std::vector<llvm::StringRef> otherNotes(pre::QueryOp query,
                                        const Explanation &explanation);

/// For a target that does not predict latencies.
struct WhyStyle {
  /// Stands in for `summaryOf` on a query that is planned.
  llvm::function_ref<std::string(pre::QueryOp)> summarize;
  bool showsLatency = true;
};

/// The `queries` asked for an explanation before `plan` was selected.
void printWhy(mlir::ModuleOp plan, llvm::ArrayRef<pre::QueryOp> queries,
              llvm::raw_ostream &os, WhyStyle style = {});

} // namespace asap

#endif // ASAP_TOOLS_REPORT_WHYREPORT_H
