// The files that `--table NAME=FILE` names, and the database that reads them.

#ifndef ASAP_TOOLS_ASAP_TABLEFILES_H
#define ASAP_TOOLS_ASAP_TABLEFILES_H

#include "tools/asap/Flags.h"
#include "tools/input/Reader.h"
#include "tools/runtime/tables/TableFile.h"

namespace asap {

/// Every method that can fail has printed why by the time it returns.
class TableFiles {
public:
  void addFlag(Flags &flags);
  bool empty() const { return paths.empty(); }

  /// Lets `inputs` take a table's columns from its file if they declare none.
  void offerSchemas(input::Inputs &inputs, mlir::MLIRContext &context);

  /// Loads the file that was given for `source`.
  mlir::LogicalResult load(pre::SourceOp source);

  /// Started on first use. Null if it cannot be.
  const tables::Database *getDatabase();

private:
  std::optional<tables::TableFile> open(const std::string &path);

  /// Each table's name and file.
  std::vector<std::pair<std::string, std::string>> paths;
  /// For a name in `paths`, the table that it stood for, where the two differ.
  llvm::StringMap<std::string> served;
  std::optional<tables::Database> database;
};

} // namespace asap

#endif // ASAP_TOOLS_ASAP_TABLEFILES_H
