// What planning for Prometheus needs to know besides the queries, and how the
// IR holds it: in the deployment's `target`, and on each query.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_WORKLOAD_H
#define ASAP_PASSES_TARGET_PROMETHEUS_WORKLOAD_H

#include "passes/target/prometheus/OpenSelectors.h"
#include "passes/target/prometheus/Spans.h"

namespace asap::prometheus {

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
    /// If false, the query stays as written. Later rules may still read its
    /// metric.
    bool isEditable;
  };

  Kind kind;
  /// Goes into the hash in its recordings' names, to keep scopes apart.
  std::string identity;
  /// In the order in which they run.
  std::vector<Member> members;
};

/// The changes of results that the user has accepted.
struct Options {
  bool observedIncrements = false, rewritesDashboards = false;
};

struct Workload {
  std::vector<Scope> scopes;
  OpenSelectors openSelectors;
  Options options;

  /// Nothing unless `storeIn` has put one in the module.
  static std::optional<Workload> of(mlir::ModuleOp module);
  /// The module must have a deployment, and hold the scopes' queries.
  void storeIn(mlir::ModuleOp module) const;
};

/// An op as it stands in one query's text. Pass 2 merges equal ops, and so
/// loses their positions.
class Site {
public:
  Site() = default;
  /// Leaves the sites of its ops on `query`, which is as the frontend made it.
  static void record(pre::QueryOp query);
  /// The site of the query's result. Null if none was recorded.
  static Site of(pre::QueryOp query);

  explicit operator bool() const { return bool(parts); }
  /// Whether `value` is a tree of the same ops as the text. A user's rule may
  /// have replaced some, and then no text stands for them.
  bool matches(mlir::Value value) const;
  /// The text that the op can stand in for, as `Spans::of` gives it.
  std::optional<Span> span() const;
  /// The site of an operand. Null if this one is.
  Site input(size_t index) const;

private:
  explicit Site(mlir::Attribute attribute)
      : parts(llvm::dyn_cast_if_present<mlir::DictionaryAttr>(attribute)) {}

  mlir::DictionaryAttr parts;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_WORKLOAD_H
