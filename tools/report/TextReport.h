// The report that `asap plan` prints: the saving, what is stored and who reads
// it, each query's guarantee, and what was assumed.

#ifndef ASAP_TOOLS_REPORT_TEXTREPORT_H
#define ASAP_TOOLS_REPORT_TEXTREPORT_H

#include "tools/report/WeakerMetrics.h"

namespace asap {

/// `plan` comes straight from selection. Unless it `listsAll`, the report of a
/// large workload keeps to one screen.
void printTextReport(mlir::ModuleOp plan, llvm::ArrayRef<WeakerPlan> weaker,
                     bool listsAll, llvm::raw_ostream &os);

} // namespace asap

#endif // ASAP_TOOLS_REPORT_TEXTREPORT_H
