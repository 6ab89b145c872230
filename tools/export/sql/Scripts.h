// Fills in a profile's scripts, which create, keep up and drop a plan's tables.

#ifndef ASAP_TOOLS_EXPORT_SQL_SCRIPTS_H
#define ASAP_TOOLS_EXPORT_SQL_SCRIPTS_H

#include "passes/target/sql/Stores.h"

#include <map>

namespace asap {

struct ScriptOptions {
  /// Empty for one server.
  std::string cluster;
  /// Ends the name of a cluster's table on each server.
  std::string localSuffix = "_local";
  /// In milliseconds, how far back a refresh looks for late rows.
  std::optional<int64_t> lateness;
};

/// What a part of a script may be repeated for.
llvm::ArrayRef<llvm::StringRef> scriptScopes();

/// What is wrong with the placeholders of `text`, which is at `key` in a part
/// that is repeated for `scope`.
std::optional<std::string> checkPlaceholders(llvm::StringRef text,
                                             llvm::StringRef scope,
                                             llvm::StringRef key);

/// The text of each script, by its file's name. `ofQueries` is what the
/// rewritten queries read.
tl::expected<std::map<std::string, std::string>, std::string>
fillScripts(mlir::ArrayAttr parts, llvm::ArrayRef<StoredSource> sources,
            const Reads &ofQueries, const sql::Environment &environment,
            const ScriptOptions &options);

} // namespace asap

#endif // ASAP_TOOLS_EXPORT_SQL_SCRIPTS_H
