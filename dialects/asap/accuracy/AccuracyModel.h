// The errors that a deployment has measured on its own data. They admit a
// family whose bound is only `measured`, and overrule a bound that they
// contradict.

#ifndef ASAP_DIALECTS_ASAP_ACCURACY_ACCURACYMODEL_H
#define ASAP_DIALECTS_ASAP_ACCURACY_ACCURACYMODEL_H

#include "dialects/asap/Ops.h"

namespace asap {

/// On `pre.deployment`, an array of dictionaries, each with a `family`
/// (`#asap.family<...>`), a `statistic` (its name) and a `bound`
/// (`#pre.accuracy<...>`).
inline constexpr llvm::StringLiteral accuracyModelAttrName =
    "asap.accuracy_model";

struct Measurement {
  FamilyAttr family;
  mlir::StringAttr statistic;
  pre::AccuracyAttr bound;

  mlir::DictionaryAttr toAttribute() const;
};

class AccuracyModel {
public:
  /// Skips the entries that `verify` would reject.
  explicit AccuracyModel(mlir::ModuleOp module);
  static mlir::LogicalResult verify(mlir::ModuleOp module);

  /// Adjusts `claimed`, the family's own bound at `failure`, to the
  /// measurements.
  ErrorBound correct(ErrorBound claimed, FamilyAttr family,
                     llvm::StringRef statistic, double failure) const;

  /// The sizes of `family` that were measured to be within `budget`, if that
  /// accepts measured evidence.
  llvm::SmallVector<FamilyAttr> sizesWithin(const Family &family,
                                            llvm::StringRef statistic,
                                            pre::AccuracyAttr budget) const;

private:
  llvm::SmallVector<Measurement> measurements;
};

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_ACCURACY_ACCURACYMODEL_H
