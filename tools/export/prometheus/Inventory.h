// Finds where each query stands in the user's files, and so which queries can
// be rewritten and which may share recordings.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_INVENTORY_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_INVENTORY_H

#include "passes/target/prometheus/Alternatives.h"
#include "tools/export/prometheus/YamlText.h"
#include "llvm/ADT/SetVector.h"

namespace asap::prometheus {

struct Inventory {
  Inventory(mlir::ModuleOp module,
            llvm::ArrayRef<std::unique_ptr<input::YamlFile>> files);

  /// The rule, or the panel's or Grafana alert's target, that has an `expr`.
  struct Place {
    const input::YamlFile *file;
    const input::Node *owner;
    /// Whether a YAML alias shares one of a rule's values.
    bool hasAlias = false;
  };

  /// Those that were read, without any that one of them holds as text.
  std::vector<const input::YamlFile *> files;
  /// Those that hold rules, themselves or in a file inside them.
  llvm::SetVector<const input::YamlFile *> ruleFiles;
  /// The first PrometheusRule or ConfigMap with rules, or null. New rule files
  /// are wrapped as it is.
  const input::Node *manifest = nullptr;
  /// Of each query that can be rewritten in its file.
  llvm::DenseMap<mlir::Operation *, Place> places;
  std::vector<Scope> scopes;
  /// Why a query cannot be rewritten, or can read only panes.
  Reasons limits;
};

/// promtool 2 cannot load them to test a rewrite, and a scrape of text cannot
/// carry them.
bool readsNativeHistograms(mlir::Operation *op);

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_INVENTORY_H
