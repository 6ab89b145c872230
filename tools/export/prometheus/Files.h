// The rule files, dashboards and queries that deploy a plan.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_FILES_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_FILES_H

#include "passes/target/prometheus/Plan.h"
#include "tools/export/prometheus/Inventory.h"
#include "llvm/ADT/StringSet.h"

namespace asap::prometheus {

/// Holds what replaces a file once its panes are complete, under the same path.
inline constexpr llvm::StringLiteral steadyFolder = "after-warm-up/";
inline constexpr llvm::StringLiteral backfillFile = "backfill.yml";

struct OutputFile {
  enum Kind { Rules, Added, Backfill, Dashboard, GrafanaAlerts, Queries };

  Kind kind;
  /// Within the export's folder.
  std::string path;
  /// The input that it replaces, or null.
  const input::YamlFile *original = nullptr;
  /// The whole file, in each phase.
  Expression text;

  bool isChanged() const { return !original || original->text != text.warmUp; }
};

/// Every rule file is among them, changed or not, so that they are a whole set.
mlir::FailureOr<std::vector<OutputFile>> makeFiles(const Inventory &inventory,
                                                   const Plan &plan);

/// Makes paths that are safe in a shell and distinct, even where case is
/// folded.
class Paths {
public:
  /// `name` may hold anything, and loses any folders.
  std::string take(llvm::StringRef folder, llvm::StringRef name,
                   llvm::StringRef extension);
  /// For the file that replaces an input.
  std::string takeFor(llvm::StringRef folder, const input::YamlFile &file);

private:
  llvm::StringSet<> taken;
};

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_FILES_H
