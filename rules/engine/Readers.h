// Which queries read each operator, and when they run.

#ifndef ASAP_RULES_ENGINE_READERS_H
#define ASAP_RULES_ENGINE_READERS_H

#include "dialects/pre/Ops.h"
#include "rules/engine/OpGraphCache.h"

namespace asap {

/// When a query is evaluated. Queries on one grid are due together.
struct Grid {
  /// 0 for a query that runs once.
  int64_t every = 0, phase = 0;
  /// 0 for an instant query.
  int64_t range = 0, step = 0;
  bool predictable = false;

  static Grid of(pre::QueryOp query);
  auto operator<=>(const Grid &) const = default;
};

class Readers {
public:
  explicit Readers(mlir::ModuleOp module);
  /// `opGraph` must outlive this.
  explicit Readers(const OpGraphCache &opGraph);

  /// The queries that read `op`, in module order. A query counts as reading
  /// itself, and every candidate of a choice that it reads.
  llvm::ArrayRef<pre::QueryOp> of(mlir::Operation *op) const;

private:
  std::unique_ptr<OpGraphCache> owned;
  const OpGraphCache &opGraph;
  /// By id in `opGraph`.
  std::vector<llvm::SmallVector<pre::QueryOp, 1>> readers;
};

} // namespace asap

#endif // ASAP_RULES_ENGINE_READERS_H
