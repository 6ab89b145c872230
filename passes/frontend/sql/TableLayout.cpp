#include "passes/frontend/sql/TableLayout.h"

#include "dialects/pre/Duration.h"

using namespace llvm;

namespace asap::sql {
namespace {

int depthChange(const Token &token) { return token.is("(") - token.is(")"); }

bool startsClause(const Token &token) {
  return token.isAny({"engine", "using", "order", "partition", "partitioned",
                      "cluster", "clustered", "sorted", "primary", "sample",
                      "ttl", "settings", "comment", "into", "location",
                      "tblproperties", "options", "with", "tablespace"});
}

/// One item of a list of keys, such as `tenant_id` or `toYYYYMM(ts)`.
struct KeyPart {
  const Table::Column *column = nullptr;
  /// The time in which it has one value, or 0 if it rounds no time.
  int64_t width = 0;
};

int64_t widthNamedBy(StringRef function) {
  static constexpr std::pair<StringRef, int64_t> units[] = {
      {"yyyymmdd", msPerDay},   {"yyyymm", 30 * msPerDay},
      {"month", 30 * msPerDay}, {"quarter", 91 * msPerDay},
      {"week", 7 * msPerDay},   {"monday", 7 * msPerDay},
      {"year", msPerYear},      {"hour", msPerHour},
      {"minute", msPerMinute},  {"datetime", 0},
      {"date", msPerDay},       {"day", msPerDay}};
  for (auto [word, width] : units)
    if (function.contains_insensitive(word))
      return width;
  return 0;
}

bool isTime(const Table::Column &column) {
  return column.type.kind == DataType::Kind::Timestamp ||
         column.type.kind == DataType::Kind::Date;
}

/// The keys that `tokens` start with, up to the next clause.
std::vector<KeyPart> readKeys(ArrayRef<Token> tokens, const Table &table) {
  std::vector<KeyPart> parts;
  int depth = 0;
  int64_t width = 0;
  for (auto [index, token] : enumerate(tokens)) {
    if (depth == 0 && index > 0 && startsClause(token))
      break;
    depth += depthChange(token);
    bool isCall = index + 1 < tokens.size() && tokens[index + 1].is("(");
    auto column = find_if(table.columns, [&](const Table::Column &own) {
      return tokens[index].text.trim("\"").equals_insensitive(own.name);
    });
    if (isCall || column == table.columns.end()) {
      width = std::max(width, widthNamedBy(token.text));
      continue;
    }
    parts.push_back({&*column, isTime(*column) ? width : 0});
    width = 0;
  }
  return parts;
}

void addPartition(KeyPart part, Table &table) {
  if (!is_contained(table.partitionKey, part.column->name))
    table.partitionKey.push_back(part.column->name);
  if (part.column->type.kind == DataType::Kind::Date)
    part.width = std::max(part.width, msPerDay);
  if (part.width)
    table.partitionWidth =
        std::min(part.width, table.partitionWidth.value_or(part.width));
}

} // namespace

ArrayRef<Token> layoutClausesOf(ArrayRef<Token> statement) {
  int depth = 0;
  for (auto [index, token] : enumerate(statement)) {
    depth += depthChange(token);
    if (depth == 0 && token.is(")")) {
      ArrayRef<Token> rest = statement.drop_front(index + 1);
      return !rest.empty() && startsClause(rest[0]) ? rest : ArrayRef<Token>();
    }
  }
  return {};
}

void readLayout(ArrayRef<Token> clauses, Table &table) {
  for (size_t i = 0; i + 1 < clauses.size(); ++i) {
    if (!clauses[i + 1].isAny({"by", "key"}))
      continue;
    std::vector<KeyPart> parts = readKeys(clauses.drop_front(i + 2), table);
    if (clauses[i].isAny({"partition", "partitioned"})) {
      for (KeyPart part : parts)
        addPartition(part, table);
    } else if (clauses[i].isAny({"order", "cluster", "sorted", "primary"}) &&
               parts.size() > table.sortKey.size()) {
      table.sortKey.clear();
      // (toDate(ts), tenant, ts) skips as (tenant, ts) does in daily
      // partitions.
      for (const KeyPart &part : parts)
        if (part.width && &part != &parts.back())
          addPartition(part, table);
        else
          table.sortKey.push_back(part.column->name);
    }
  }
}

} // namespace asap::sql
