// Recovers the queries as their authors wrote them, before any rule ran.

#ifndef ASAP_TOOLS_CHECK_ASWRITTEN_H
#define ASAP_TOOLS_CHECK_ASWRITTEN_H

#include "mlir/IR/BuiltinOps.h"
#include <tl/expected.hpp>

namespace asap::run {

/// Whether any planning has been done, by a pass or by hand.
bool holdsPlan(mlir::ModuleOp module);

/// A copy in which each query that has text is lowered from it afresh, and not
/// normalized. The ops of a `.mlir` input may be the work of rules, so they are
/// kept only where there is no text. Fails if those ops are a plan.
tl::expected<mlir::OwningOpRef<mlir::ModuleOp>, std::string>
copyAsWritten(mlir::ModuleOp module);

} // namespace asap::run

#endif // ASAP_TOOLS_CHECK_ASWRITTEN_H
