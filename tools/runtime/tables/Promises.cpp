#include "tools/runtime/tables/Promises.h"

#include "dialects/pre/Facts.h"
#include "dialects/pre/Relations.h"
#include "passes/frontend/sql/NarrowIntegers.h"
#include "passes/frontend/sql/Schema.h"
#include "tools/runtime/tables/Quote.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::formatv;

namespace asap::tables {

std::optional<Fault> findBrokenPromise(const Database &database,
                                       pre::SourceOp source) {
  auto schema = cast<pre::SchemaType>(source.getTableAttr().getValue());
  // Columns go by position, since one of the user's may be called `place`.
  SmallVector<std::string> columns;
  DenseMap<pre::ColumnAttr, std::string> names;
  for (pre::ColumnAttr column : schema.getColumns())
    names[column] = columns.emplace_back(sql::storedColumn(columns.size()));
  std::string rows = formatv(
      "(SELECT row_number() OVER () - 1 AS place, * FROM {0} AS t({1}))",
      quoteName(source.getSymName()), llvm::join(columns, ", "));

  /// Each query gives the place of a row at fault and a value to show, or no
  /// row.
  struct Check {
    std::string query, before, after;
  };
  std::vector<Check> checks;
  for (pre::FieldAttr field : schema.getFields()) {
    StringRef name = field.getColumn().getName();
    const std::string &column = names[field.getColumn()];
    if (!field.getNullable())
      checks.push_back(
          {formatv("SELECT place, '' FROM {0} WHERE {1} IS NULL", rows, column),
           formatv("'{0}' is empty, but is declared NOT NULL", name)});
    if (auto range = pre::promisedRange(source, name);
        range && pre::isNumeric(field.getType()))
      checks.push_back(
          {formatv("SELECT place, {1} FROM {0} WHERE {1} NOT "
                   "BETWEEN CAST({2} AS {4}) AND CAST({3} AS {4})",
                   rows, column, quoteNumber(range->first),
                   quoteNumber(range->second),
                   field.getType().isF32() ? "FLOAT" : "DOUBLE"),
           formatv("'{0}' is ", name),
           formatv(", outside its promised range [{0}, {1}]",
                   formatNumber(range->first), formatNumber(range->second))});
    if (DictionaryAttr promised = source.getMaxDistinctAttr())
      if (auto most = promised.getAs<IntegerAttr>(name))
        checks.push_back(
            {formatv("SELECT min(place), {1} FROM {0} WHERE {1} IS NOT NULL "
                     "GROUP BY {1} ORDER BY 1 OFFSET {2}",
                     rows, column, most.getInt()),
             formatv("'{0}' is ", name),
             formatv(", one more value than its max_distinct of {0}",
                     most.getInt())});
  }
  for (ArrayAttr key : schema.getKeys()) {
    SmallVector<std::string> parts, shown;
    for (pre::ColumnAttr column : pre::columnsIn(key)) {
      parts.push_back(names[column]);
      shown.push_back(column.getName().str());
    }
    if (parts.empty())
      parts.emplace_back("''");
    checks.push_back(
        {formatv("SELECT max(place), row({1}) FROM {0} GROUP BY 2 HAVING "
                 "count(*) > 1 ORDER BY 1",
                 rows, llvm::join(parts, ", ")),
         formatv("the key ({0}) has the value ", llvm::join(shown, ", ")),
         " in an earlier row too"});
  }

  for (const Check &check : checks) {
    auto found = database.query(check.query + " LIMIT 1");
    if (!found)
      return Fault{found.error()};
    if (!found->rows.empty())
      return Fault{check.before + found->rows[0][1].text + check.after,
                   static_cast<uint64_t>(found->rows[0][0].number)};
  }
  return std::nullopt;
}

std::optional<Fault> narrowColumns(const Database &database,
                                   pre::SourceOp source) {
  auto types = source->getAttrOfType<DictionaryAttr>(sql::narrowAttrName);
  if (!types)
    return std::nullopt;
  std::string table = quoteName(source.getSymName());
  for (NamedAttribute entry : types) {
    StringRef name = entry.getName();
    auto word = dyn_cast<StringAttr>(entry.getValue());
    const sql::NarrowInteger *type =
        word ? sql::findNarrowInteger(word) : nullptr;
    if (!type)
      return Fault{formatv("'{0}' has no narrow integer type", name)};
    auto misfit = database.query(
        formatv("SELECT place, v FROM (SELECT row_number() OVER () - 1 AS "
                "place, {0} AS v FROM {1}) "
                "WHERE v NOT BETWEEN {2} AND {3} LIMIT 1",
                quoteName(name), table, type->least, type->greatest));
    if (!misfit)
      return Fault{misfit.error()};
    if (!misfit->rows.empty())
      return Fault{formatv("'{0}' is {1}, but its type, {2}, holds {3} to {4}",
                           name, misfit->rows[0][1].text, type->name,
                           type->least, type->greatest),
                   static_cast<uint64_t>(misfit->rows[0][0].number)};
    if (Status altered =
            database.execute(formatv("ALTER TABLE {0} ALTER {1} TYPE {2}",
                                     table, quoteName(name), type->name));
        !altered)
      return Fault{altered.error()};
  }
  return std::nullopt;
}

} // namespace asap::tables
