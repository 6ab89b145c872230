// Traces the columns of a relation back to the expressions and tables that they
// come from.

#ifndef ASAP_DIALECTS_PRE_DEFINITIONS_H
#define ASAP_DIALECTS_PRE_DEFINITIONS_H

#include "dialects/pre/Ops.h"

namespace asap::pre {

/// The columns that `expr`, which may be null, reads. Each is listed once.
llvm::SmallVector<ColumnAttr> columnsReadBy(ExprAttr expr);

/// An expression over the columns of `rows`.
struct Definition {
  mlir::Value rows;
  ExprAttr expr;
};

/// What `column` of `rows` is, in terms of one input of their op. Nothing for a
/// column that the op itself makes from many rows, or reads from a table.
std::optional<Definition> definitionOf(mlir::Value rows, ColumnAttr column);

/// `expr`, which reads the output of `project`, over the projection's input.
/// Null if it would be very large, as repeated inlining can double its size.
ExprAttr inlineProjection(ExprAttr expr, ProjectOp project);

struct TableColumn {
  ScanOp scan;
  ColumnAttr column;

  explicit operator bool() const { return scan != nullptr; }
};

/// The table's column that `column` of `rows` is a copy of, if there is one.
TableColumn tableColumnOf(mlir::Value rows, ColumnAttr column);

/// The scan of a table that `rows` is, or is a window on. Otherwise null.
ScanOp tableScanOf(mlir::Value rows);

/// The bounds on the time column that a relation's window stands for.
ExprAttr boundsOf(TimeRangeOp window);
ExprAttr boundsOf(ColumnAttr time, int64_t length, int64_t offset,
                  WindowEnds ends);

/// The qualifier of a column `case(p, x, null)` that stands for a measure's
/// argument x and its filter p.
inline constexpr llvm::StringLiteral filteredQualifier = "asap.filtered";

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_DEFINITIONS_H
