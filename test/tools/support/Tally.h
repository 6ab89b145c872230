// Keeps count of what ran, and of what the checks found.

#ifndef ASAP_TEST_TOOLS_SUPPORT_TALLY_H
#define ASAP_TEST_TOOLS_SUPPORT_TALLY_H

#include "dialects/pre/Ops.h"
#include "test/tools/support/TestPlanner.h"
#include "tools/check/Reference.h"

namespace asap::test {

using Status = tl::expected<void, std::string>;

template <typename... Args>
tl::unexpected<std::string> fail(const char *format, Args &&...args) {
  return tl::unexpected(
      llvm::formatv(format, std::forward<Args>(args)...).str());
}

class Tally {
public:
  explicit Tally(TestPlanner &planner) : planner(planner) {}

  /// Fails if the query is wrong more often than its target allows. The error
  /// is a sentence without its subject.
  Status addQuery(const runtime::QueryCheck &check);

  /// Counts a workload whose plans have passed.
  void addWorkload(llvm::ArrayRef<Module> candidates);

  /// Prints the totals. Fails if there were too many misses in all, or if
  /// nothing was compared.
  Status finish(llvm::raw_ostream &out) const;
  /// Prints how many plans used each rule, and returns those that none did.
  std::vector<std::string> listRules(llvm::raw_ostream &out) const;

  uint64_t panesMerged = 0, rejected = 0;

private:
  TestPlanner &planner;
  uint64_t workloads = 0, plans = 0;
  runtime::Verdict verdict;
  /// The greatest error of an approximate value, as a share of its bound.
  std::map<ErrorMetric, double> worstShare;
  std::map<std::string, uint64_t> plansByRule;
  /// Of each rule that replaces, as of the last workload.
  std::map<std::string, uint64_t> firings;
};

} // namespace asap::test

#endif // ASAP_TEST_TOOLS_SUPPORT_TALLY_H
