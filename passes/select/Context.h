// When, how often and for which query an op runs. An op has a fixed cost per
// second only within one such context.

#ifndef ASAP_PASSES_SELECT_CONTEXT_H
#define ASAP_PASSES_SELECT_CONTEXT_H

#include "rules/engine/Readers.h"

namespace asap {

struct Context {
  static constexpr int everyQuery = -1;

  /// When an op runs. All but `Query` do not depend on a reader, so they leave
  /// the other fields at their defaults (`Batch` sets `grid`).
  enum class Phase {
    Query,     ///< In each evaluation of a query.
    Batch,     ///< Once in each run of `grid`; the panes are then dropped.
    Kept,      ///< When a query finds panes missing; they are then kept.
    Ingestion, ///< As samples arrive.
    Upstream,  ///< In another engine, beneath an `asap.upstream` that pays.
  };
  Phase phase = Phase::Query;
  /// The query that it runs for, or `everyQuery` on the grid.
  int query = everyQuery;
  Grid grid;

  /// Evaluations in one run: more than 1 in a range query or a subquery.
  double evaluations = 1;
  /// Evaluation times are `periodOffset` past multiples of `period`.
  int64_t period = 1, periodOffset = 0;
  /// How far the earliest evaluation time lies before the run's.
  int64_t reach = 0;
  /// Whether evaluation times are fixed by `@` or lie in the future, so that no
  /// retention period holds the data that they read.
  bool detached = false;

  static Context of(pre::QueryOp query, int index);
  /// The context of the inputs of `op`, which runs in this one.
  Context beneath(mlir::Operation *op) const;

  /// Whether ops here are taken as written, and cost nothing for each reader:
  /// they fill a store of panes, or run upstream.
  bool fillsPanes() const { return phase != Phase::Query; }
  /// How many of a run's evaluation times no earlier run has had.
  double newEvaluations() const;

  auto operator<=>(const Context &) const = default;
};

/// The average lengths at a window's two ends that whole panes do not cover:
///   panes   |-----|-----|-----|-----|
///   window     (ooo===========nnn]     o: oldest, n: newest
struct Edges {
  double oldest, newest;
  double total() const { return oldest + newest; }
};
Edges edgesOf(const Context &context, int64_t length, int64_t offset,
              int64_t paneWidth);

} // namespace asap

#endif // ASAP_PASSES_SELECT_CONTEXT_H
