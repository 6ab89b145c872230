// The rule files that an export adds to the user's own.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_NEWRULES_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_NEWRULES_H

#include "passes/target/prometheus/Plan.h"
#include "tools/input/Yaml.h"

namespace asap::prometheus {

inline constexpr llvm::StringLiteral missingPanesAlert = "AsapPanesMissing";

/// The `metadata` of a new object called `name`, with the namespace and the
/// labels by which an operator finds `manifest`, which may be null.
std::string spellMetadata(const input::Node *manifest, llvm::StringRef name);

/// Groups of at most `maxRulesInGroup` rules.
class NewRules {
public:
  /// The panes, and an alert on each metric of them that a window reads.
  static NewRules ofPanes(const Plan &plan, Phase phase);
  static NewRules ofPanels(const Plan &plan);
  /// All whose past is read, for `promtool tsdb create-blocks-from rules`. It
  /// cannot chain rules, so each of these reads only raw samples.
  static NewRules ofBackfill(const Plan &plan);

  /// Adds `rules`, all to one group: the last one if it has this `kind` and
  /// room for them, and otherwise a new one.
  void add(llvm::StringRef kind, int64_t interval,
           llvm::ArrayRef<std::string> rules);

  bool empty() const { return groups.empty(); }
  /// A plain rule file, or a manifest of the same kind as `manifest` if there
  /// is one.
  std::string spell(const input::Node *manifest) const;

private:
  struct Group {
    std::string name;
    int64_t interval;
    /// Each is an item of a list, indented by 2.
    std::vector<std::string> rules;
  };

  void startGroup(llvm::StringRef kind, int64_t interval);

  std::vector<Group> groups;
  std::string lastKind;
  size_t groupsOfKind = 0;
};

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_NEWRULES_H
