// What is said of a plan for Prometheus: its saving and guarantees, its
// costliest queries, and the steps to apply and undo it.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_REPORT_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_REPORT_H

#include "tools/export/prometheus/Files.h"
#include "tools/export/prometheus/UnitTests.h"

namespace asap::prometheus {

struct Outcome {
  Inventory inventory;
  Options options;
  Plan plan;
  /// With `--observed-increments` or `--rewrite-dashboards` added.
  std::optional<Totals> withPanes, withDashboards;
};

/// What `asap plan` prints. It lists every query and note if `listsAll`.
void printOverview(const Outcome &outcome, bool listsAll,
                   llvm::raw_ostream &os);

/// What `asap plan --why` prints. The `queries` of `module` asked for it.
void printWhy(const Outcome &outcome, mlir::ModuleOp module,
              llvm::ArrayRef<pre::QueryOp> queries, llvm::raw_ostream &os);

/// What `asap export` prints and writes.
struct Report {
  const Outcome &outcome;
  llvm::ArrayRef<OutputFile> files;
  const UnitTests &tests;

  std::string summary() const;
  /// The page and what it refers to, by path.
  std::map<std::string, std::string> pages() const;
};

/// The user's text on one line, where Markdown leaves it alone.
std::string asMarkdownCode(llvm::StringRef text);

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_REPORT_H
