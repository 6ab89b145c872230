// Builds scalar expressions in canonical form, so that equal ones are the same
// attribute, and checks their types.

#ifndef ASAP_DIALECTS_PRE_EXPR_H
#define ASAP_DIALECTS_PRE_EXPR_H

#include "dialects/pre/Attributes.h"

namespace asap::pre {

/// Bounds the recursion over an expression that is read from text.
inline constexpr unsigned maxExprDepth = 1200;

ExprAttr makeColumn(ColumnAttr column);
/// Every NaN is the same literal.
ExprAttr makeNumber(mlir::MLIRContext *context, double value);
/// INT64_MIN becomes a cast of its text, because `-9223372036854775808` would
/// be parsed as the negation of a number that overflows.
ExprAttr makeInteger(mlir::MLIRContext *context, int64_t value);
ExprAttr makeNull(mlir::MLIRContext *context);
ExprAttr makeText(mlir::MLIRContext *context, llvm::StringRef text);
ExprAttr makeBool(mlir::MLIRContext *context, bool value);
ExprAttr makeScalar(mlir::MLIRContext *context, unsigned index);
ExprAttr makeExists(mlir::MLIRContext *context, unsigned index);
ExprAttr makeInSubquery(ExprAttr tested, unsigned index);
ExprAttr makeCast(ExprAttr operand, mlir::Type type,
                  bool nullOnFailure = false);
ExprAttr makeNegate(ExprAttr operand);
/// Arithmetic or a comparison. A compared constant moves to the right.
ExprAttr makeBinary(BinaryOperator op, ExprAttr lhs, ExprAttr rhs);
ExprAttr makeNot(ExprAttr operand);
/// Flattens, sorts and deduplicates. Gives a lone term itself, and null for no
/// terms.
ExprAttr makeAnd(llvm::ArrayRef<ExprAttr> terms);
ExprAttr makeOr(llvm::ArrayRef<ExprAttr> terms);
/// `values` are one or more constants. A single value gives `tested = value`.
ExprAttr makeIn(ExprAttr tested, llvm::ArrayRef<ExprAttr> values);
ExprAttr makeMatches(ExprAttr tested, llvm::StringRef pattern);
ExprAttr makeCall(mlir::MLIRContext *context, llvm::StringRef function,
                  llvm::ArrayRef<ExprAttr> arguments = {});

/// The comparison that gives the same result with its operands swapped.
BinaryOperator mirror(BinaryOperator op);

/// Whether `term` is `a = b` or `is_not_distinct(a, b)`.
bool isEquality(ExprAttr term);

/// The terms of a conjunction; none for null.
llvm::SmallVector<ExprAttr> conjunctsOf(ExprAttr condition);

/// Whether `expr` or any part of it satisfies `test`.
bool anyPart(ExprAttr expr, llvm::function_ref<bool(ExprAttr)> test);

/// `expr` rebuilt in canonical form, with each part for which `replace` gives
/// an expression replaced by it. Outer parts are asked first.
ExprAttr replaceParts(ExprAttr expr,
                      llvm::function_ref<ExprAttr(ExprAttr)> replace);

/// What an expression over series may read. `SqlTypes.h` is for relations.
struct ExprScope {
  /// Null where it may read no column.
  SchemaType row;
  unsigned scalars = 0;
  /// Only labels, and nothing that changes with time.
  bool labelsOnly = false;
};

using ErrorFn = llvm::function_ref<mlir::InFlightDiagnostic()>;

/// The type of `expr`, as a letter of `catalog::Function::parameters`.
mlir::FailureOr<char> typeOf(ExprAttr expr, const ExprScope &scope,
                             ErrorFn emitError);
mlir::LogicalResult expectType(ExprAttr expr, char type, const ExprScope &scope,
                               ErrorFn emitError);

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_EXPR_H
