// How accurate a value is, and whether that is within a budget.

#ifndef ASAP_DIALECTS_ASAP_ACCURACY_GUARANTEE_H
#define ASAP_DIALECTS_ASAP_ACCURACY_GUARANTEE_H

#include "dialects/asap/accuracy/AccuracyModel.h"
#include "dialects/asap/accuracy/Composition.h"

namespace asap {

class GuaranteeAnalysis {
public:
  explicit GuaranteeAnalysis(mlir::ModuleOp module)
      : sources(module), model(module) {}

  /// The sources' promises about `column` of `rows`. If `rows` holds state,
  /// about the rows that went into it.
  Promises promisesOf(mlir::Value rows, pre::ColumnAttr column = {}) const;
  /// The promises that hold for a build over `rows` with `keys` and `update`.
  Promises promisesOf(mlir::Value rows, pre::ReductionAttr keys,
                      UpdateAttr update) const;

  /// What a family must know to bound `statistic`. `state` is either a state,
  /// or rows whose `column` is yet to be summarized.
  Question ask(mlir::Value state, StatisticAttr statistic,
               pre::ColumnAttr column = {}) const;
  /// The same, for a build over `rows` with `keys` and `update`.
  Question ask(mlir::Value rows, StatisticAttr statistic,
               pre::ReductionAttr keys, UpdateAttr update) const;

  /// Whether its bound rests on a `max_distinct` promise, which a runtime must
  /// then check.
  bool needsMaxDistinct(SummaryEstimateOp estimate) const;

  /// The source's column that `column` of `rows` is a copy of. The source is
  /// null if there is none.
  struct Origin {
    pre::SourceOp source;
    llvm::StringRef column;
  };
  Origin originOf(mlir::Value rows, pre::ColumnAttr column) const;

  /// The least error of `value` that fails with probability at most `failure`.
  ErrorBound boundOf(mlir::Value value, double failure) const;

  /// A column of an estimate, or of an aggregate that may become one.
  struct Estimated {
    llvm::StringRef statistic;
    pre::ColumnAttr read, written;
    ErrorMetric metric = ErrorMetric::Exact;
    double error = 0;
  };
  /// The error that `op` itself adds by estimating `columns`.
  Uncertainty estimating(mlir::Operation *op,
                         llvm::ArrayRef<Estimated> columns) const;

  /// The sizes at which `family` is worth offering for `question`: the smallest
  /// that `budget` needs, and any that the accuracy model shows to be enough.
  tl::expected<llvm::SmallVector<FamilyAttr>, std::string>
  sizesFor(const Family &family, const Question &question,
           pre::AccuracyAttr budget) const;

  /// Whether `value` is within `budget`, and if not, why not.
  struct Verdict {
    enum { Meets, Unknown, Misses } outcome;
    std::string reason;
  };
  Verdict judge(mlir::Value value, pre::AccuracyAttr budget) const;

  /// The guarantee of a `value` that meets `budget`.
  pre::AccuracyAttr guaranteeOf(mlir::Value value,
                                pre::AccuracyAttr budget) const;

  /// One line of text for each estimate that contributes to guaranteeOf().
  llvm::SmallVector<std::string> provenanceOf(mlir::Value value,
                                              pre::AccuracyAttr budget) const;

private:
  struct Derivation {
    Uncertainty uncertainty;
    llvm::MapVector<SummaryEstimateOp, ErrorBound> estimates;
    double failure = 0;
    Evidence evidence = Evidence::Proven;
  };
  Derivation derive(mlir::Value value, pre::AccuracyAttr budget) const;
  ErrorBound ownBound(SummaryEstimateOp estimate, double failure) const;

  double mostValues(mlir::Value rows, pre::ColumnAttr column) const;
  /// The most distinct tuples of `columns` or, if `isComplement`, of all other
  /// labels.
  double mostTuples(mlir::Value rows, llvm::ArrayRef<pre::ColumnAttr> columns,
                    bool isComplement) const;

  mlir::SymbolTable sources;
  AccuracyModel model;
};

/// The op that computes `result`, beneath those that only store it, pick and
/// rename its columns, or order the rows of a top-k.
mlir::Operation *answerOf(mlir::Value result);

/// Whether `result` is an estimated top-k. Its guarantee bounds the error of
/// each score, and no item that is left out beats a returned one by twice that.
bool isEstimatedTopK(mlir::Value result);

/// A target that states no metric is relative to the true value.
inline ErrorMetric metricOf(pre::AccuracyAttr target) {
  return target.getMetric().value_or(ErrorMetric::Relative);
}

/// Why the error that `family` bounds cannot serve `budget`, if it cannot.
std::optional<std::string> refuseMetric(const Family &family,
                                        llvm::StringRef statistic,
                                        pre::AccuracyAttr budget);

/// Whether any op that can feed `value`, itself included, passes `test`.
bool anyUpstream(mlir::Value value,
                 llvm::function_ref<bool(mlir::Operation *)> test);

/// Whether no estimate can feed `value`.
bool isExact(mlir::Value value);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_ACCURACY_GUARANTEE_H
