// `asap-sql-test`: checks the queries of SQL scripts against DuckDB.

#include "test/tools/sql-test/SqlChecker.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace asap::test;
namespace cl = llvm::cl;

namespace {
cl::list<std::string> files(cl::Positional, cl::OneOrMore,
                            cl::desc("FILE.sql..."));
cl::opt<bool> separately("separately",
                         cl::desc("Make each query a workload of its own"));
cl::opt<bool> unplanned("unplanned", cl::desc("Run no plan"));
cl::opt<bool> requireRows("require-rows",
                          cl::desc("Fail if a result has no rows, or a column "
                                   "that is NULL throughout"));
cl::opt<bool> print("print", cl::desc("Print what DuckDB returns"));
cl::opt<bool> listRules("list-rules",
                        cl::desc("Print how many plans used each rule"));

Status run(TestPlanner &planner) {
  SqlScript script;
  for (const std::string &file : files) {
    auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(file);
    if (!buffer)
      return fail("{0}: {1}", file, buffer.getError().message());
    if (Status status = script.add(file, (*buffer)->getBuffer()); !status)
      return status;
  }
  Tally tally(planner);
  auto checker = SqlChecker::create(script, planner, tally,
                                    {unplanned, requireRows, print});
  if (!checker)
    return tl::unexpected(checker.error());

  size_t wrong = 0;
  for (llvm::ArrayRef rest = script.queries; !rest.empty();) {
    auto workload = separately ? rest.take_front() : rest;
    rest = rest.drop_front(workload.size());
    llvm::PrettyStackTraceString onCrash(workload.front().place.c_str());
    if (Status status = checker->check(workload); !status) {
      llvm::errs() << "error: " << status.error() << '\n';
      ++wrong;
    }
  }
  if (wrong > 0)
    return fail("{0} workloads failed", wrong);
  llvm::outs() << script.queries.size() << " queries\n";
  if (listRules)
    tally.listRules(llvm::outs());
  return tally.finish(llvm::outs());
}
} // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::ParseCommandLineOptions(
      argc, argv, "Runs SQL, unplanned and under every plan, against DuckDB\n");
  std::unique_ptr<TestPlanner> planner = TestPlanner::create();
  if (!planner)
    return 1;
  Status status = run(*planner);
  llvm::outs().flush();
  if (!status)
    llvm::errs() << "error: " << status.error() << '\n';
  return status ? 0 : 1;
}
