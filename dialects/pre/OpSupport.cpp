#include "dialects/pre/OpSupport.h"

#include "dialects/pre/Ops.h"
#include "dialects/pre/Syntax.h"

using namespace mlir;

namespace asap::pre {

SchemaType reduceSchema(SchemaType input, ReductionAttr reduction) {
  MLIRContext *context = input.getContext();
  if (input.isRelation()) {
    SmallVector<FieldAttr> fields;
    for (ColumnAttr key : reduction.getKeys())
      if (FieldAttr field = input.getField(key))
        fields.push_back(field);
    return SchemaType::getRelation(
        context, fields, {},
        ArrayAttr::get(context, SmallVector<Attribute>(reduction.getKeys())));
  }
  if (reduction.getKind() == ReductionKind::By)
    return SchemaType::getClosedSeries(context, reduction.getKeys());
  if (!input.getClosed())
    return SchemaType::getOpenSeries(context, ResultKind::Instant);
  SmallVector<ColumnAttr> labels = input.getLabels();
  llvm::erase_if(labels, [&](ColumnAttr label) {
    return llvm::is_contained(reduction.getKeys(), label);
  });
  return SchemaType::getClosedSeries(context, labels);
}

LogicalResult expectKind(Operation *op, ValueRange inputs,
                         ArrayRef<ResultKind> kinds) {
  for (Value input : inputs) {
    ResultKind found = schemaOf(input).getKind();
    if (llvm::is_contained(kinds, found))
      continue;
    InFlightDiagnostic error = op->emitOpError("needs an input of kind ");
    llvm::interleave(
        kinds, [&](ResultKind kind) { error << stringifyEnum(kind); },
        [&] { error << " or "; });
    return error << ", found " << stringifyEnum(found);
  }
  return success();
}

LogicalResult expectGrouping(Operation *op, ReductionAttr reduction) {
  if (reduction.getKind() == ReductionKind::PerEntity)
    return op->emitOpError("needs 'by' or 'without', found 'per_entity'");
  for (ColumnAttr key : reduction.getKeys())
    if (!key.isLabel())
      return op->emitOpError("can group only by labels, found '")
             << toString(key) << "'";
  return success();
}

LogicalResult expectReducible(Operation *op, Value input,
                              ReductionAttr reduction) {
  if (isRelation(input)) {
    if (reduction.getKind() != ReductionKind::By)
      return op->emitOpError("can group a relation only with 'by'");
    return expectColumns(op, schemaOf(input), reduction.getKeys());
  }
  if (reduction.getKind() == ReductionKind::PerEntity)
    return expectKind(op, input, ResultKind::Range);
  return failure(failed(expectKind(op, input, ResultKind::Instant)) ||
                 failed(expectGrouping(op, reduction)));
}

LogicalResult expectColumns(Operation *op, SchemaType input,
                            ArrayRef<ColumnAttr> columns) {
  for (ColumnAttr column : columns)
    if (!input.getField(column))
      return op->emitOpError("reads '")
             << toString(column) << "', which its input does not have";
  return success();
}

/// A verifier may read a source or the deployment, wherever that stands. So the
/// first op that could has the later ones verified ahead of their turn.
static LogicalResult verifyLaterFacts(Operation *op) {
  for (Operation *before = op; (before = before->getPrevNode());)
    if (before->hasTrait<trait::ReadsEarlierOps>())
      return success();
  for (Operation *later = op; (later = later->getNextNode());)
    if (isa<SourceOp, DeploymentOp>(later) &&
        failed(later->getName().verifyInvariants(later)))
      return failure();
  return success();
}

LogicalResult verifyReadsEarlierOps(Operation *op) {
  // Rules append their ops, and comparing places would number the whole block.
  auto isEarlier = [&](Operation *producer) {
    return op->getNextNode() ? producer->isBeforeInBlock(op) : producer != op;
  };
  for (Value operand : op->getOperands()) {
    Operation *producer = operand.getDefiningOp();
    if (!producer || producer->getBlock() != op->getBlock() ||
        !isEarlier(producer))
      return op->emitOpError("can read only ops that come before it");
    if (!producer->hasTrait<trait::ReadsEarlierOps>())
      return op->emitOpError("can read only pre and asap ops, found ")
             << producer->getName();
  }
  if (failed(verifyLaterFacts(op)))
    return failure();
  // The generic form can give any result type. MLIR checks it only after the
  // op's own verifier, which relies on it.
  return isa<InferTypeOpInterface>(op)
             ? mlir::detail::verifyInferredResultTypes(op)
             : success();
}

} // namespace asap::pre
