// The report as one HTML file that loads nothing else.

#ifndef ASAP_TOOLS_REPORT_HTMLREPORT_H
#define ASAP_TOOLS_REPORT_HTMLREPORT_H

#include "tools/report/WeakerMetrics.h"

namespace asap {

/// Call before selection, so that it records what only this report shows.
void prepareHtmlReport(mlir::ModuleOp workload);

/// `plan` comes straight from selection. Fails if Graphviz does.
mlir::LogicalResult printHtmlReport(mlir::ModuleOp plan,
                                    llvm::ArrayRef<WeakerPlan> weaker,
                                    llvm::raw_ostream &os);

} // namespace asap

#endif // ASAP_TOOLS_REPORT_HTMLREPORT_H
