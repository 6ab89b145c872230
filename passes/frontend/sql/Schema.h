// Declared tables and types as types of the `pre` dialect.

#ifndef ASAP_PASSES_FRONTEND_SQL_SCHEMA_H
#define ASAP_PASSES_FRONTEND_SQL_SCHEMA_H

#include "dialects/pre/Attributes.h"

namespace asap::sql {

struct DataType;
struct Table;

/// The context must have the `pre` dialect loaded.
mlir::Type toType(mlir::MLIRContext *context, const DataType &type);

/// Columns are unqualified and keep their spelling. `time` names the time
/// column in any case; without it, that is the only timestamp column, if any.
pre::SchemaType toSchema(mlir::MLIRContext *context, const Table &table,
                         llvm::StringRef time = {});

/// A schema has i64 or i128 for every integer. This attribute of a `pre.source`
/// names the type of each column that holds less: `{narrow = {v = "tinyint"}}`.
inline constexpr llvm::StringLiteral narrowAttrName = "narrow";
/// This one names the type of each opaque column: `{opaque = {body = "json"}}`.
inline constexpr llvm::StringLiteral opaqueAttrName = "opaque";
/// The "type" of a file's column that looks like numbers or dates, but is read
/// as text.
inline constexpr llvm::StringLiteral unparsedType = "unparsed";
/// Gives `source` each of those attributes for which `table` has a column.
void noteColumnTypes(mlir::Operation *source, const Table &table);

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_SCHEMA_H
