// Names, texts and types as DuckDB reads them.

#ifndef ASAP_TOOLS_RUNTIME_TABLES_QUOTE_H
#define ASAP_TOOLS_RUNTIME_TABLES_QUOTE_H

#include "dialects/support/Number.h"
#include "passes/target/sql/Emitter.h"

namespace asap::tables {

inline std::string quoteName(llvm::StringRef name) {
  return sql::duckDBProfile().quoteName(name);
}
inline std::string quoteText(llvm::StringRef text) {
  return sql::duckDBProfile().quoteText(text);
}
inline std::string quoteNumber(double value) {
  return "CAST('" + formatNumber(value) + "' AS DOUBLE)";
}
/// DuckDB has every type of column.
inline std::string typeName(mlir::Type type) {
  return sql::emitType(type, sql::duckDBProfile()).value_or("");
}

} // namespace asap::tables

#endif // ASAP_TOOLS_RUNTIME_TABLES_QUOTE_H
