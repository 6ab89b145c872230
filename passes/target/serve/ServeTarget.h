// The target of `asap serve`: the series runtime, in front of a Prometheus that
// can be asked for any part of a query. Its costs count the CPU of both.

#ifndef ASAP_PASSES_TARGET_SERVE_SERVETARGET_H
#define ASAP_PASSES_TARGET_SERVE_SERVETARGET_H

#include "passes/target/Target.h"

namespace asap::serve {

std::unique_ptr<Target> createServeTarget(mlir::ModuleOp module);

} // namespace asap::serve

#endif // ASAP_PASSES_TARGET_SERVE_SERVETARGET_H
