// The schemas and checks, over relations, of operators that also take series.

#ifndef ASAP_DIALECTS_PRE_RELATIONS_H
#define ASAP_DIALECTS_PRE_RELATIONS_H

#include "dialects/pre/Ops.h"
#include "dialects/pre/SqlTypes.h"

namespace asap::pre {

SchemaType aggregateRelation(SchemaType input, ReductionAttr reduction,
                             mlir::ArrayAttr measures);
SchemaType projectRelation(SchemaType input, mlir::ArrayAttr columns,
                           mlir::ArrayAttr exprs, mlir::ValueRange reads);
/// The rows of all of `inputs`, lined up by position. `key` may be null.
SchemaType stackRelations(mlir::ValueRange inputs, mlir::ArrayAttr key);

mlir::LogicalResult verifyOverRelation(ScanOp op);
mlir::LogicalResult verifyOverRelation(TimeRangeOp op);
mlir::LogicalResult verifyOverRelation(AggregateOp op);
mlir::LogicalResult verifyOverRelation(FilterOp op);
mlir::LogicalResult verifyOverRelation(ProjectOp op);
mlir::LogicalResult verifyOverRelation(SortOp op);
mlir::LogicalResult verifyOverRelation(ConcatOp op);

/// A field of `type`. If `type` is an error, which the verifier reports, the
/// field has the type `null`.
FieldAttr fieldOf(ColumnAttr column, const Typed &type);
/// The columns in an array of columns or of sort keys, which may be null.
llvm::SmallVector<ColumnAttr> columnsIn(mlir::ArrayAttr array);

mlir::LogicalResult expectTyped(mlir::Operation *op, const Typed &type);
mlir::LogicalResult expectDistinct(mlir::Operation *op,
                                   llvm::ArrayRef<ColumnAttr> columns);
/// Fails unless the operands are relations whose columns line up.
mlir::LogicalResult expectStackable(mlir::Operation *op);

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_RELATIONS_H
