// Makes an accelerator for a few queries, as `asap serve` would.

#ifndef ASAP_TEST_TOOLS_ACCELERATOR_WORKLOAD_H
#define ASAP_TEST_TOOLS_ACCELERATOR_WORKLOAD_H

#include "tools/server/state/Accelerator.h"

namespace asap::server {

/// One for the whole process.
Planner &sharedPlanner();

struct TestQuery {
  /// It may hold the dashboard variable `$job`.
  std::string text;
  /// As in `pre.query`.
  std::string schedule = "every 1m";
};

std::unique_ptr<Accelerator> accelerate(const std::vector<TestQuery> &queries,
                                        upstream::Api &upstream,
                                        AcceleratorOptions options);

} // namespace asap::server

#endif // ASAP_TEST_TOOLS_ACCELERATOR_WORKLOAD_H
