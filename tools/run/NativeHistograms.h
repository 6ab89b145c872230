// Finds the metrics that a workload reads as native histograms.

#ifndef ASAP_TOOLS_RUN_NATIVEHISTOGRAMS_H
#define ASAP_TOOLS_RUN_NATIVEHISTOGRAMS_H

#include "mlir/IR/BuiltinOps.h"
#include <set>

namespace asap::run {

/// Those beneath an operator that gives nothing for floats.
std::set<std::string> findNativeHistograms(mlir::ModuleOp module);

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_NATIVEHISTOGRAMS_H
