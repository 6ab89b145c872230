// What the operators of both dialects share: inference, and checks of inputs.

#ifndef ASAP_DIALECTS_PRE_OPSUPPORT_H
#define ASAP_DIALECTS_PRE_OPSUPPORT_H

#include "dialects/pre/Attributes.h"
#include "mlir/IR/OpDefinition.h"

namespace asap::pre {

inline SchemaType schemaOf(mlir::Value value) {
  return llvm::cast<SchemaType>(value.getType());
}

inline bool isRelation(mlir::Value value) {
  return schemaOf(value).isRelation();
}

/// The schema of the groups that `reduction` makes of `input`: an instant
/// vector, or a relation of only the keys.
SchemaType reduceSchema(SchemaType input, ReductionAttr reduction);

mlir::LogicalResult expectKind(mlir::Operation *op, mlir::ValueRange inputs,
                               llvm::ArrayRef<ResultKind> kinds);
/// Fails unless `reduction` combines series by their labels.
mlir::LogicalResult expectGrouping(mlir::Operation *op,
                                   ReductionAttr reduction);
/// Fails unless `reduction` is `per_entity` over a range vector, a grouping of
/// an instant vector, or `by` columns of a relation.
mlir::LogicalResult expectReducible(mlir::Operation *op, mlir::Value input,
                                    ReductionAttr reduction);

/// Fails unless the relation `input` has each of `columns`.
mlir::LogicalResult expectColumns(mlir::Operation *op, SchemaType input,
                                  llvm::ArrayRef<ColumnAttr> columns);

mlir::LogicalResult verifyReadsEarlierOps(mlir::Operation *op);

/// The result type of an `Op`, or `none` if it is too malformed to have one.
template <typename Op>
mlir::Type inferSchema(mlir::MLIRContext *context, mlir::ValueRange operands,
                       mlir::DictionaryAttr attributes,
                       mlir::OpaqueProperties properties) {
  mlir::Type none = mlir::NoneType::get(context);
  size_t needed = 1;
  if constexpr (std::is_base_of_v<mlir::OpTrait::ZeroOperands<Op>, Op> ||
                std::is_base_of_v<mlir::OpTrait::VariadicOperands<Op>, Op>)
    needed = 0;
  else if constexpr (Op::template hasTrait<mlir::OpTrait::NOperands<2>::Impl>())
    needed = 2;
  if (operands.size() < needed ||
      !llvm::all_of(operands.getTypes(), llvm::IsaPred<SchemaType>))
    return none;

  typename Op::Properties storage;
  if constexpr (!std::is_same_v<typename Op::Properties,
                                mlir::EmptyProperties>) {
    mlir::Location unknown = mlir::UnknownLoc::get(context);
    // PDL passes no properties, and leaves every attribute in the dictionary.
    if (properties)
      storage = *properties.as<typename Op::Properties *>();
    else if (mlir::failed(Op::setPropertiesFromAttr(
                 storage, attributes,
                 [&] { return mlir::emitError(unknown); })) ||
             mlir::failed(typename Op::Adaptor(operands, attributes, storage)
                              .verify(unknown)))
      return none;
  }
  return Op::deriveSchema(context,
                          typename Op::Adaptor(operands, attributes, storage));
}

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_OPSUPPORT_H
