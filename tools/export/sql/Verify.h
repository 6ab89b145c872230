// Writes a statement that compares a rewritten query's answer with its
// original's, on the user's own engine and rows.

#ifndef ASAP_TOOLS_EXPORT_SQL_VERIFY_H
#define ASAP_TOOLS_EXPORT_SQL_VERIFY_H

#include "passes/target/sql/Emitter.h"

namespace asap {

/// The text of `query` as a subquery, unless the engine would fail on it or
/// only estimate its answer.
std::optional<std::string> runnableTextOf(pre::QueryOp query,
                                          const sql::Profile &profile);

/// `original` and `rewritten` are SELECTs for the planned `query`. The
/// statement gives one row, and fails if they differ by more than its
/// guarantee allows.
sql::Emitted writeComparison(pre::QueryOp query, const std::string &original,
                             const std::string &rewritten,
                             const sql::Profile &profile);

} // namespace asap

#endif // ASAP_TOOLS_EXPORT_SQL_VERIFY_H
