// Runs every candidate plan of a PromQL workload against its queries as
// written.

#ifndef ASAP_TEST_TOOLS_EQUIVALENCE_HARNESS_H
#define ASAP_TEST_TOOLS_EQUIVALENCE_HARNESS_H

#include "test/tools/support/Tally.h"

namespace asap::test {

class Harness {
public:
  /// With `isPlanned`, the workloads are finished plans, and each is checked
  /// against the text of its queries.
  Harness(TestPlanner &planner, Tally &tally, bool isPlanned)
      : planner(planner), tally(tally), isPlanned(isPlanned) {}

  /// The seed decides the data and the evaluation times.
  Status check(llvm::StringRef workload, llvm::StringRef name, uint64_t seed,
               int64_t samples);

private:
  Status checkPlan(mlir::ModuleOp plan, runtime::Reference &reference);
  Status dropRejected(mlir::ModuleOp written, mlir::ModuleOp plan);

  TestPlanner &planner;
  Tally &tally;
  bool isPlanned;
};

} // namespace asap::test

#endif // ASAP_TEST_TOOLS_EQUIVALENCE_HARNESS_H
