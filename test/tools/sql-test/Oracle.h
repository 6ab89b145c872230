// Asks DuckDB what a query's own text returns. No code of the planner takes
// part: sort keys and quantiles are found in DuckDB's parse tree.

#ifndef ASAP_TEST_TOOLS_SQL_TEST_ORACLE_H
#define ASAP_TEST_TOOLS_SQL_TEST_ORACLE_H

#include "tools/check/Answer.h"
#include "tools/runtime/tables/Database.h"

namespace asap::test {

using runtime::Answer;

class Oracle {
public:
  /// Defines its macros in a schema of their own, which only it searches.
  static tl::expected<Oracle, std::string> create(tables::Database database);

  /// From now on a query sees a row of `table` only once its time has come.
  tables::Status hideLaterRows(std::string_view table,
                               std::string_view timeColumn) const;

  /// What DuckDB returns with now() at `time`, or its error.
  tl::expected<tables::Rows, std::string> run(const std::string &text,
                                              int64_t time) const;

  /// Every result that is as right as `written`, which `run` gave.
  tl::expected<Answer, std::string>
  widen(const std::string &text, int64_t time, tables::Rows written,
        const runtime::Guarantee &guarantee) const;

private:
  explicit Oracle(tables::Database database) : database(std::move(database)) {}

  tl::expected<tables::Rows, std::string>
  runShifted(const std::string &text, int64_t time, double shift) const;
  tables::Status addEstimates(Answer &answer, const std::string &text,
                              int64_t time, double rankError) const;

  tables::Database database;
};

} // namespace asap::test

#endif // ASAP_TEST_TOOLS_SQL_TEST_ORACLE_H
