// The rules that the planner runs: the bundled ones and the user's, loaded and
// validated once for a context.

#ifndef ASAP_RULES_ENGINE_RULESET_H
#define ASAP_RULES_ENGINE_RULESET_H

#include "mlir/IR/MLIRContext.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include <string>
#include <vector>

namespace asap {

/// No plan runs `Export`. The export to Prometheus does, with Pass 2.
enum class Stage { Normalize, Pass1, Pass2, Materialize, Export };

struct Rule {
  std::string name;
  Stage stage;
  /// Whether the rule replaces its root. Otherwise it offers a candidate.
  bool replaces;
  bool isBundled;
  /// Just this rule, since rules run one at a time.
  mlir::FrozenRewritePatternSet pattern;
  /// The op that it matches, or nothing for any.
  std::optional<mlir::OperationName> root;
  /// How often it has matched since it was loaded.
  mutable uint64_t firings = 0;
};

struct RuleOptions {
  /// An installation's `share/asap`: the bundled rules, and what a rule
  /// includes.
  std::string shareFolder;
  /// `.pdll` files, or the PDL `.mlir` that they compile to.
  std::vector<std::string> files;
  std::vector<std::string> disabled;
};

class RuleSet {
public:
  /// Loads the bundled rules, then the user's files. `context` must come from
  /// `registerDialects`, and gets the errors.
  static mlir::FailureOr<RuleSet> load(mlir::MLIRContext &context,
                                       const RuleOptions &options);

  /// In the order in which they run.
  llvm::ArrayRef<Rule> rules() const { return list; }

private:
  std::vector<Rule> list;
};

} // namespace asap

#endif // ASAP_RULES_ENGINE_RULESET_H
