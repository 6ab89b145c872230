// A SQL test script: statements, and directives in comments.
// docs/internals/testing.md describes the directives.

#ifndef ASAP_TEST_TOOLS_SQL_TEST_SQLSCRIPT_H
#define ASAP_TEST_TOOLS_SQL_TEST_SQLSCRIPT_H

#include "passes/frontend/sql/Table.h"
#include "tools/runtime/Runtime.h"

#include "llvm/ADT/StringMap.h"

#include <optional>

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace asap::test {

struct SqlScript {
  struct Statement {
    /// `file:line`
    std::string place;
    std::string text;
  };
  struct Query : Statement {
    /// Clauses of `pre.query`.
    std::string settings;
    /// Ops that stand in for what the frontend would make of the text, and
    /// their result as `%value : type`.
    std::string ops, result;
    /// Its rows at the last evaluation, in the form of `spellRows`.
    std::optional<std::string> returns;
    bool fails = false;
    /// Whether it fails is left to the data.
    bool mayFail = false;
  };

  /// Adds a file's statements and directives.
  tl::expected<void, std::string> add(llvm::StringRef file,
                                      llvm::StringRef text);

  /// The text of a module with every table and these queries, still as SQL.
  std::string printWorkload(llvm::ArrayRef<Query> chosen,
                            mlir::MLIRContext &context) const;

  /// All but the queries, in order.
  std::vector<Statement> setup;
  std::vector<sql::Table> tables;
  std::vector<Query> queries;
  std::vector<runtime::Schedule> schedules;
  /// Clauses of `pre.source` by table, and of `pre.deployment`.
  llvm::StringMap<std::string> facts;
  std::string deployment;

private:
  tl::expected<void, std::string> obey(llvm::StringRef directive,
                                       llvm::StringRef argument, Query &next);
};

} // namespace asap::test

#endif // ASAP_TEST_TOOLS_SQL_TEST_SQLSCRIPT_H
