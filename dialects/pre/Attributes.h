// The attributes and types of the `pre` dialect. `Attributes.td` and `Types.td`
// describe them.

#ifndef ASAP_DIALECTS_PRE_ATTRIBUTES_H
#define ASAP_DIALECTS_PRE_ATTRIBUTES_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "plugins/host/Family.h"

#include "dialects/pre/Dialect.h.inc"
#include "dialects/pre/Enums.h.inc"

namespace asap::pre {

/// The payload and operands that each kind of expression has.
enum class ExprKind {
  Column,  ///< A ColumnAttr.
  Literal, ///< A FloatAttr, IntegerAttr, StringAttr, BoolAttr, or UnitAttr for
           ///< NULL.
  Scalar,  ///< An index into the operator's `scalars`.
  Negate,  ///< One operand.
  Binary,  ///< An arithmetic or comparison operator; two operands.
  Not,     ///< One operand.
  And,     ///< Two or more operands.
  Or,      ///< Two or more operands.
  In,      ///< The tested operand, then two or more constants.
  Matches, ///< A pattern; one operand.
  Call,    ///< A function's name; its arguments.
  Cast,    ///< A TypeAttr; one operand.
  TryCast, ///< The same, giving NULL where `Cast` fails.
  Exists,  ///< An index, as for `Scalar`.
  InSubquery, ///< An index; the tested operand.
};

inline bool includesStart(WindowEnds ends) {
  return ends == WindowEnds::Closed || ends == WindowEnds::LeftClosed ||
         ends == WindowEnds::Since;
}
inline bool includesEnd(WindowEnds ends) {
  return ends == WindowEnds::RightClosed || ends == WindowEnds::Closed;
}
inline bool isEndless(WindowEnds ends) { return ends >= WindowEnds::Since; }

inline bool isComparison(BinaryOperator op) {
  return op >= BinaryOperator::Eq && op <= BinaryOperator::Ge;
}
inline bool isTrim(BinaryOperator op) {
  return op == BinaryOperator::TrimUpper || op == BinaryOperator::TrimLower;
}
inline bool isSetOperator(BinaryOperator op) {
  return op >= BinaryOperator::And;
}

class ColumnAttr;
/// In canonical order, without repeats.
llvm::SmallVector<ColumnAttr, 6>
sortedColumns(llvm::ArrayRef<ColumnAttr> columns);

} // namespace asap::pre

#define GET_ATTRDEF_CLASSES
#include "dialects/pre/Attributes.h.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/pre/Types.h.inc"

#endif // ASAP_DIALECTS_PRE_ATTRIBUTES_H
