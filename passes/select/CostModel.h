// Predicts the CPU, memory and disk that ops and stored data use. A `span` is a
// length of history in ms, and a name that ends in `Ns` gives CPU nanoseconds.

#ifndef ASAP_PASSES_SELECT_COSTMODEL_H
#define ASAP_PASSES_SELECT_COSTMODEL_H

#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/pre/Facts.h"
#include "passes/select/Context.h"
#include "passes/select/Estimates.h"
#include "passes/select/UnitCosts.h"
#include "passes/select/objective/Usage.h"

namespace asap {

struct PaneGroup;
class Target;
struct Tiling;

class CostModel {
public:
  /// `target` must outlive it.
  CostModel(mlir::ModuleOp module, const Target &target)
      : engine(target), facts(pre::Deployment::of(module)),
        units(UnitCosts::of(facts.calibration)), rows(module),
        accuracy(module) {}

  const Target &target() const { return engine; }
  const pre::Deployment &deployment() const { return facts; }
  const Estimates &estimates() const { return rows; }
  const GuaranteeAnalysis &guarantees() const { return accuracy; }

  /// The CPU time that `op` adds to one run of a query. `span` is how far back
  /// its reader reaches, if it builds panes.
  double runNs(mlir::Operation *op, const Context &context, int64_t span) const;
  Usage atQuery(double runNs, const Context &context) const;
  /// What `op` scans and holds while it runs.
  Usage footprint(mlir::Operation *op, const Context &context,
                  int64_t span) const;

  /// The usage of updating `op`'s panes as data arrives, and of holding the
  /// open ones.
  Usage upkeep(mlir::Operation *op, const Context &context) const;
  /// Building `span` of these panes once in each run of a batch.
  Usage batching(mlir::Value panes, const Context &context, int64_t span) const;
  /// The time to build `span` of `panes`, not counting their inputs.
  double buildNs(mlir::Value panes, int64_t span) const {
    return double(span) * paneBuildNs(panes.getDefiningOp());
  }
  /// The statements that put a table's panes in their store.
  Usage storing(mlir::Value panes, const Context &context) const;
  /// The time to write `group` to disk, or to read it.
  double diskNs(mlir::Value panes, const PaneGroup &group) const;

  /// Holding the last `span` of a scan's samples, or of some panes.
  Usage retaining(mlir::Value value, int64_t span) const;
  /// The same for panes on disk, with the work of writing them.
  Usage onDisk(mlir::Value panes, const Context &context, int64_t span) const;
  /// What one run of `reader` spends on sliding a window's state that is kept.
  double slidingNs(MaterializeOp kept, const Context &reader) const;
  /// Holding `value` at every step of `context`, or once if it is state.
  Usage keepingSteps(mlir::Value value, const Context &context) const;
  /// Building `span` of history once, spread over the horizon.
  Usage backfilling(PanesOp panes, const Context &context, int64_t span) const;

private:
  const EngineCosts &unitsFor(mlir::Operation *op) const;
  /// Whether a table's engine keeps such state itself, with no kernel.
  bool isBuiltIn(mlir::Value state) const;
  /// The overhead of accessing one state, without the kernel's own work.
  double stateNs(mlir::Value state, bool isStored = false) const;
  /// The costs of one state. A `length` overrides the time that a pane covers.
  StateCosts costsOf(mlir::Value state, double length = 0) const;
  /// To write or parse a kernel's state, which DuckDB holds as a blob.
  double codingNsPerByte(mlir::Value state) const;
  /// To hand one row of a table to the kernel of `state`, if it has one.
  double feedNs(mlir::Value state) const;
  /// To fetch one row and add it to `state`.
  double updateNs(mlir::Value state) const;
  /// To read the compressed samples of `range`, if it is a range selector.
  double decodingNs(mlir::Value range) const;
  double counterWindowNs(CounterWindowOp window) const;
  double aggregateNs(pre::AggregateOp aggregate) const;
  double evaluationNs(mlir::Operation *op, const Context &context) const;
  /// The time that `op` takes to build panes, per millisecond of data.
  double paneBuildNs(mlir::Operation *op) const;
  /// The time of one evaluation of a window_merge or a range_merge.
  double mergeNs(mlir::Operation *merge, const Tiling &tiling) const;
  double runsPerSecond(const Context &context) const;

  Usage retainingSamples(mlir::Value scan, int64_t span) const;
  double bytesOf(mlir::Value panes, const PaneGroup &group) const;
  /// The raw bytes read per millisecond of `panes`, and per evaluation of `op`.
  double scannedPerMs(mlir::Value panes) const;
  double scannedBy(mlir::Operation *op, const Context &context,
                   int64_t span) const;
  double heldBy(mlir::Operation *op, const Context &context) const;

  const Target &engine;
  pre::Deployment facts;
  UnitCosts units;
  Estimates rows;
  GuaranteeAnalysis accuracy;
};

} // namespace asap

#endif // ASAP_PASSES_SELECT_COSTMODEL_H
