// SQL's integer types that hold less than the IR's i64 or i128, which stand in
// for them.

#ifndef ASAP_PASSES_FRONTEND_SQL_NARROWINTEGERS_H
#define ASAP_PASSES_FRONTEND_SQL_NARROWINTEGERS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <utility>

namespace asap::sql {

struct NarrowInteger {
  /// DuckDB's name for the type, and the IR's for the function that checks it.
  llvm::StringRef name;
  int64_t least;
  uint64_t greatest;

  bool holds(int64_t value) const {
    return value >= least && std::cmp_less_equal(value, greatest);
  }
};

/// The type that `word`, in lower case, is a name of. Null for any other type.
const NarrowInteger *findNarrowInteger(llvm::StringRef word);

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_NARROWINTEGERS_H
