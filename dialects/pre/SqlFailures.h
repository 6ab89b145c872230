// Finds SQL expressions that can raise an error on some rows, such as a cast.

#ifndef ASAP_DIALECTS_PRE_SQLFAILURES_H
#define ASAP_DIALECTS_PRE_SQLFAILURES_H

#include "dialects/pre/Attributes.h"

namespace asap::pre {

/// Null if `expr` has no type over `row`.
mlir::Type typeIn(ExprAttr expr, SchemaType row);

/// Whether some values of `row` make `expr` an error. One that reads no column
/// fails on every row or on none, and does not count.
bool canFail(ExprAttr expr, SchemaType row);

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_SQLFAILURES_H
