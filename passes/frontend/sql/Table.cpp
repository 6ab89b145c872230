#include "passes/frontend/sql/Table.h"

#include "passes/frontend/sql/TableLayout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace asap::sql {

static std::optional<DataType::Kind> kindNamed(StringRef name) {
  using enum DataType::Kind;
  return StringSwitch<std::optional<DataType::Kind>>(name)
      .Cases({"bool", "boolean", "logical"}, Boolean)
      .Cases({"int1",     "int2",        "int4",     "int8",     "int16",
              "int32",    "int64",       "tinyint",  "smallint", "int",
              "integer",  "bigint",      "short",    "long",     "signed",
              "utinyint", "usmallint",   "uinteger", "uint8",    "uint16",
              "uint32",   "smallserial", "serial",   "bigserial"},
             Integer)
      .Cases({"hugeint", "int128", "ubigint", "uint64"}, HugeInteger)
      .Cases({"float4", "real", "float"}, Float)
      .Cases({"float8", "double"}, Double)
      .Cases({"numeric", "decimal"}, Decimal)
      .Cases({"text", "varchar", "bpchar", "char", "nvarchar", "string", "json",
              "jsonb"},
             Text)
      .Case("uuid", Uuid)
      .Case("date", Date)
      .Cases({"timestamp", "timestamptz", "datetime", "timestamp_s",
              "timestamp_ms", "timestamp_us"},
             Timestamp)
      .Case("interval", Interval)
      .Default(std::nullopt);
}

Result<DataType> readType(const Tree &tree, const PgQuery__TypeName &name) {
  constexpr int maxPrecision = 38;
  constexpr unsigned maxDimensions = 16;
  size_t position = tree.position(name.location);
  StringRef word = stringOf(SQL_LIST(name, names).back());
  auto kind = kindNamed(word.lower());
  if (!kind || name.setof)
    return fail(position, "not supported: the type " + quote(word));
  if (name.n_array_bounds > maxDimensions)
    return fail(position,
                "a list nests more than " + Twine(maxDimensions) + " deep");
  DataType type{.kind = *kind,
                .dimensions = static_cast<unsigned>(name.n_array_bounds),
                .narrow = findNarrowInteger(word.lower()),
                .opaque = word.starts_with_insensitive("json") ? "json" : ""};

  // A bare FLOAT has eight bytes to the grammar, and four to DuckDB.
  ArrayRef<Token> tokens = tree.tokensFrom(name.location);
  if (tree.isAt(name.location, "float") &&
      (tokens.size() == 1 || !tokens[1].is("(")))
    type.kind = DataType::Kind::Float;
  if (kind != DataType::Kind::Decimal)
    return type;

  SmallVector<int> digits;
  for (const Node *modifier : SQL_LIST(name, typmods)) {
    const auto *constant = SQL_AS(*modifier, A_CONST, a_const);
    bool isInteger =
        constant && constant->val_case == PG_QUERY__A__CONST__VAL_IVAL;
    digits.push_back(isInteger ? constant->ival->ival : -1);
  }
  if (digits.empty())
    digits = {18, 3};
  if (digits.size() == 1)
    digits.push_back(0);
  if (digits.size() > 2 || digits[0] < 1 || digits[0] > maxPrecision ||
      digits[1] < 0 || digits[1] > digits[0])
    return fail(position, "a decimal needs a precision from 1 to " +
                              Twine(maxPrecision) +
                              ", and a scale from 0 to its precision");
  type.precision = digits[0];
  type.scale = digits[1];
  return type;
}

SmallVector<StringRef> pathOf(const Tree &tree,
                              const PgQuery__RangeVar &table) {
  SmallVector<StringRef> path;
  ArrayRef<Token> tokens = tree.tokensFrom(table.location);
  for (StringRef part : {table.catalogname, table.schemaname, table.relname}) {
    if (part.empty())
      continue;
    // The grammar lowers the case of a part that has no quotes.
    size_t place = 2 * path.size();
    bool isBare = place < tokens.size() && tokens[place].is(part);
    path.push_back(isBare ? tokens[place].text : part);
  }
  return path;
}

StringRef withoutSchema(StringRef name) {
  return name.substr(name.rfind('.') + 1);
}

bool mayNameOneTable(StringRef a, StringRef b) {
  if (a.size() < b.size())
    std::swap(a, b);
  return a.consume_back_insensitive(b) && (a.empty() || a.ends_with("."));
}

