// The types of expressions and measures over relations. No cast is implied in
// the IR: these say what the engine's own coercion will give.

#ifndef ASAP_DIALECTS_PRE_SQLTYPES_H
#define ASAP_DIALECTS_PRE_SQLTYPES_H

#include "dialects/pre/Attributes.h"

namespace asap::pre {

inline constexpr unsigned maxDecimalDigits = 38;

struct SqlType {
  mlir::Type type;
  bool nullable;
};
/// The error completes a sentence whose subject is the op.
using Typed = tl::expected<SqlType, std::string>;

bool isInteger(mlir::Type type);
bool isNumeric(mlir::Type type);
/// The digits of an integer or a decimal, before and after the point.
std::pair<unsigned, unsigned> digitsOf(mlir::Type type);
/// The type in which values of both can be compared or mixed, or null.
mlir::Type commonType(mlir::Type a, mlir::Type b);

/// `row` is null where no column may be read. `reads` are the types of the
/// relations that `scalar(0)`, `exists(0)`... name.
Typed sqlTypeOf(ExprAttr expr, SchemaType row, mlir::TypeRange reads = {});
/// The same, if it is a condition.
Typed typeOfCondition(ExprAttr expr, SchemaType row,
                      mlir::TypeRange reads = {});
/// `inWindow` admits the window functions too.
Typed sqlTypeOf(MeasureAttr measure, SchemaType row, bool inWindow = false);
/// What the measure `name` gives over a column of type `element`. A statistic
/// that is no measure gives f64.
SqlType typeOfStatistic(llvm::StringRef name, mlir::Type element);

/// Whether `expr`, which may be null, calls `now()`.
bool readsClock(ExprAttr expr);

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_SQLTYPES_H
