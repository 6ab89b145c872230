// The sentences that open a report: what the plan does to CPU and to memory,
// each on its own, and what runs it.

#ifndef ASAP_TOOLS_REPORT_HEADLINE_H
#define ASAP_TOOLS_REPORT_HEADLINE_H

#include "tools/report/Overview.h"

namespace asap {

/// `3 times less` or `20% less`.
std::string howMuchLess(double amount, double other);

/// `The plan takes 30 times less CPU and 12% more memory than ...`
std::string savingOf(const Overview &overview, PlanOp plan);
std::string runnerOf(const Overview &overview, mlir::ModuleOp module);

} // namespace asap

#endif // ASAP_TOOLS_REPORT_HEADLINE_H
