// A parameter of a SQL query, such as `$1`. It is the call
// `placeholder(value, 1)`, where the value has the parameter's type and is NULL
// unless the workload gives one for `asap run`. A client may pass any other, so
// like now() it counts for `readsClock`, and no stored state may depend on it.

#ifndef ASAP_DIALECTS_PRE_PLACEHOLDERS_H
#define ASAP_DIALECTS_PRE_PLACEHOLDERS_H

#include "dialects/pre/Expr.h"

namespace asap::pre {

inline constexpr llvm::StringLiteral placeholderFunction = "placeholder";

inline bool isPlaceholder(ExprAttr expr) {
  return expr.getKind() == ExprKind::Call &&
         expr.getFunction() == placeholderFunction;
}

/// Whether any part of `expr`, which may be null, is one.
inline bool readsPlaceholder(ExprAttr expr) {
  return expr && anyPart(expr, isPlaceholder);
}

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_PLACEHOLDERS_H
