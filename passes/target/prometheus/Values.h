// Facts about each value of a memo that decide whether it can be recorded. A
// value here is never a ChoiceOp's result.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_VALUES_H
#define ASAP_PASSES_TARGET_PROMETHEUS_VALUES_H

#include "passes/select/Estimates.h"
#include "passes/target/prometheus/Panes.h"

namespace asap::prometheus {

class Values {
public:
  Values(mlir::ModuleOp memo, const Estimates &estimates);

  struct Facts {
    /// Whether a rule can compute it, given inputs that it can compute.
    bool isPrintable = false;
    /// An instant vector whose series have no name for a recording to replace.
    bool isNameless = false;
    /// How many selectors are beneath it, counting repeats.
    size_t selectors = 0;
    /// The metrics beneath it.
    llvm::SmallVector<llvm::StringRef, 2> metrics;
    /// The other ways to get it that Pass 2 offers.
    llvm::SmallVector<mlir::Value, 2> candidates;
    /// How recorded panes give it, if a rule offers that.
    std::optional<SummedWindow> window;
  };

  const Facts &of(mlir::Value value) const { return facts.at(value); }
  double seriesOf(mlir::Value value) const { return estimates.of(value).count; }
  /// The samples that the op itself reads in one evaluation.
  double samplesOf(mlir::Value value) const;
  /// How often its inputs are evaluated for each evaluation of it.
  double stepsOf(mlir::Value value) const;
  mlir::SymbolTable &getSources() const { return sources; }

  /// Why not every long rate or increase beneath `root` can come from panes.
  /// Panes lag, so a query that took only some of its terms from them would
  /// subtract or divide counts of different times.
  std::optional<std::string> whyNoPanes(mlir::Value root) const;
  bool hasSummedWindow(mlir::Value root) const;
  /// Whether `value` can hold no native histogram: it is a count, or each
  /// metric beneath it is a counter or a declared gauge.
  bool hasOnlyFloats(mlir::Value value) const;

private:
  void addCandidate(mlir::Value root, mlir::Value candidate);

  const Estimates &estimates;
  mutable mlir::SymbolTable sources;
  llvm::DenseMap<mlir::Value, Facts> facts;
};

/// The op's operands, without the choices around them.
llvm::SmallVector<mlir::Value, 2> inputsOf(mlir::Value value);

/// The labels that the series of `value` can have: `by` them, or `without ()`.
pre::ReductionAttr labelsOf(mlir::Value value);

/// Whether any series of `value` could have a metric name.
bool mayHaveName(mlir::Value value);

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_VALUES_H
