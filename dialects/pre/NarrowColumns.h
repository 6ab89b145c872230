// Which of a table's integer columns hold less than their type in the IR.

#ifndef ASAP_DIALECTS_PRE_NARROWCOLUMNS_H
#define ASAP_DIALECTS_PRE_NARROWCOLUMNS_H

#include "llvm/ADT/StringRef.h"

namespace asap::pre {

/// A schema has i64 or i128 for every integer. This attribute of a `pre.source`
/// names the type of each column that holds less: `{narrow = {v = "tinyint"}}`.
inline constexpr llvm::StringLiteral narrowAttrName = "narrow";

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_NARROWCOLUMNS_H
