// A table's columns and keys, from `CREATE TABLE` or from a bare column list.

#ifndef ASAP_PASSES_FRONTEND_SQL_TABLE_H
#define ASAP_PASSES_FRONTEND_SQL_TABLE_H

#include "passes/frontend/sql/NarrowIntegers.h"
#include "passes/frontend/sql/Parser.h"

namespace asap::sql {

struct DataType {
  enum class Kind {
    Boolean,
    Integer,
    HugeInteger,
    Float,
    Double,
    Decimal,
    Text,
    Uuid,
    Date,
    Timestamp,
    Interval
  };

  Kind kind;
  /// Set only for a decimal.
  unsigned precision = 0, scale = 0;
  /// How many times it is wrapped in a list.
  unsigned dimensions = 0;
  /// Set for an integer type narrower than `kind`, such as TINYINT.
  const NarrowInteger *narrow = nullptr;
  /// Set for text that stands for values of another type, which it names, such
  /// as "json". See OpaqueColumns.h.
  llvm::StringRef opaque;
};

/// The type that DuckDB means by `name`.
Result<DataType> readType(const Tree &tree, const PgQuery__TypeName &name);

/// The parts of a table's name as they are spelled, its schema's first.
llvm::SmallVector<llvm::StringRef> pathOf(const Tree &tree,
                                          const PgQuery__RangeVar &table);
/// Gives `events` for `prod.events`.
llvm::StringRef withoutSchema(llvm::StringRef name);
/// Whether the names are alike in any case, but for leading parts that one of
/// them leaves out. `events` may be `prod.events`, and `staging.events` is not.
bool mayNameOneTable(llvm::StringRef a, llvm::StringRef b);

/// Names keep their spelling. They are compared without regard to case.
struct Table {
  struct Column {
    std::string name;
    DataType type;
    bool nullable;
  };

  /// With any schema, as in `prod.events`. Empty for a column list.
  std::string name;
  std::vector<Column> columns;
  /// Indices of columns that no two rows agree on. A UNIQUE constraint over a
  /// nullable column is no key, since NULL may repeat.
  std::vector<std::vector<unsigned>> keys;
  /// The columns by which the engine orders rows, and files them apart.
  std::vector<std::string> sortKey, partitionKey;
  /// The milliseconds in a partition, if `partitionKey` has a time.
  std::optional<int64_t> partitionWidth;
};

Result<Table> parseCreateTable(llvm::StringRef statement);

/// Reads what would stand in the brackets of `CREATE TABLE`.
Result<Table> parseColumns(llvm::StringRef list);

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_TABLE_H
