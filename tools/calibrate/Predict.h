// Splits the CPU that the cost model predicts for a plan among the unit costs.

#ifndef ASAP_TOOLS_CALIBRATE_PREDICT_H
#define ASAP_TOOLS_CALIBRATE_PREDICT_H

#include "mlir/IR/BuiltinOps.h"
#include "tools/calibrate/Fit.h"

namespace asap::calibrate {

/// The cores used by queries and by ingestion, under the default costs. `plan`
/// must have no choices, and a deployment, whose calibration is overwritten.
std::pair<Observation, Observation> predictCores(mlir::ModuleOp plan);

} // namespace asap::calibrate

#endif // ASAP_TOOLS_CALIBRATE_PREDICT_H
