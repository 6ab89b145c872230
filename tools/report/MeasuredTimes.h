// Prints the times that the user's own server measured for the queries.

#ifndef ASAP_TOOLS_REPORT_MEASUREDTIMES_H
#define ASAP_TOOLS_REPORT_MEASUREDTIMES_H

#include "mlir/IR/BuiltinOps.h"

namespace asap {

/// Prints nothing unless an input, such as a query log, gave some.
void printMeasuredTimes(mlir::ModuleOp module, bool listsAll,
                        llvm::raw_ostream &os);

} // namespace asap

#endif // ASAP_TOOLS_REPORT_MEASUREDTIMES_H
