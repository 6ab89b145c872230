// A selected plan in PromQL: the new rules, and the queries that read them.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_PLAN_H
#define ASAP_PASSES_TARGET_PROMETHEUS_PLAN_H

#include "passes/target/prometheus/Choices.h"

namespace asap::prometheus {

/// PromQL cannot skip one side of an `or`, so an expression that can fall back
/// to raw samples always reads them. A reader of panes therefore has two
/// forms: one with the fallback, and one without it for once the panes are
/// full.
enum class Phase { WarmUp, Steady };

struct Expression {
  std::string warmUp, steady;

  const std::string &in(Phase phase) const {
    return phase == Phase::WarmUp ? warmUp : steady;
  }
};

struct Recording {
  std::string name;
  Expression expr;
  /// The earlier recordings that it reads, by their place in the plan.
  std::vector<size_t> reads;
  /// Which of the new groups holds it, if it is for panels.
  std::optional<size_t> panelGroup;
};

struct Rewrite {
  pre::QueryOp query;
  Scope::Kind kind;
  Expression expr;
  /// The recordings that it reads.
  std::vector<size_t> reads;
  /// The recordings that this query is the first to need, in order. In a group
  /// they go just before it.
  std::vector<size_t> introduces;
  /// How long before the evaluation a window from panes may end. 0 without any.
  int64_t delay = 0;
};

struct PaneRule {
  std::string name, expr;
  /// The same from raw samples alone.
  std::string backfill;
  int64_t width, step;
  /// The index in `Plan::panes` of the finest panes that this rule sums, or its
  /// own index.
  size_t finest;
  /// The longest window that reads it directly, if any does.
  int64_t longest = 0;
  /// PromQL for the alert on missing panes: the share of that window that is
  /// recorded, and whether recording began over a window ago.
  std::string coverage, warmedUp;
};

/// Predictions. Samples are those read in a minute, upkeep included.
struct Totals {
  double writtenSamples = 0, samples = 0, series = 0;
};

/// The samples that a query reads in a minute, without the upkeep of the
/// recordings and panes that it reads.
struct QuerySamples {
  pre::QueryOp query;
  double written, planned;
};

struct Plan : Totals {
  /// `graph` is that of the space in which the choices were made.
  static Plan spell(mlir::ModuleOp memo, const Choices &choices,
                    const solver::Graph &graph);

  std::vector<Recording> recordings;
  /// Each after those that it reads.
  std::vector<PaneRule> panes;
  std::vector<Rewrite> rewrites;

  std::vector<QuerySamples> queries;
  std::vector<std::string> assumptions;
  Reasons withoutPanes, unrecorded;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_PLAN_H
