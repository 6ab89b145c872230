// Runs a script's queries unplanned and under every candidate plan, and checks
// each result against DuckDB's for the query's own text.

#ifndef ASAP_TEST_TOOLS_SQL_TEST_SQLCHECKER_H
#define ASAP_TEST_TOOLS_SQL_TEST_SQLCHECKER_H

#include "test/tools/sql-test/Oracle.h"
#include "test/tools/sql-test/SqlScript.h"
#include "test/tools/support/Tally.h"

namespace asap::test {

class SqlChecker {
public:
  struct Options {
    /// Runs no plan.
    bool unplanned = false;
    /// Every result must have a row, and no column that is NULL throughout.
    bool requireRows = false;
    /// Prints DuckDB's rows.
    bool print = false;
    /// Unless it is 0, runs the selected plan and a sample of the others.
    size_t mostPlans = 0;
  };

  /// Runs the script's set-up in a new database. The arguments must outlive the
  /// checker.
  static tl::expected<SqlChecker, std::string> create(const SqlScript &script,
                                                      TestPlanner &planner,
                                                      Tally &tally,
                                                      Options options);

  /// Checks some of the script's queries as one workload.
  Status check(llvm::ArrayRef<SqlScript::Query> workload);

private:
  /// A query's place in the workload, and a time.
  using When = std::pair<size_t, int64_t>;
  using Outcome = tl::expected<tables::Rows, std::string>;
  using Outcomes = std::multimap<When, Outcome>;

  SqlChecker(const SqlScript &script, TestPlanner &planner, Tally &tally,
             Options options, tables::Database database, Oracle oracle)
      : script(script), planner(planner), tally(tally), options(options),
        database(std::move(database)), oracle(std::move(oracle)) {}

  tl::expected<Outcomes, std::string> run(mlir::ModuleOp module);
  Status askOracle(mlir::ModuleOp written, const Outcomes &unplanned);
  Status checkStated(size_t query, const Outcome &last) const;
  Status compareAll(mlir::ModuleOp module, const Outcomes &found);
  tl::expected<runtime::Comparison, std::string>
  compareOne(When when, const Outcome &found,
             const runtime::Guarantee &guarantee);
  /// The same for an l1 or l2 guarantee, whose norm needs other rows than the
  /// query returns. They come of the workload as written, which has been
  /// checked.
  using Compare = std::function<tl::expected<runtime::Comparison, std::string>(
      When, const Outcome &, const runtime::Guarantee &)>;
  tl::expected<Compare, std::string> compareByNorm(size_t query,
                                                   pre::QueryOp planned);
  tl::unexpected<std::string> blame(size_t query, llvm::StringRef why) const;

  const SqlScript &script;
  TestPlanner &planner;
  Tally &tally;
  Options options;
  tables::Database database;
  Oracle oracle;

  // Of the workload being checked.
  llvm::ArrayRef<SqlScript::Query> queries;
  /// Their texts, with each parameter's value in its place.
  std::vector<std::string> texts;
  mlir::ModuleOp asWritten;
  std::map<When, Outcome> expected;
  std::map<std::tuple<When, ErrorMetric, double>, Answer> answers;
};

} // namespace asap::test

#endif // ASAP_TEST_TOOLS_SQL_TEST_SQLCHECKER_H
