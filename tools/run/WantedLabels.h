// Finds the labels and values that a workload needs of each metric for its
// results not to be empty.

#ifndef ASAP_TOOLS_RUN_WANTEDLABELS_H
#define ASAP_TOOLS_RUN_WANTEDLABELS_H

#include "mlir/IR/BuiltinOps.h"
#include <map>
#include <set>

namespace asap::run {

struct Want {
  enum class Kind {
    Label,   ///< `label` has some value.
    Value,   ///< It is sometimes `text`.
    Pattern, ///< It sometimes matches `text`.
    Counter, ///< The metric is read as a counter.
  };
  Kind kind;
  std::string label, text;

  auto operator<=>(const Want &) const = default;
};
using Wants = std::set<Want>;

/// Has an entry for each metric that is read and not recorded. A selector with
/// no metric's name stands for a few names that it accepts.
std::map<std::string, Wants> findWants(mlir::ModuleOp module);

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_WANTEDLABELS_H
