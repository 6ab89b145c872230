// The selectors that name no one metric, such as `{job="a"}` or
// `{__name__=~".*:rate.*"}`. A new series that one of them matches would change
// its result.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_OPENSELECTORS_H
#define ASAP_PASSES_TARGET_PROMETHEUS_OPENSELECTORS_H

#include "dialects/pre/Ops.h"
#include "passes/frontend/promql/Variables.h"

namespace asap::prometheus {

class OpenSelectors {
public:
  /// A rule sees the labels that its server stores. Anything else may be asked
  /// of a global view, which adds each server's external labels.
  enum class Reader { Rule, Other };

  /// `text` needs only to split into tokens, so it may be a rejected query, or
  /// Grafana's `label_values(...)`. `origin` names it in a report.
  void addAllIn(llvm::StringRef text, llvm::StringRef origin, Reader reader,
                const promql::Bindings &bindings = {});

  /// The origin of a selector that could match a series of the metric `name`,
  /// whose labels are those that `labels` keeps. Null if there is none.
  const std::string *findMatch(llvm::StringRef name,
                               pre::ReductionAttr labels) const;

  mlir::ArrayAttr toAttr(mlir::Builder &builder) const;
  /// Nothing unless `toAttr` made it.
  static std::optional<OpenSelectors> fromAttr(mlir::ArrayAttr all);

private:
  struct Selector {
    /// Without those that hold a variable, and so may match anything.
    std::vector<promql::Matcher> matchers;
    std::string braces, origin;
    Reader reader;
  };

  std::vector<Selector> selectors;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_OPENSELECTORS_H
