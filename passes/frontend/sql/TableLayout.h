// Reads how an engine lays a table out, from the clauses that follow the
// columns of `CREATE TABLE`: `ORDER BY`, `CLUSTER BY`, `PARTITION BY`.

#ifndef ASAP_PASSES_FRONTEND_SQL_TABLELAYOUT_H
#define ASAP_PASSES_FRONTEND_SQL_TABLELAYOUT_H

#include "passes/frontend/sql/Table.h"

namespace asap::sql {

/// The tokens from where such clauses start. PostgreSQL's grammar reads few of
/// them, so they are cut off before the statement is parsed.
llvm::ArrayRef<Token> layoutClausesOf(llvm::ArrayRef<Token> statement);

/// Sets the layout of `table`. What names none of its columns is left out.
void readLayout(llvm::ArrayRef<Token> clauses, Table &table);

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_TABLELAYOUT_H
