// What a workload that is planned for `asap serve` says of its upstream, in the
// `target` of its deployment.

#ifndef ASAP_DIALECTS_PRE_SERVED_H
#define ASAP_DIALECTS_PRE_SERVED_H

#include "dialects/pre/Facts.h"
#include "dialects/pre/Parameters.h"

namespace asap::pre {

inline constexpr llvm::StringLiteral serveTargetName = "serve";

inline bool isServed(const Deployment &facts) {
  auto name =
      facts.target ? facts.target.getAs<mlir::StringAttr>("name") : nullptr;
  // A SQL profile may have any name.
  return name && name == serveTargetName && !facts.target.contains("spellings");
}

/// The terms of a scan's condition that hold no dashboard variable, or null.
/// The server follows all that they select, so as to answer for any value.
inline ExprAttr withoutParameters(ExprAttr condition) {
  llvm::SmallVector<ExprAttr> terms = conjunctsOf(condition);
  llvm::erase_if(terms, readsParameter);
  return makeAnd(terms);
}

/// On a scan: how many series the upstream has that meet its condition
/// `withoutParameters`, and the milliseconds between their samples.
inline constexpr llvm::StringLiteral measuredAttrName = "asap.measured";

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_SERVED_H
