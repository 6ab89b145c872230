// Some reads of a series' state are right only for ordinary values. Where no
// source promises those, the runtime checks at each read, and computes from the
// window's raw samples if the check fails. So the plan must keep them.

#ifndef ASAP_DIALECTS_ASAP_ACCURACY_READCHECKS_H
#define ASAP_DIALECTS_ASAP_ACCURACY_READCHECKS_H

#include "dialects/asap/accuracy/Guarantee.h"

namespace asap {

enum class ReadCheck {
  None,
  /// No value is so large that the order of additions decides an overflow.
  Magnitude,
  /// A series' values have one sign, as a quantile's relative error needs.
  Sign,
  /// A top-k's weights are all of the kind that its sketch can take.
  Weights
};

/// What is checked when `read`, an estimate or a finalize, runs in a deployment
/// that has raw data.
ReadCheck checkOf(mlir::Operation *read, const GuaranteeAnalysis &accuracy);

/// Whether a top-k that is read from `state` has `ReadCheck::Weights`.
bool checksWeights(mlir::Value state, const GuaranteeAnalysis &accuracy);

/// The window merges and the builds over range vectors whose rows are together
/// those of `state`. Empty if it has any other origin.
llvm::SmallVector<mlir::Operation *, 1> windowsBeneath(mlir::Value state);

/// Whether the groups of `state` are merged from finer ones.
bool isRolledUp(mlir::Value state);

/// Whether `op` is a quantile of each series' window, as written or estimated,
/// and the deployment has the raw samples that a failed check falls back on.
bool canCheckSign(mlir::Operation *op);

/// Whether an aggregate reads `estimate`. A sum's relative error needs all the
/// series to have the same sign, so if they differ, all are computed exactly.
bool feedsAggregate(mlir::Value estimate);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_ACCURACY_READCHECKS_H
