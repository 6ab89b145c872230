// Declared tables and types as types of the `pre` dialect.

#ifndef ASAP_PASSES_FRONTEND_SQL_SCHEMA_H
#define ASAP_PASSES_FRONTEND_SQL_SCHEMA_H

#include "dialects/pre/Attributes.h"
#include "dialects/pre/NarrowColumns.h"

namespace asap::sql {

struct DataType;
struct Table;

/// The context must have the `pre` dialect loaded.
mlir::Type toType(mlir::MLIRContext *context, const DataType &type);

/// Columns are unqualified and keep their spelling. `time` names the time
/// column in any case; without it, that is the only timestamp column, if any.
pre::SchemaType toSchema(mlir::MLIRContext *context, const Table &table,
                         llvm::StringRef time = {});

using pre::narrowAttrName;
/// This one names the type of each opaque column: `{opaque = {body = "json"}}`.
inline constexpr llvm::StringLiteral opaqueAttrName = "opaque";
/// The "type" of a file's column that looks like numbers or dates, but is read
/// as text.
inline constexpr llvm::StringLiteral unparsedType = "unparsed";
/// Gives `source` each of those attributes for which `table` has a column.
void noteColumnTypes(mlir::Operation *source, const Table &table);

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_SCHEMA_H