namespace {
class TableReader {
public:
  explicit TableReader(const Tree &tree) : tree(tree) {}

  Result<Table> read(const PgQuery__CreateStmt &create) {
    size_t position = tree.position(create.relation->location);
    if (create.n_inh_relations != 0 || create.of_typename)
      return fail(position, "not supported: a table that inherits its columns");
    table.name = join(pathOf(tree, *create.relation), ".");
    Nodes elements = SQL_LIST(create, table_elts);
    for (const Node *element : elements) {
      if (element->node_case == PG_QUERY__NODE__NODE_TABLE_LIKE_CLAUSE)
        return fail(position, "not supported: LIKE in CREATE TABLE");
      if (const auto *column = SQL_AS(*element, COLUMN_DEF, column_def))
        if (auto added = addColumn(*column); !added)
          return tl::unexpected(added.error());
    }
    if (table.columns.empty())
      return fail(position, "a table needs at least one column");

    for (const Node *element : elements) {
      const auto *constraint = SQL_AS(*element, CONSTRAINT, constraint);
      if (!constraint)
        continue;
      std::vector<unsigned> columns;
      for (const Node *key : SQL_LIST(*constraint, keys)) {
        auto found = indices.find(stringOf(key).lower());
        if (found == indices.end())
          return fail(tree.position(constraint->location),
                      "the key names " + quote(stringOf(key)) +
                          ", which is not a column");
        columns.push_back(found->second);
      }
      constrain(*constraint, columns);
    }
    erase_if(table.keys, [&](ArrayRef<unsigned> key) {
      return key.empty() ||
             any_of(key, [&](unsigned i) { return table.columns[i].nullable; });
    });
    return std::move(table);
  }

private:
  Result<void> addColumn(const PgQuery__ColumnDef &column) {
    size_t position = tree.position(column.location);
    StringRef name = tree.spelling(column.colname, column.location);
    unsigned index = table.columns.size();
    if (!indices.try_emplace(name.lower(), index).second)
      return fail(position, "the column " + quote(name) + " is declared twice");
    if (column.coll_clause)
      return fail(tree.position(column.coll_clause->location),
                  "not supported: COLLATE");
    return readType(tree, *column.type_name).map([&](const DataType &type) {
      table.columns.push_back({name.str(), type, /*nullable=*/true});
      for (const Node *constraint : SQL_LIST(column, constraints))
        constrain(*constraint->constraint, {index});
    });
  }

  void constrain(const PgQuery__Constraint &constraint,
                 std::vector<unsigned> columns) {
    bool primary = constraint.contype == PG_QUERY__CONSTR_TYPE__CONSTR_PRIMARY;
    if (primary || constraint.contype == PG_QUERY__CONSTR_TYPE__CONSTR_NOTNULL)
      for (unsigned index : columns)
        table.columns[index].nullable = false;
    sort(columns);
    columns.erase(unique(columns), columns.end());
    if (primary || constraint.contype == PG_QUERY__CONSTR_TYPE__CONSTR_UNIQUE)
      table.keys.push_back(std::move(columns));
  }

  const Tree &tree;
  Table table;
  StringMap<unsigned> indices;
};
} // namespace

Result<Table> parseCreateTable(StringRef statement) {
  Result<std::vector<Token>> tokens = scan(statement);
  ArrayRef<Token> layout =
      tokens ? layoutClausesOf(*tokens) : ArrayRef<Token>();
  if (!layout.empty())
    statement = statement.take_front(layout[0].position);
  Result<Table> table =
      Tree::parse(statement).and_then([](const Tree &tree) -> Result<Table> {
        if (const auto *create = SQL_AS(tree.root(), CREATE_STMT, create_stmt))
          return TableReader(tree).read(*create);
        return fail(0, "expected CREATE TABLE with a list of columns");
      });
  if (table)
    readLayout(layout, *table);
  return table;
}

Result<Table> parseColumns(StringRef list) {
  constexpr StringLiteral opening = "CREATE TABLE t(";
  // The new line ends a comment.
  Result<Table> table = parseCreateTable((opening + list + "\n)").str());
  if (table) {
    table->name.clear();
    return table;
  }
  auto [position, message] = table.error();
  position -= std::min(position, opening.size());
  if (position > list.size())
    return fail(list.size(), "syntax error at the end of the columns: each "
                             "needs a name and a type");
  return fail(position, message);
}

} // namespace asap::sql
