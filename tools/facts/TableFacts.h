// Measures a table that is loaded in DuckDB.

#ifndef ASAP_TOOLS_FACTS_TABLEFACTS_H
#define ASAP_TOOLS_FACTS_TABLEFACTS_H

#include "dialects/pre/Attributes.h"
#include "tools/facts/Facts.h"
#include "tools/runtime/tables/Database.h"

namespace asap::facts {

/// The columns as a workload file declares them, all nullable.
std::string spellColumns(pre::SchemaType schema);

/// Gives every fact but `columns`.
tl::expected<Source, std::string> measureTable(const tables::Database &database,
                                               const std::string &name,
                                               pre::SchemaType schema);

} // namespace asap::facts

#endif // ASAP_TOOLS_FACTS_TABLEFACTS_H
