#include "tools/facts/TableFacts.h"

#include "dialects/support/Text.h"
#include "passes/frontend/sql/Table.h"
#include "tools/runtime/tables/Quote.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using asap::tables::quoteName;
using llvm::formatv;

namespace asap::facts {

std::string spellColumns(pre::SchemaType schema) {
  SmallVector<std::string> columns;
  for (pre::FieldAttr field : schema.getFields()) {
    std::string name = field.getColumn().getName().str();
    // The parser knows which words are reserved.
    auto bare = sql::parseColumns(name + " text");
    bool isBare =
        bare && bare->columns.size() == 1 && bare->columns[0].name == name;
    columns.push_back((isBare ? name : quoteName(name)) + " " +
                      StringRef(tables::typeName(field.getType())).lower());
  }
  return llvm::join(columns, ", ");
}

static tables::Status measureColumn(const tables::Database &database,
                                    pre::FieldAttr field, Source &source) {
  StringRef name = field.getColumn().getName();
  // NULL counts as a value, since it makes a group.
  auto found = database.query(
      formatv("SELECT count(*), min(c), max(c) FROM (SELECT DISTINCT {0} AS c "
              "FROM {1})",
              quoteName(name), quoteName(source.name)));
  return found.map([&](const tables::Rows &result) {
    const tables::Row &row = result.rows[0];
    source.distinct[name.str()] = std::llround(row[0].number);
    if (row[1].isNumber())
      source.remarks.push_back(
          formatv("The values of {0} were from {1} to {2}.", quoteYaml(name),
                  row[1].text, row[2].text));
  });
}

static tables::Status measureRate(const tables::Database &database,
                                  StringRef time, Source &source) {
  // Each instant stands for the time until the next, and so does the last.
  auto found = database.query(
      formatv("SELECT count(*), count(DISTINCT {0}), min({0}), max({0}) "
              "FROM {1} WHERE isfinite({0})",
              quoteName(time), quoteName(source.name)));
  return found.map([&](const tables::Rows &result) {
    const tables::Row &row = result.rows[0];
    double instants = row[1].number, span = row[3].number - row[2].number;
    if (span <= 0)
      return;
    source.rowsPerSecond = row[0].number / span * (instants - 1) / instants;
    source.remarks.push_back(
        formatv("Its rows were from {0} to {1}.", row[2].text, row[3].text));
  });
}

tl::expected<Source, std::string> measureTable(const tables::Database &database,
                                               const std::string &name,
                                               pre::SchemaType schema) {
  Source source{.name = name};
  auto rows = database.query("SELECT count(*) FROM " + quoteName(name));
  if (!rows)
    return tl::unexpected(rows.error());
  if (rows->rows[0][0].number == 0)
    return tl::unexpected("the table '" + name + "' has no rows to measure");
  source.rows = std::llround(rows->rows[0][0].number);

  tables::Status status;
  if (pre::ColumnAttr time = schema.getTime()) {
    // No file shows whether its rows arrive at that time, so that is not
    // stated.
    source.remarks.push_back(formatv(
        "If its rows arrive at {0}, `time: {0}` lets `asap run` replay them.",
        quoteYaml(time.getName())));
    status = measureRate(database, time.getName(), source);
  } else if (llvm::any_of(schema.getFields(), [](pre::FieldAttr field) {
               return isa<pre::TimestampType>(field.getType());
             })) {
    source.remarks.emplace_back(
        "It has several timestamps: `time` names the one that rows arrive at.");
  }
  for (pre::FieldAttr field : schema.getFields())
    status =
        status.and_then([&] { return measureColumn(database, field, source); });
  return status.map([&] { return source; });
}

} // namespace asap::facts
