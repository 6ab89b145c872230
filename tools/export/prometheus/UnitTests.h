// Tests for `promtool test rules`, which show that each rewritten rule gives
// the results of the rule as written.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_UNITTESTS_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_UNITTESTS_H

#include "passes/target/prometheus/Plan.h"

namespace asap::prometheus {

struct UnitTests {
  /// A rule that reads panes is tested in the form that can fall back.
  static UnitTests of(const Plan &plan);

  /// By path within the export's folder.
  std::map<std::string, std::string> files;
  size_t count = 0;
  /// The rules for which no data with a result was found.
  std::vector<pre::QueryOp> onlyEmpty;
};

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_UNITTESTS_H
