// What a state summarizes: a definition, which says what is computed, and a
// selection, which says over which rows. It is derived, never declared.

#ifndef ASAP_DIALECTS_ASAP_COVERAGE_COVERAGE_H
#define ASAP_DIALECTS_ASAP_COVERAGE_COVERAGE_H

#include "dialects/asap/coverage/Lifting.h"

namespace asap {

struct Coverage {
  /// What computes the rows, down to `source`.
  llvm::SmallVector<Step, 2> steps;
  mlir::Operation *source;
  pre::ReductionAttr reduction;
  /// Without its filter, which is in the steps or the selection.
  UpdateAttr update;
  /// The conditions on `rows` that are not simple, wherever they were applied.
  pre::ExprAttr opaque;
  /// All of the above as one attribute, equal for equal computations even when
  /// their ops are distinct. The state's type adds the family.
  mlir::Attribute definition;

  /// The columns that the build reads, and that the selection tests.
  pre::SchemaType rows;
  Selection selection;

  /// Whether each state has one value of `column`, so that it can be sliced or
  /// rolled up on it.
  bool isGroupKey(pre::ColumnAttr column) const;
};

/// Caches by op, so it must not outlive the ops that it has seen.
class CoverageAnalysis {
public:
  /// `state` holds states or panes, and its ops have been verified.
  Coverage of(mlir::Value state);
  /// The coverage of a build that need not exist. If given, `instead` replaces
  /// the scan beneath `rows`.
  Coverage ofBuild(mlir::Value rows, pre::ReductionAttr reduction,
                   FamilyAttr family, UpdateAttr update,
                   pre::ScanOp instead = {});

private:
  Coverage derive(mlir::Operation *op);
  mlir::Attribute structureOf(mlir::Operation *op);

  llvm::DenseMap<mlir::Operation *, Coverage> coverages;
  /// Equal for ops that compute the same thing in the same way.
  llvm::DenseMap<mlir::Operation *, mlir::Attribute> structures;
};

/// Whether `outer` is proven to be the same computation as `inner`, over all of
/// its rows and perhaps more. Families are not compared.
bool contains(const Coverage &outer, const Coverage &inner);

bool coverSameRows(const Coverage &a, const Coverage &b);

/// The definition in words, such as `value per_entity of @latency`.
std::string describeDefinition(const Coverage &coverage);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_COVERAGE_COVERAGE_H
