// What the reports say of a finished plan, already in words.

#ifndef ASAP_TOOLS_REPORT_OVERVIEW_H
#define ASAP_TOOLS_REPORT_OVERVIEW_H

#include "dialects/pre/Facts.h"
#include "tools/report/WeakerMetrics.h"

namespace asap {

struct PlanCost {
  /// `plan` comes straight from selection.
  explicit PlanCost(mlir::ModuleOp plan);

  pre::Deployment facts;
  double cost, baseline;

  /// An amount of what the cost model minimizes, with its unit if it has one.
  std::string inGoalUnit(double amount) const;
};

struct Overview : PlanCost {
  Overview(mlir::ModuleOp plan, llvm::ArrayRef<WeakerPlan> weaker);

  /// Sentences: how many queries were planned, what that saves, what runs the
  /// plan, and how far from the best it may be, if that is worth saying.
  std::string count, saving, runner, gap;

  struct Resource {
    std::string name, written, planned;
    /// Whether the cost model looks at it.
    bool matters;
  };
  std::vector<Resource> resources;

  /// The Pareto front, if one was asked for.
  struct Tradeoff {
    std::string latency, memory;
    bool isChosen;
  };
  std::vector<Tradeoff> front;

  /// The levels of one chain of panes, or one value that is kept.
  struct Store {
    std::string name, what, size, levels;
    bool atIngestion;
    double bytes = 0;
    std::vector<pre::QueryOp> readers;
  };
  std::vector<Store> stores;

  /// The readers of each value that is computed once for several queries.
  std::vector<std::vector<pre::QueryOp>> shared;

  struct Query {
    pre::QueryOp op;
    std::string every, reads, guarantee;
    /// The CPU time of one run.
    double writtenMs, plannedMs;
    /// Runs in a minute. One that runs once is spread over the horizon.
    double runsPerMinute;
    /// Each with a label, such as `warning`.
    std::vector<std::pair<std::string, std::string>> remarks;
  };
  std::vector<Query> planned;
  std::vector<pre::QueryOp> rejected;
  std::vector<std::string> assumptions;
  /// A sentence for each weaker metric that would save much, best first.
  std::vector<std::string> weakerMetrics;

  /// The queries that take most CPU over time as written, first.
  std::vector<const Query *> costliest() const;
  std::vector<const Store *> largestStores() const;
};

/// The first few names, and how many more there are.
std::string listNames(llvm::ArrayRef<pre::QueryOp> queries, size_t most);

/// A number that selection left on `op` (Predictions.h), or 0.
double predicted(mlir::Operation *op, llvm::StringRef name);

} // namespace asap

#endif // ASAP_TOOLS_REPORT_OVERVIEW_H
