// Finds where each query stands in the user's files, and so which queries can
// be rewritten and which may share recordings.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_INVENTORY_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_INVENTORY_H

#include "passes/target/prometheus/Alternatives.h"
#include "tools/export/prometheus/YamlText.h"

namespace asap::prometheus {

struct Inventory {
  Inventory(mlir::ModuleOp module,
            llvm::ArrayRef<std::unique_ptr<input::YamlFile>> files);

  struct RulePlace {
    const input::YamlFile *file;
    const input::Node *rule;
  };

  std::vector<const input::YamlFile *> ruleFiles, dashboards;
  /// The first PrometheusRule, or null. New rule files are wrapped as it is.
  const input::Node *manifest = nullptr;
  /// Of each rule that can be rewritten.
  llvm::DenseMap<mlir::Operation *, RulePlace> places;
  std::vector<Scope> scopes;
  /// Why a query cannot be rewritten, or can read only panes.
  Reasons limits;
};

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_INVENTORY_H
