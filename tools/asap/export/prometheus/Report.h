// What an export says: the saving and the guarantees on standard output, and
// those with the steps to apply and undo it on its page.

#ifndef ASAP_TOOLS_ASAP_EXPORT_PROMETHEUS_REPORT_H
#define ASAP_TOOLS_ASAP_EXPORT_PROMETHEUS_REPORT_H

#include "tools/asap/export/prometheus/Files.h"
#include "tools/asap/export/prometheus/UnitTests.h"

namespace asap::prometheus {

struct Report {
  const Inventory &inventory;
  const Plan &plan;
  llvm::ArrayRef<OutputFile> files;
  const UnitTests &tests;
  /// The plans with `--observed-increments` or `--rewrite-dashboards` added,
  /// where that would save more.
  std::optional<Plan> withPanes, withDashboards;

  std::string summary() const;
  /// The page and what it refers to, by path.
  std::map<std::string, std::string> pages() const;
};

} // namespace asap::prometheus

#endif // ASAP_TOOLS_ASAP_EXPORT_PROMETHEUS_REPORT_H
