// The engine that a workload is planned for. The planner learns all that it
// knows of an engine here. Each kind has a folder beside this file, with its
// capabilities, its costs and what it emits.

#ifndef ASAP_PASSES_TARGET_TARGET_H
#define ASAP_PASSES_TARGET_TARGET_H

#include "passes/select/Fallback.h"
#include "passes/select/SearchSpace.h"

namespace asap {

class RuleSet;

/// The planner calls `offerCandidates`, `restrict`, `buildSpace`, `tighten` and
/// `extract`, in that order. One object serves one selection.
class Target {
public:
  /// The target that the module's deployment states, or the embedded one.
  static std::unique_ptr<Target> of(mlir::ModuleOp module);
  virtual ~Target() = default;

  // Capabilities

  /// Turns a lowered workload into a memo. By default every stage runs.
  virtual mlir::LogicalResult offerCandidates(mlir::ModuleOp lowered,
                                              const RuleSet &rules) const;
  /// Takes out of the memo what the engine cannot run.
  virtual mlir::LogicalResult restrict(mlir::ModuleOp) const {
    return mlir::success();
  }
  /// Why the engine cannot run an op that `restrict` has left in the memo. An
  /// explanation lists such a candidate as refused.
  virtual std::optional<std::string> whyRefused(mlir::Operation *) const {
    return std::nullopt;
  }
  /// The same, for an engine where that depends on the op's readers.
  virtual std::optional<std::string> whyRefusedIn(mlir::Operation *op,
                                                  const Context &) const {
    return whyRefused(op);
  }
  /// Whether a window may be read at any time, and so keeps its raw samples.
  virtual bool answersAtAnyTime() const { return false; }
  /// The condition of the samples that are stored for a scan with this one. The
  /// memo must have a scan with it.
  virtual pre::ExprAttr storedCondition(pre::ExprAttr condition) const {
    return condition;
  }
  /// Whether a repeated query runs at its stated times, to the millisecond.
  virtual bool keepsSchedule(pre::QueryOp) const { return true; }

  // Costs

  /// Whether a table's state of `family` is plain columns, with no sketch.
  virtual bool isBuiltIn(FamilyAttr family) const {
    return family.getFamily().isExact();
  }
  /// Whether any other state of a table is a blob that the family's plugin
  /// updates, and not a sketch of the engine's own.
  virtual bool callsPlugins() const { return false; }
  /// The CPU time that the result of an `asap.upstream` adds to one run.
  virtual double askingNs(mlir::Value /*asked*/, const Context &,
                          const CostModel &) const {
    return 0;
  }
  /// The work of fetching the last `span` of a scan's samples and keeping up
  /// with new ones, where they do not arrive by themselves.
  virtual Usage following(mlir::Value /*scan*/, int64_t /*span*/,
                          const CostModel &) const {
    return {};
  }

  // Selection

  /// The plans to choose among, priced. By default, those of the memo's ops.
  virtual mlir::FailureOr<SearchSpace>
  buildSpace(mlir::ModuleOp memo, const CostModel &costs,
             SearchSpace::Contents contents);
  /// If the plan `picked` breaks a limit that the space cannot express, makes
  /// the next space smaller and returns true. Selection then starts again.
  virtual bool tighten(const std::vector<solver::NodeId> & /*picked*/) {
    return false;
  }
  /// Puts the plan in place of the memo. By default this is `extractPlan`.
  virtual QueryFaults extract(const SearchSpace &space,
                              const std::vector<solver::NodeId> &picked,
                              const CostModel &costs, mlir::ModuleOp memo);
};

} // namespace asap

#endif // ASAP_PASSES_TARGET_TARGET_H
