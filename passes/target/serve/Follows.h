// The selectors whose samples a plan for the server reads itself, and so has to
// follow.

#ifndef ASAP_PASSES_TARGET_SERVE_FOLLOWS_H
#define ASAP_PASSES_TARGET_SERVE_FOLLOWS_H

#include "dialects/asap/Ops.h"
#include "llvm/ADT/MapVector.h"

namespace asap::serve {

/// How far before its own evaluation time `op` reads its inputs, in ms.
int64_t reachOf(mlir::Operation *op);

/// The scans that `value` reads other than through the upstream, each with how
/// far before the evaluation time.
llvm::MapVector<pre::ScanOp, int64_t> localScansOf(mlir::Value value);

/// Whether the metric of `wide` is that of `narrow`, and each of its terms
/// without a variable is among those of `narrow`.
bool includes(pre::ScanOp wide, pre::ScanOp narrow);

struct Follow {
  /// What is followed is this scan `withoutParameters`.
  pre::ScanOp scan;
  std::string selector;
  /// The history that its readers need, in ms.
  int64_t span;
  /// The scans of the plan that read it, and their queries.
  std::vector<pre::ScanOp> scans;
  llvm::SmallVector<pre::QueryOp> readers;
};

/// Longest first. A scan shares a wider one's samples if they go as far back.
std::vector<Follow> followsOf(mlir::ModuleOp plan);

} // namespace asap::serve

#endif // ASAP_PASSES_TARGET_SERVE_FOLLOWS_H
