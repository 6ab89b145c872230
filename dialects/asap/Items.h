// Checks on items: the keys that a sketch counts, such as `path` in a top-k.

#ifndef ASAP_DIALECTS_ASAP_ITEMS_H
#define ASAP_DIALECTS_ASAP_ITEMS_H

#include "dialects/asap/Ops.h"

namespace asap {

/// In a metric's `max_distinct`, stands for all of a series' labels together.
inline constexpr llvm::StringLiteral wholeSeries = "__series__";

/// Why `columns` cannot be an item, or nothing if they can. Equal values must
/// hash alike.
std::optional<std::string> whyNotItems(pre::SchemaType rows,
                                       llvm::ArrayRef<pre::ColumnAttr> columns);

/// Whether `family` can be grouped by `keys`. One that holds all groups in a
/// single state needs at least one key, and keys that can be items.
bool suitsGrouping(const Family &family, pre::SchemaType rows,
                   pre::ReductionAttr keys);

/// Whether `statistic` needs the bound for merged states even if the plan has
/// no merge. A SQL engine builds states in parts, which weakens a top-k.
inline bool isBuiltInParts(mlir::Value rows, StatisticAttr statistic) {
  return statistic.isTopK() && !pre::schemaOf(rows).isSeries();
}

/// The terms `column = constant` that make a SQL `count()` a frequency lookup.
/// They come from its filter or, if it has no filter and no keys, from its
/// scan.
llvm::SmallVector<pre::ExprAttr> lookupsOf(pre::AggregateOp count);
/// The column, if `term` is `column = constant`, and otherwise null.
pre::ColumnAttr lookedUpIn(pre::ExprAttr term);

/// Copies `rows`, a scan or a window on one, without `term` in the condition.
mlir::Value withoutTerm(mlir::OpBuilder &builder, mlir::Value rows,
                        pre::ExprAttr term);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_ITEMS_H
