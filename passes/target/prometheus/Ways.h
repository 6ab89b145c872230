// The ways in which Prometheus can get each value of a workload, as a graph for
// the solver: compute it, read a recording of it or of a value that Pass 2
// derives it from, or sum its panes. Costs are samples a minute.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_WAYS_H
#define ASAP_PASSES_TARGET_PROMETHEUS_WAYS_H

#include "passes/select/solver/Graph.h"
#include "passes/target/prometheus/Names.h"
#include "passes/target/prometheus/Panes.h"
#include "passes/target/prometheus/Spans.h"

namespace asap::prometheus {

using solver::NodeId;

/// Queries that may read the same recordings.
struct Scope {
  enum Kind {
    /// A rule group, which records what its later rules read at the same time.
    Group,
    /// Dashboard panels, which read the latest sample of another group.
    Panels,
    /// Queries that can read only panes.
    Unrecorded
  };
  struct Member {
    pre::QueryOp query;
    /// If not, it stays as written, though a rule still writes its metric.
    bool isEditable;
  };

  Kind kind;
  /// Tells its recordings from those of any other scope.
  std::string identity;
  /// In the order in which they run.
  std::vector<Member> members;
};

/// How often the recordings that panels read are written.
inline constexpr int64_t panelRecordingInterval = msPerMinute;
/// Writing a sample, and holding its series in memory, cost as much as reading
/// this many.
inline constexpr double samplesPerWrite = 20;

/// Mimir and Grafana Cloud refuse a longer rule group by default.
inline constexpr size_t maxRulesInGroup = 20;

/// The changes of results that the user has accepted.
struct Options {
  bool observedIncrements = false, rewritesDashboards = false;
};

/// For a group that is short of room, the only values that it may record.
using Rations = llvm::DenseMap<const Scope *, llvm::DenseSet<mlir::Value>>;

/// Queries, each with a sentence.
using Reasons = std::vector<std::pair<pre::QueryOp, std::string>>;

/// A workload that has been through the frontend and no further, beside its
/// copy after Pass 2 and the export's own rules.
struct Workload {
  mlir::ModuleOp written, memo;
  llvm::ArrayRef<Scope> scopes;
  const OpenSelectors &openSelectors;
};

struct Way {
  enum Kind {
    /// Any one of its inputs.
    Any,
    /// All of its inputs, which stand for the members of a scope.
    All,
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
  /// Of a `Sum` or a `Panes`.
  std::optional<SummedWindow> window;
  /// Of a `Record` for panels.
  std::optional<PartialAggregate> partial;
  /// Of a `Record` or a `Panes`.
  NewMetric metric;
  /// Of an `Any`, the text that it stands for.
  std::optional<Span> span;
  /// What it reads in a minute, and the series that it adds.
  double samples = 0, series = 0;
};

struct Ways {
  static Ways build(const Workload &workload, Options options,
                    const Rations &rations);

  std::vector<Way> nodes;
  /// The same nodes, priced, and with no roots yet.
  solver::Graph graph;
  /// An `All` for a scope without panes and one with them, which may be the
  /// same.
  struct Root {
    NodeId exact, observed;
  };
  std::vector<Root> roots;
  /// What the queries read in a minute as written.
  double writtenSamples = 0;
  std::vector<std::string> assumptions;
  /// Why a query with a long summed window cannot read panes.
  Reasons withoutPanes;
  /// Why something that a query could have read is not recorded.
  Reasons unrecorded;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_WAYS_H
