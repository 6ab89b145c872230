// Operators in a few words each, for people who do not read the IR.

#ifndef ASAP_PASSES_SELECT_EXPLAIN_DESCRIBE_H
#define ASAP_PASSES_SELECT_EXPLAIN_DESCRIBE_H

#include "dialects/asap/Ops.h"

namespace asap::words {

/// A table with its condition, or a metric as a PromQL selector.
std::string selector(pre::ScanOp scan);

/// What `op` itself does: `sum by [job]`, `5m panes`.
std::string operation(mlir::Operation *op);

/// The last few steps of `value` as written: `sum by [job] of rate of m[1h]`.
std::string computation(mlir::Value value);

} // namespace asap::words

#endif // ASAP_PASSES_SELECT_EXPLAIN_DESCRIBE_H
