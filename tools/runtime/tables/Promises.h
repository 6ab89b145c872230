// Checks a table's rows against what its source declares, since rewrites and
// guarantees rely on it.

#ifndef ASAP_TOOLS_RUNTIME_TABLES_PROMISES_H
#define ASAP_TOOLS_RUNTIME_TABLES_PROMISES_H

#include "dialects/pre/Ops.h"
#include "tools/runtime/tables/Database.h"

namespace asap::tables {

struct Fault {
  std::string cause;
  /// The index of the offending row, from 0, if a single row is at fault.
  std::optional<uint64_t> row;
};

/// The first breach of NOT NULL, a key, `range` or `max_distinct` in the table
/// that has the source's name, if there is one.
std::optional<Fault> findBrokenPromise(const Database &database,
                                       pre::SourceOp source);

/// Gives the columns of that table the narrow integer types that were declared,
/// so that their arithmetic overflows where it would in the user's own table.
/// Stops at the first value that does not fit.
std::optional<Fault> narrowColumns(const Database &database,
                                   pre::SourceOp source);

} // namespace asap::tables

#endif // ASAP_TOOLS_RUNTIME_TABLES_PROMISES_H
