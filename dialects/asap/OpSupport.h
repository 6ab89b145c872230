// The schemas and checks that the ops on state share.

#ifndef ASAP_DIALECTS_ASAP_OPSUPPORT_H
#define ASAP_DIALECTS_ASAP_OPSUPPORT_H

#include "dialects/asap/Ops.h"
#include "dialects/pre/Estimator.h"

namespace asap {

/// The schema with the keys of `groups`, and a last column of type `state`.
pre::SchemaType statesOf(pre::SchemaType groups, mlir::Type state);
/// The type of the weights that `update` takes from `rows`.
mlir::Type elementOf(mlir::Value rows, UpdateAttr update);

/// Fails unless `input` holds plain states: not values, panes or a population.
mlir::LogicalResult expectState(mlir::Operation *op, mlir::Value input);
mlir::LogicalResult expectMergeable(mlir::Operation *op, FamilyAttr family);
mlir::LogicalResult expectTumbling(mlir::Operation *op, mlir::Value input);
/// The extra checks on panes that have a `length`.
mlir::LogicalResult verifySliding(PanesOp op);
/// Checks that a window suits the form of its levels, which must be panes.
mlir::LogicalResult verifyWindowForm(WindowMergeOp op);
/// Fails unless `rows` has `column`. A series counts as having every label.
mlir::LogicalResult expectColumn(mlir::Operation *op, pre::SchemaType rows,
                                 pre::ColumnAttr column);
/// Fails unless `value` is a constant that can be compared with `column`.
mlir::LogicalResult expectValueOf(mlir::Operation *op, pre::SchemaType rows,
                                  pre::ColumnAttr column, pre::ExprAttr value);

/// Checks `update` against the family and against `op`'s first operand.
mlir::LogicalResult verifyUpdate(mlir::Operation *op, FamilyAttr family,
                                 pre::ReductionAttr reduction,
                                 UpdateAttr update);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_OPSUPPORT_H
