// The alternatives by which Prometheus can get each value of a workload, as a
// search space: compute it, read a recording of it or of a value that Pass 2
// derives it from, or sum its panes. Costs are samples a minute.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_ALTERNATIVES_H
#define ASAP_PASSES_TARGET_PROMETHEUS_ALTERNATIVES_H

#include "passes/select/solver/Graph.h"
#include "passes/target/prometheus/Names.h"
#include "passes/target/prometheus/Panes.h"
#include "passes/target/prometheus/Workload.h"

namespace asap {
class CostModel;
struct SearchSpace;
} // namespace asap

namespace asap::prometheus {

using solver::NodeId;

/// How often the recordings that panels read are written.
inline constexpr int64_t panelRecordingInterval = msPerMinute;
/// Writing a sample, and holding its series in memory, cost as much as reading
/// this many.
inline constexpr double samplesPerWrite = 20;

/// Mimir and Grafana Cloud refuse a longer rule group by default.
inline constexpr size_t maxRulesInGroup = 20;

/// For a group that would have too many rules, the only values that it may
/// record. The key is the group's index among the scopes.
using AllowedRecordings = std::map<size_t, llvm::DenseSet<mlir::Value>>;

/// Queries, each with a reason for the report.
using Reasons = std::vector<std::pair<pre::QueryOp, std::string>>;

struct Alternative {
  enum Kind {
    /// Any one of its inputs.
    Any,
    /// All of its inputs, which stand for the members of a scope.
    All,
    /// An alternative that cannot be picked, kept so that `--why` can list it.
    Refused,
    /// The op of `value`, over an input for each operand.
    Compute,
    /// Reads its input, a `Record`, through `slice` if there is one.
    Read,
    /// A rule that records its input.
    Record,
    /// Sums the window `value` from its input, a `Panes`.
    Sum,
    /// A rule that records the panes of `value`, from its input's if it has
    /// one.
    Panes
  };

  Kind kind;
  /// A value in the memo; never a ChoiceOp.
  mlir::Value value;
  std::vector<NodeId> inputs;
  pre::ExprAttr slice;
  /// Set on a `Sum` or a `Panes`.
  std::optional<SummedWindow> window;
  /// Set on a `Record` for panels.
  std::optional<PartialAggregate> partial;
  /// The metric that a `Record` or a `Panes` writes.
  NewMetric metric;
  /// The part of the query's text that an `Any` may replace.
  std::optional<Span> span;
  /// The samples that it reads in a minute, and the series that it adds.
  double samples = 0, series = 0;
};

struct Alternatives {
  /// Adds a node to `space` for each alternative, under the same id, but no
  /// root.
  static Alternatives build(mlir::ModuleOp memo, const CostModel &costs,
                            const Workload &workload,
                            const AllowedRecordings &allowedRecordings,
                            SearchSpace &space);

  std::vector<Alternative> nodes;
  /// For each scope, an `All` without panes and one with them, which may be the
  /// same. `taken` is the one that `addRoots` has settled on.
  struct Root {
    NodeId exact, observed, taken;
  };
  std::vector<Root> roots;
  /// Each query of the scopes, in order, and what it reads in a minute as
  /// written.
  std::vector<std::pair<pre::QueryOp, double>> written;
  /// Why a query with a long summed window cannot read panes.
  Reasons withoutPanes;
  /// Why something that a query could have read is not recorded.
  Reasons unrecorded;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_ALTERNATIVES_H
