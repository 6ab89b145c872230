// `asap-equivalence`: checks that every candidate plan answers as the queries
// do as written, on random workloads or on a given one.

#include "test/tools/equivalence/Harness.h"
#include "test/tools/equivalence/RandomSharing.h"
#include "test/tools/equivalence/RandomSql.h"
#include "test/tools/equivalence/RandomWorkload.h"
#include "test/tools/sql-test/SqlChecker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace asap::test;
namespace cl = llvm::cl;

namespace {
cl::opt<std::string> file(cl::Positional, cl::desc("[WORKLOAD.mlir]"));
cl::opt<uint64_t> firstSeed("seed", cl::init(1), cl::desc("The first seed"));
cl::opt<uint64_t> count("count", cl::init(1),
                        cl::desc("How many seeds to run"));
cl::opt<uint64_t> sharingCount(
    "sharing-count",
    cl::desc("How many small workloads of similar queries to run as well"));
cl::opt<uint64_t> sqlCount("sql-count",
                           cl::desc("How many seeds to run in SQL as well"));
cl::opt<uint64_t>
    sqlPlans("sql-plans", cl::desc("Run at most this many plans of a SQL seed: "
                                   "the selected one, and others at random"));
cl::opt<bool>
    printSql("print-sql",
             cl::desc("Print the first seed's SQL script, and run nothing"));
cl::opt<bool> isPlanned("planned",
                        cl::desc("The file is a finished plan: check it "
                                 "against the text of its queries"));
cl::opt<bool> everyRule("require-every-rule",
                        cl::desc("Fail if no plan used some rule"));

/// For each series. Many make a sketch compact again and again.
constexpr int64_t manySamples = 8000, fewSamples = 150;

Status checkSql(llvm::StringRef text, TestPlanner &planner, Tally &tally) {
  SqlScript script;
  return script.add("random.sql", text)
      .and_then([&] {
        return SqlChecker::create(script, planner, tally,
                                  {.mostPlans = sqlPlans});
      })
      .and_then(
          [&](SqlChecker checker) { return checker.check(script.queries); });
}

/// Prints the first failure.
bool runSeeds(uint64_t seeds, llvm::function_ref<std::string(uint64_t)> make,
              llvm::function_ref<Status(llvm::StringRef, uint64_t)> check) {
  for (uint64_t seed = firstSeed; seed - firstSeed < seeds; ++seed) {
    std::string workload = make(seed);
    llvm::PrettyStackTraceFormat onCrash("--seed=%llu, with the workload:\n%s",
                                         static_cast<unsigned long long>(seed),
                                         workload.c_str());
    if (Status status = check(workload, seed); !status) {
      llvm::errs() << "error: --seed=" << seed << ": " << status.error()
                   << "\nthe workload:\n"
                   << workload;
      return false;
    }
  }
  return true;
}
} // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::ParseCommandLineOptions(
      argc, argv, "Runs every candidate plan against the queries as written\n");
  if (printSql) {
    llvm::outs() << makeRandomSql(firstSeed);
    return 0;
  }
  std::unique_ptr<TestPlanner> planner = TestPlanner::create();
  if (!planner)
    return 1;
  std::string given;
  if (!file.empty()) {
    auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(file);
    if (!buffer) {
      llvm::errs() << file << ": error: " << buffer.getError().message()
                   << '\n';
      return 1;
    }
    given = (*buffer)->getBuffer();
  }

  Tally tally(*planner);
  Harness harness(*planner, tally, isPlanned);
  std::string name = file.empty() ? "random.mlir" : file.getValue();
  auto make = [&](uint64_t seed) {
    return file.empty() ? makeRandomWorkload(seed) : given;
  };
  if (!runSeeds(count, make,
                [&](llvm::StringRef workload, uint64_t seed) {
                  return harness.check(workload, name, seed, manySamples);
                }) ||
      !runSeeds(sharingCount, makeSharingWorkload,
                [&](llvm::StringRef workload, uint64_t seed) {
                  return harness.check(workload, name, seed, fewSamples);
                }) ||
      !runSeeds(sqlCount, makeRandomSql, [&](llvm::StringRef script, uint64_t) {
        return checkSql(script, *planner, tally);
      }))
    return 1;

  Status status = tally.finish(llvm::outs());
  std::vector<std::string> unused = tally.listRules(llvm::outs());
  if (status && everyRule && !unused.empty())
    status = fail("no plan used {0}", llvm::join(unused, ", "));
  llvm::outs().flush();
  if (!status)
    llvm::errs() << "error: " << status.error() << '\n';
  return status ? 0 : 1;
}
