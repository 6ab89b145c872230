// What `--compare` reports: the cost of a plan beside that of the workload as
// written, and each query's observed error beside its guarantee.

#ifndef ASAP_TOOLS_RUN_SUMMARY_H
#define ASAP_TOOLS_RUN_SUMMARY_H

#include "tools/check/Verdict.h"
#include <llvm/Support/raw_ostream.h>

namespace asap::run {

struct QuerySummary : runtime::QueryCheck {
  std::string name;
  /// Differences that rounding explains (Rounding.h). They are not misses.
  uint64_t roundingSensitive = 0;
};

struct Summary {
  runtime::Schedule schedule;
  runtime::Statistics planned, unplanned;
  std::vector<QuerySummary> queries;
  /// False for tables: DuckDB does not report the rows and states it reads.
  bool hasSeries = true;

  /// What is wrong with the plan, one sentence each. Empty if it passed.
  std::vector<std::string> findFaults() const;

  void printText(llvm::raw_ostream &os) const;
  void printJson(llvm::raw_ostream &os) const;
};

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_SUMMARY_H
