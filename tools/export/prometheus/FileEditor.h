// Changes expressions and rules in the user's own files, through any manifest
// that holds one as text, and checks that all else reads as it did.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_FILEEDITOR_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_FILEEDITOR_H

#include "tools/export/prometheus/Inventory.h"

namespace asap::prometheus {

class FileEditor {
public:
  using Place = Inventory::Place;

  void replace(Place place, std::string expr);
  /// Adds a recording rule, after any that were added there before.
  void insertBefore(Place rule, std::string name, std::string expr);
  void remove(Place rule);

  /// Reports its own failure.
  mlir::FailureOr<std::string> textOf(const input::YamlFile &file,
                                      mlir::MLIRContext *context);

private:
  struct Change {
    std::optional<std::string> expr;
    /// The names and expressions of new rules.
    std::vector<std::pair<std::string, std::string>> before;
    bool isRemoved = false;
  };

  Change &changeAt(Place place);
  bool agrees(const input::Node &old, const input::Node &edited) const;

  /// By the rule or the target that has the expression.
  llvm::DenseMap<const input::Node *, Change> changes;
  llvm::DenseMap<const input::YamlFile *, llvm::SetVector<const input::Node *>>
      owners;
  /// The changed files that each file holds as text.
  llvm::DenseMap<const input::YamlFile *,
                 llvm::SetVector<const input::YamlFile *>>
      embedded;
  /// What each replaced scalar must read as.
  llvm::DenseMap<const input::Node *, std::string> texts;
};

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_FILEEDITOR_H
