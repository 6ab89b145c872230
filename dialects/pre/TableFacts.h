// What a table's facts and types say of its size and of its columns.

#ifndef ASAP_DIALECTS_PRE_TABLEFACTS_H
#define ASAP_DIALECTS_PRE_TABLEFACTS_H

#include "dialects/pre/Definitions.h"

namespace asap::pre {

/// The source that a scan of a table reads.
SourceOp tableOf(ScanOp scan);

/// The rows that `table` states, or that its rate gives in a day.
std::optional<double> statedRows(SourceOp table);

/// How many different values a column has, if a fact, its type or a key tells.
std::optional<double> statedValues(SourceOp table, ColumnAttr column);

/// The same for a column of any relation that is a copy of a table's.
std::optional<double> statedValues(mlir::Value rows, ColumnAttr column);

/// The most values that `column` of `rows` can have, and so a column that is
/// joined to it: its own stated values, or else its table's rows.
std::optional<double> joinableValues(mlir::Value rows, ColumnAttr column);

/// The first column that `expr` reads whose number of values no fact tells, or
/// null if there is none. A condition, a date and a bucket of time have few.
ColumnAttr findUncounted(mlir::Value rows, ExprAttr expr);

/// Whether a double keeps all the digits of `expr`, an exact number: its type
/// has at most 15, or it is a column with a narrow type or a promised range.
bool fitsDouble(mlir::Value rows, ExprAttr expr);

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_TABLEFACTS_H
