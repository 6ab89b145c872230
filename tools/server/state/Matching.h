// Matches a request's normalized IR with that of a planned query. The two may
// differ only in the conditions of their scans.

#ifndef ASAP_TOOLS_SERVER_STATE_MATCHING_H
#define ASAP_TOOLS_SERVER_STATE_MATCHING_H

#include "dialects/pre/Ops.h"

namespace asap::server {

/// For each scan of a planned query, by its source and its condition, the
/// condition to read instead.
using Binding =
    llvm::DenseMap<std::pair<mlir::Attribute, mlir::Attribute>, pre::ExprAttr>;
inline Binding::key_type keyOf(pre::ScanOp scan) {
  return {scan.getSourceAttr(), scan.getPredicateAttr()};
}

/// Equal for any two values that `match`.
size_t shapeOf(mlir::Value value);

std::optional<Binding> match(mlir::Value planned, mlir::Value requested);

/// If every series that meets `narrow` provably meets `wide`, `narrow` with the
/// terms of `wide` among its own. A null condition is true.
std::optional<pre::ExprAttr> within(pre::ExprAttr narrow, pre::ExprAttr wide);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_MATCHING_H
