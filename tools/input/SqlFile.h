// Reads a file of SQL statements: its tables, and its queries as text.

#ifndef ASAP_TOOLS_INPUT_SQLFILE_H
#define ASAP_TOOLS_INPUT_SQLFILE_H

#include "tools/input/SqlEffects.h"
#include "tools/input/Workload.h"

namespace asap::input {

struct SqlFile {
  std::vector<std::pair<sql::Table, Position>> tables;
  std::vector<Alteration> alterations;
  /// Named after the file, and with no settings but their language.
  std::vector<Query> queries;
};

SqlFile readSqlFile(const std::string &path, llvm::StringRef text,
                    Messages &messages);

/// Whether the first word past any comments opens a SQL statement.
bool looksLikeSql(llvm::StringRef text);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_SQLFILE_H
